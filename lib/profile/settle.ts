import type { Field } from './batch.js';
import { isBelow } from './column-names.js';
import { type ColumnProfile, emptyColumn, mergeColumn } from './column-profile.js';
import { guessType, type Reading } from './guess.js';
import type { ColumnStatistics } from './statistics.js';
import { textOf } from './value-text.js';

type Summarize = (field: Field, variants: ColumnProfile[]) => ColumnStatistics;

/** The statistics of a text file's column, in the type that its values suggest. */
export function settleColumn(
  field: Field,
  profiles: ColumnProfile[],
  summarize: Summarize,
): ColumnStatistics {
  const readingOf = (reading: Reading): ColumnProfile | undefined =>
    profiles.find((profile) => profile.field.reading && profile.field.type === reading);
  const countOf = (reading: Reading): number => readingOf(reading)?.values ?? 0;
  const asText = summarize(
    field,
    profiles.filter((profile) => !profile.field.reading),
  );
  const { type, kind, readings, mostly } = guessType(asText.count - asText.nulls, countOf);
  const word = readingOf('words')?.extremes?.min;
  const guessed = mostly && { mostly: { ...mostly, ...(word && { example: textOf(field, word) }) } };
  if (type === 'string') return { ...asText, ...guessed };

  const typed = emptyColumn({ ...field, type, kind }, asText.sensitive ?? false);
  for (const profile of readings.flatMap((reading) => readingOf(reading) ?? [])) mergeColumn(typed, profile);
  const statistics = {
    ...summarize(typed.field, [typed]),
    ...guessed,
    count: asText.count,
    nulls: asText.nulls + countOf('placeholder'),
  };
  if (!mostly?.misfits) return statistics;
  // Values that don't fit are still values, and may be what tells two rows apart.
  const distinct = asText.distinct - (readingOf('placeholder')?.distinct.count() ?? 0);
  return { ...statistics, distinct, distinctIsExact: asText.distinctIsExact, frequentIsComplete: false };
}

/** In JSON, a null object or an empty list looks like a column until another row shows what it holds. */
export function withoutHollowParents(columns: ColumnStatistics[]): ColumnStatistics[] {
  const isHollow = ({ name, inferred, type }: ColumnStatistics): boolean =>
    inferred === true && type === 'null' && columns.some((other) => isBelow(other.name, name));
  return columns.filter((column) => !isHollow(column));
}
