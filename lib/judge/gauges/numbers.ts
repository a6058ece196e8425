import { amount, comparedWith, named, percent } from '../../words.js';
import { DISTANCE, factorBetween, RATIO, SHARE } from '../band.js';
import {
  type ColumnMetrics,
  filled,
  MOST_CATEGORIES,
  type Percentile,
  quantileAt,
} from '../column-metrics.js';
import { ALWAYS, each, NEVER } from '../gauge.js';
import { type Curve, distanceSeries, ksDistance, percentileSeries } from './curve.js';
import type { ColumnGauge } from './rates.js';

/** From this factor on, a change of scale is a change of unit, not of business. */
export const PLAIN_FACTOR = 5;
/** Factors between units: cents, thousandths, minutes, hours, kibibytes and their multiples. */
const UNIT_FACTORS = [10, 60, 100, 1e3, 1024, 3600, 1e4, 1e6, 1e9];
/** A share of fractions may rest on the percentiles alone. */
const PERCENTILES_SAMPLED = 100;
/** The KS distance that two samples of one distribution pass once in 100,000 times, times the root of their size. */
const KS_BY_CHANCE = 3.5;

function sizesOf(column: ColumnMetrics): Curve | undefined {
  const { number } = column;
  return number?.sizes && { quantiles: number.sizes, size: filled(column) - number.zeros };
}

export function scaleChange(value: number, usual: number, whose = 'the usual'): string {
  const factor = factorBetween(value, usual);
  const change =
    factor >= PLAIN_FACTOR && value < usual
      ? `1/${amount(Number(factor.toPrecision(2)))} of`
      : comparedWith(value, usual);
  const isUnit = UNIT_FACTORS.some((unit) => factorBetween(unit, factor) < 1.25);
  return `${change} ${whose} (${amount(value)} against ${amount(usual)})${isUnit ? ': a unit change?' : ''}`;
}

function scale(percentile: Percentile, label: string, least: number, leastEarly: number): ColumnGauge {
  return {
    check: 'scale',
    part: `p${percentile}`,
    unit: RATIO,
    watch: 'both',
    least: Math.log(least),
    leastEarly: Math.log(leastEarly),
    read: (subject, past) => {
      const series = percentileSeries(sizesOf(subject), past.map(sizesOf), percentile, RATIO);
      // Small counts and codes move in whole steps: from 1 to 3 is the next value but one.
      const isCoarse = subject.kind === 'integer' && (past.at(-1)?.distinct ?? 0) <= MOST_CATEGORIES;
      if (!series || subject.kind !== 'integer') return series;
      const step = Math.log1p(isCoarse ? PLAIN_FACTOR : 2 / series.value);
      const { below = 0, above = 0 } = series.noise ?? {};
      return { ...series, noise: { below: Math.max(step, below), above: Math.max(step, above) } };
    },
    isPlain: ({ value }, usual) => factorBetween(value, usual) >= PLAIN_FACTOR,
    tell: ({ value }, usual, { name, number }) => {
      const size = number?.zeros || number?.negatives ? ' non-zero size' : '';
      return `The ${label}${size} of ${named(name)} is ${scaleChange(value, usual)}`;
    },
  };
}

/** The tails show a fault in a part of the rows. They are noisier than the median, so must move further. */
export const SCALE_GAUGES: ColumnGauge[] = [
  {
    ...scale(50, 'median', 1.6, 8),
    metric: 'median_size',
    lacking: 'too few values that are not zero, here or before',
  },
  { ...scale(75, '75th percentile', 2.5, 12), watch: 'rise' },
  { ...scale(90, '90th percentile', 3, 15), watch: 'rise' },
  { ...scale(95, '95th percentile', 5, 30), watch: 'rise' },
  { ...scale(10, '10th percentile', 10, 50), watch: 'fall' },
];

function curveOf(column: ColumnMetrics): Curve | undefined {
  return column.number && { quantiles: column.number.quantiles, size: filled(column) };
}

export const NUMERIC_SHIFT: ColumnGauge = {
  check: 'numeric_shift',
  unit: DISTANCE,
  watch: 'rise',
  least: 0.25,
  leastEarly: 0.5,
  read: (subject, past) => {
    const curve = curveOf(subject);
    const curves = past.flatMap((column) => curveOf(column) ?? []);
    // A few percentiles can't trace a few repeated values; their mix is judged instead.
    if (!curve || (past.at(-1)?.distinct ?? 0) <= MOST_CATEGORIES) return undefined;
    const series = distanceSeries(curve, curves, (a, b) => ksDistance(a.quantiles, b.quantiles));
    return series && { ...series, noise: { below: 0, above: KS_BY_CHANCE / Math.sqrt(curve.size) } };
  },
  isPlain: NEVER,
  tell: ({ value }, usual, { name, number }) =>
    `The values of ${named(name)} have shifted, to a median of ${amount(quantileAt(number?.quantiles ?? [], 50))}: ` +
    `KS distance ${amount(value)} from recent partitions, against the usual ${amount(usual)}`,
};

const fractions = each(
  ({ number, distinct }: ColumnMetrics) =>
    number?.sizes && { value: number.fractional ?? 0, size: Math.min(distinct, PERCENTILES_SAMPLED) },
);

export const ROUNDING: ColumnGauge = {
  check: 'rounding',
  unit: SHARE,
  watch: 'fall',
  least: 0.1,
  leastEarly: 0.5,
  budget: 'partition',
  read: (subject, past) => {
    const series = fractions(subject, past);
    // Only the loss of every fraction tells of rounding, so any at all reads as all.
    return series?.value ? { ...series, value: 1, healthy: () => [] } : series;
  },
  isPlain: ALWAYS,
  tell: (_, usual, { name }) =>
    `${named(name)} holds only whole numbers, where usually ${percent(usual)} have decimals: rounded?`,
};

/** An id that counts up leaves holes where rows are lost, however much the row count varies by itself. */
export const ID_GAPS: ColumnGauge = {
  check: 'id_gaps',
  signal: 'volume',
  unit: RATIO,
  watch: 'fall',
  least: Math.log(1.25),
  read: each((column) => {
    const density = column.number?.density ?? 0;
    // Far sparser than this, the ids are not a sequence, or a stray one has stretched the range.
    return density > 0.01 ? { value: density, size: filled(column) } : undefined;
  }),
  isPlain: NEVER,
  tell: ({ value }, usual, { name }) =>
    `${named(name)} fills ${percent(value)} of its range, against the usual ${percent(usual)}: rows lost?`,
};
