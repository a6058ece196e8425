import { createHash } from 'node:crypto';
import { quantile } from 'simple-statistics';
import { DAY, type Period } from '../partition/period.js';
import type {
  ColumnKind,
  ColumnStatistics,
  NumericStatistics,
  SliceStatistics,
  TextStatistics,
  ValueCount,
} from '../profile/statistics.js';

/** The percentiles that are kept, closer together in the tails, where partial faults show. */
export const PERCENTILES = [0, 2, 5, 10, 25, 50, 75, 90, 95, 98, 100] as const;
export type Percentile = (typeof PERCENTILES)[number];
const SHARES = PERCENTILES.map((percentile) => percentile / 100);

/** Byte budgets that keep a column under about 500 bytes. */
const VALUE_BYTES = 220;
const SHAPE_BYTES = 110;
const MEASURE_VALUE_BYTES = 50;
const LONGEST_VALUE = 28;
/** The few values of a column that is nearly always zero have no steady size. */
const LEAST_NON_ZERO_PERCENT = 30;
/** A number with more distinct values than this is a measure or an id, not a category. */
export const MOST_CATEGORIES = 24;

/** Values with their counts, commonest first. */
export type Tally = [value: string, count: number][];

export interface NumberMetrics {
  /** One for each of PERCENTILES. */
  quantiles: number[];
  /** The same for the sizes of the values that are not zero, whatever their sign. */
  sizes?: number[];
  zeros: number;
  negatives: number;
  /** The share of the different values with a fractional part. */
  fractional?: number;
  /** For integers that are nearly all different: the share of the range that they fill. */
  density?: number;
}

/** The stretch of time against which a column's times are measured. */
export type Frame = Pick<Period, 'start' | 'end' | 'zone'>;

export interface TimeMetrics {
  /** One for each of PERCENTILES, in frames from the frame's start: 0.5 is noon of a daily partition. */
  ages: number[];
  /** Values at exactly 1970-01-01, which is what a zero becomes. */
  epoch: number;
  /** The share of values outside the period. */
  outside: number;
}

export interface TextMetrics {
  meanLength: number;
  maxLength: number;
  empty: number;
  shapes: Tally;
}

export interface ColumnMetrics {
  name: string;
  type: string;
  kind: ColumnKind;
  nullable: boolean;
  inferred?: true;
  optional?: true;
  mostly?: ColumnStatistics['mostly'];
  sensitive?: true;
  count: number;
  nulls: number;
  /** NaN and infinities. */
  nans?: number;
  /** The one file, of several, that holds nearly all the nulls. */
  nullsIn?: string;
  distinct: number;
  top: Tally;
  number?: NumberMetrics;
  time?: TimeMetrics;
  text?: TextMetrics;
}

export function columnMetricsOf(
  column: ColumnStatistics,
  period: Period,
  files: SliceStatistics[],
): ColumnMetrics {
  const { name, type, kind, nullable, count, nulls, distinct, numeric, text } = column;
  const isTime = kind === 'date' || kind === 'timestamp';
  const isMeasure = isTime || (numeric !== undefined && distinct > MOST_CATEGORIES);
  const top = tallyOf(column.frequent, isMeasure ? MEASURE_VALUE_BYTES : VALUE_BYTES);
  const metrics: ColumnMetrics = { name, type, kind, nullable, count, nulls, distinct, top };
  const nullsIn = fileWithTheNulls(column, files);
  if (nullsIn !== undefined) metrics.nullsIn = nullsIn;
  if (column.inferred) metrics.inferred = true;
  if (column.optional) metrics.optional = true;
  if (column.mostly)
    metrics.mostly = { ...column.mostly, example: column.mostly.example && abridged(column.mostly.example) };
  if (column.sensitive) metrics.sensitive = true;
  if (column.nans + column.infinities > 0) metrics.nans = column.nans + column.infinities;
  if (numeric && isTime) metrics.time = timeMetricsOf(numeric, frameOf(kind, period));
  if (numeric && !isTime) metrics.number = numberMetricsOf(column, numeric);
  if (text) metrics.text = textMetricsOf(text);
  return metrics;
}

/** A date has neither hour nor zone, so it is measured against the period's whole days on the calendar. */
export function frameOf(kind: ColumnKind, period: Period): Frame {
  if (kind !== 'date') return period;
  const start = Date.parse(period.date);
  const days = Math.max(1, Math.round((period.end - period.start) / DAY));
  return { start, end: start + days * DAY, zone: 'UTC' };
}

