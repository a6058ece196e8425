import { isBelow, isNamed } from '../profile/column-names.js';
import type { ColumnStatistics } from '../profile/statistics.js';
import { counted, named } from '../words.js';
import type { Outcome } from './outcome.js';
import { needsRows } from './probes.js';
import type { Measured } from './readings.js';
import type { Rule } from './rule.js';

// CSV and JSON Lines declare no columns, so a rule may have seen less than the whole partition shows.

/** The outcome, as far as it can be trusted. `columns` are those that the rule names. */
export function withDoubts(
  outcome: Outcome,
  rule: Rule,
  columns: ColumnStatistics[],
  measured: Measured,
): Outcome {
  const [misread] = needsRows(rule) ? columns.flatMap((column) => misreadIn(column, measured)) : [];
  const { breach, failed } = outcome;
  if (breach && misread) {
    const mayBeAll = rule.kind !== 'metric' && failed <= misread.rows;
    if (mayBeAll) return { passed: 0, failed: 0, undecided: misread.doubt };
    return { ...outcome, breach: { ...breach, message: `${breach.message}; ${misread.doubt}` } };
  }
  const [doubt] = misread ? [misread.doubt] : columns.flatMap((column) => otherFormOf(column, measured));
  return breach || !doubt ? outcome : { passed: 0, failed, undecided: doubt };
}

/** NA is a value in a column of text, and null in any other. The first rows of a file may suggest the wrong one. */
function misreadIn({ name, type }: ColumnStatistics, { tally }: Measured): { rows: number; doubt: string }[] {
  const isText = type === 'string';
  const advice = isText
    ? 'as null in a column of text; list the column under `format.text`, or them under `format.nulls`'
    : `as text in a column of ${type}; list them under \`format.nulls\``;
  return tally.placeholders
    .filter(({ column, takenAs }) => column === name && isText !== (takenAs === 'text'))
    .map(({ count }) => ({
      rows: count,
      doubt: `it took ${counted(count, 'value')} of ${named(name)}, such as NA or NULL, ${advice}`,
    }));
}

/** A JSON key looks null in the rows that spell it otherwise, or nest it otherwise. */
function otherFormOf(column: ColumnStatistics, { statistics }: Measured): string[] {
  if (!column.optional || column.nulls === 0) return [];
  const isForm = (name: string): boolean =>
    isNamed(name, [column.name]) || isBelow(name, column.name) || isBelow(column.name, name);
  return statistics.columns
    .filter((other) => other !== column && other.count > other.nulls && isForm(other.name))
    .map((other) => `some rows hold ${named(other.name)}, which it does not read as ${named(column.name)}`);
}
