import { flawPlace, flawText } from '../profile/flaws.js';
import type { PublishedColumn, PublishedProfile } from '../profile/published.js';
import { counted, exactPercent, whole } from '../words.js';
import { printTable } from './table.js';
import { print, printable } from './terminal.js';

const MAX_CELL_LENGTH = 24;

export function printProfile(profile: PublishedProfile): void {
  print(headline(profile));
  printTable(
    ['column', 'type', 'nulls', 'distinct', 'min', 'max', 'mean', 'commonest'],
    profile.columns.map(columnRow),
    ['nulls', 'distinct', 'mean'],
  );
  for (const note of notes(profile)) print(note);
}

function headline({ rows, files, bytes, duplicateRows, duplicateRowsAreExact }: PublishedProfile): string {
  const duplicates = `${duplicateRowsAreExact ? '' : 'about '}${counted(duplicateRows, 'duplicate row')}`;
  return `${counted(rows, 'row')} in ${counted(files, 'file')}, ${counted(bytes, 'byte')}, ${duplicates}`;
}

function columnRow(column: PublishedColumn): string[] {
  const { count, nulls, min, max, mean, sensitive } = column;
  const [top] = column.frequent;
  const isNumber = ['integer', 'float', 'decimal'].includes(column.kind);
  return [
    printable(column.name),
    column.type,
    nulls === 0 ? '0' : `${whole(nulls)} (${exactPercent(nulls / count)})`,
    `${column.distinctIsExact ? '' : '~'}${whole(column.distinct)}`,
    sensitive ? '(sensitive)' : shortened(min),
    sensitive ? '(sensitive)' : shortened(max),
    isNumber && mean !== undefined ? String(Number(mean.toPrecision(6))) : '',
    top && top.count > 1 ? `${shortened(top.value)} (${exactPercent(top.count / count)})` : '',
  ];
}

function notes({ columns, skippedColumns, schemaConflicts, flaws = [] }: PublishedProfile): string[] {
  return [
    ...flaws.map((flaw) => `${counted(flaw.rows, 'row')} ${flawText(flaw)}, ${flawPlace(flaw)}.`),
    ...columns.flatMap(({ name, mostly }) =>
      mostly
        ? `${name} has ${counted(mostly.misfits, 'value')} that can't be read as a ${mostly.family}.`
        : [],
    ),
    ...columns
      .filter(({ nans, infinities }) => nans || infinities)
      .map(
        ({ name, nans = 0, infinities = 0 }) =>
          `${name} has ${counted(nans, 'NaN')} and ${counted(infinities, 'infinite value')}.`,
      ),
    ...skippedColumns.map(({ name, reason }) => `${name} is skipped: ${reason}.`),
    ...schemaConflicts.map(({ column, variants }) => {
      const told = variants.map(
        ({ type, files, example }) => `${type ?? 'absent'} in ${counted(files, 'file')} (${example})`,
      );
      return `${column} is ${told.join(', but ')}.`;
    }),
  ].map(printable);
}

function shortened(value: string | number | boolean | undefined): string {
  const characters = [...printable(String(value ?? ''))];
  return characters.length > MAX_CELL_LENGTH
    ? `${characters.slice(0, MAX_CELL_LENGTH - 1).join('')}…`
    : characters.join('');
}