export function familyOf({ kind }: ColumnMetrics): 'number' | 'time' | 'text' | 'other' {
  if (kind === 'integer' || kind === 'float' || kind === 'decimal') return 'number';
  if (kind === 'date' || kind === 'timestamp') return 'time';
  return kind === 'text' ? 'text' : 'other';
}

/** How many values are not null. */
export function filled(column: Pick<ColumnMetrics, 'count' | 'nulls'>): number {
  return column.count - column.nulls;
}

export function total(tally: Tally): number {
  return tally.reduce((sum, [, count]) => sum + count, 0);
}

export function quantileAt(quantiles: number[], percentile: Percentile): number {
  return quantiles[PERCENTILES.indexOf(percentile)] ?? Number.NaN;
}

function numberMetricsOf(column: ColumnStatistics, numeric: NumericStatistics): NumberMetrics {
  const { zeros, negatives, percentiles } = numeric;
  const metrics: NumberMetrics = { quantiles: keptPercentiles(percentiles).map(compact), zeros, negatives };
  const sizes = percentiles.filter((value) => value !== 0).map(Math.abs);
  if (sizes.length >= LEAST_NON_ZERO_PERCENT) metrics.sizes = quantile(sizes, SHARES).map(compact);
  if (column.kind !== 'integer') metrics.fractional = fractionalShare(column, percentiles);
  else if (column.distinct > MOST_CATEGORIES && column.distinct > 0.95 * filled(column)) {
    metrics.density = compact(Math.min(1, filled(column) / (numeric.max - numeric.min + 1)));
  }
  return metrics;
}

// Of many different values only those that repeat are listed, and those may be just the round ones.
function fractionalShare({ frequent }: ColumnStatistics, percentiles: number[]): number {
  const sample = [...new Set([...frequent.map(({ value }) => Number(value)), ...percentiles])];
  return compact(sample.filter((value) => Math.abs(value % 1) > 0).length / sample.length);
}

function timeMetricsOf({ percentiles, zeros }: NumericStatistics, { start, end }: Frame): TimeMetrics {
  // The extremes are left out: one stray row is not a percent of them.
  const inner = percentiles.slice(1, -1);
  return {
    ages: keptPercentiles(percentiles).map((time) => compact((time - start) / (end - start))),
    epoch: zeros,
    outside: compact(inner.filter((time) => time < start || time >= end).length / inner.length),
  };
}

function textMetricsOf({ meanLength, maxLength, empty, shapes }: TextStatistics): TextMetrics {
  return { meanLength: compact(meanLength), maxLength, empty, shapes: tallyOf(shapes, SHAPE_BYTES) };
}

function keptPercentiles(percentiles: number[]): number[] {
  return PERCENTILES.map((percentile) => percentiles[percentile] ?? 0);
}

function tallyOf(counts: ValueCount[], budget: number): Tally {
  const tally: Tally = [];
  let bytes = 0;
  for (const { value, count } of counts) {
    const entry: Tally[number] = [abridged(value), count];
    bytes += JSON.stringify(entry).length + 1;
    if (bytes > budget && tally.length > 0) break;
    tally.push(entry);
  }
  return tally;
}

// The digest keeps long values with one beginning apart.
function abridged(value: string): string {
  if (value.length <= LONGEST_VALUE) return value;
  const digest = createHash('sha256').update(value).digest('hex').slice(0, 4);
  return `${Array.from(value.slice(0, LONGEST_VALUE)).slice(0, -5).join('')}…${digest}`;
}

function fileWithTheNulls({ name, nulls }: ColumnStatistics, files: SliceStatistics[]): string | undefined {
  if (nulls < 2 || files.length < 2) return undefined;
  const rows = files.reduce((sum, file) => sum + file.rows, 0);
  const holdsThem = (file: SliceStatistics): boolean =>
    Object.hasOwn(file.nulls, name) && (file.nulls[name] ?? 0) >= 0.95 * nulls && file.rows <= 0.6 * rows;
  return files.find(holdsThem)?.name.split('/').at(-1);
}

/** Five significant digits: finer than any band, and short in JSON. */
export function compact(value: number): number {
  return Number(value.toPrecision(5)) + 0;
}
