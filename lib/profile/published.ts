import type {
  ColumnKind,
  ColumnStatistics,
  Flaw,
  SchemaConflict,
  SegmentStatistics,
  Statistics,
  ValueCount,
} from './statistics.js';

const PERCENTS = [1, 5, 25, 50, 75, 95, 99];
const MAX_LISTED = 10;

export interface PublishedColumn {
  name: string;
  type: string;
  kind: ColumnKind;
  nullable: boolean;
  sensitive?: true;
  /** In text files: what at least half of the values are, and how many are not. */
  mostly?: ColumnStatistics['mostly'];
  count: number;
  nulls: number;
  distinct: number;
  distinctIsExact: boolean;
  /** A number where a double holds it exactly; otherwise text. Dates and timestamps are ISO 8601. */
  min?: number | boolean | string;
  max?: number | boolean | string;
  /** These three count dates and timestamps in epoch milliseconds. */
  mean?: number;
  stddev?: number;
  quantiles?: Record<string, number>;
  zeros?: number;
  negatives?: number;
  nans?: number;
  infinities?: number;
  lengths?: { min: number; max: number; mean: number };
  empty?: number;
  shapes?: ValueCount[];
  frequent: ValueCount[];
}

/** The profile as users and their programs read it. */
export interface PublishedProfile {
  rows: number;
  files: number;
  bytes: number;
  columns: PublishedColumn[];
  skippedColumns: Statistics['skippedColumns'];
  schemaConflicts: SchemaConflict[];
  duplicateRows: number;
  duplicateRowsAreExact: boolean;
  rowHash: string;
  segments: SegmentStatistics[];
  flaws?: Flaw[];
}

export function publishedProfile(statistics: Statistics): PublishedProfile {
  const { rows, files, bytes, skippedColumns, schemaConflicts, rowHashes, segments } = statistics;
  return {
    rows,
    files,
    bytes,
    columns: statistics.columns.map(publishedColumn),
    skippedColumns,
    schemaConflicts,
    duplicateRows: rowHashes.duplicates,
    duplicateRowsAreExact: rowHashes.duplicatesAreExact,
    rowHash: rowHashes.hash,
    segments,
    ...(statistics.flaws && { flaws: statistics.flaws }),
  };
}

function publishedColumn(column: ColumnStatistics): PublishedColumn {
  const { name, type, kind, nullable, sensitive, range, numeric, text } = column;
  const { count, nulls, distinct, distinctIsExact } = column;
  return {
    name,
    type,
    kind,
    nullable,
    ...(sensitive && { sensitive }),
    ...(column.mostly?.misfits ? { mostly: column.mostly } : {}),
    count,
    nulls,
    distinct,
    distinctIsExact,
    ...(range && { min: publishedValue(kind, range.min), max: publishedValue(kind, range.max) }),
    ...(numeric && {
      mean: numeric.mean,
      stddev: numeric.stddev,
      quantiles: Object.fromEntries(
        PERCENTS.map((percent) => [percent / 100, numeric.percentiles[percent] as number]),
      ),
      zeros: numeric.zeros,
      negatives: numeric.negatives,
    }),
    ...(kind === 'float' && { nans: column.nans, infinities: column.infinities }),
    ...(text && {
      lengths: { min: text.minLength, max: text.maxLength, mean: text.meanLength },
      empty: text.empty,
      shapes: text.shapes.slice(0, MAX_LISTED),
    }),
    frequent: column.frequent.slice(0, MAX_LISTED),
  };
}

function publishedValue(kind: ColumnKind, text: string): number | boolean | string {
  if (kind === 'boolean') return text === 'true';
  if (kind === 'float') return Number(text);
  if (kind !== 'integer' && kind !== 'decimal') return text;
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text ? number : text;
}
