import { DateTime } from 'luxon';
import type { Period } from '../../partition/period.js';
import { named, percent } from '../../words.js';
import { AGE, DISTANCE, SHARE } from '../band.js';
import {
  type ColumnMetrics,
  filled,
  frameOf,
  PERCENTILES,
  type Percentile,
  quantileAt,
} from '../column-metrics.js';
import { each, NEVER, type Series } from '../gauge.js';
import { type Curve, percentileSeries } from './curve.js';
import { againstUsual, type ColumnGauge } from './rates.js';

/** Times this many periods from where they belong come from a wrong clock or unit, not from a delay. */
const PLAIN_PERIODS = 300;

/** Times spread over several periods, such as due dates, must move about fourfold in age to matter. */
const SCATTERED_STEPS = Math.log(4);

/** The part of its period that a partition must lack at one end. */
const LEAST_GAP = 0.1;
/** A stretch that should hold this many rows is empty about once in 3,000 times. */
const ROWS_AT_AN_EDGE = 8;

function isScattered(column: ColumnMetrics | undefined): boolean {
  const ages = column?.time?.ages ?? [];
  return quantileAt(ages, 95) - quantileAt(ages, 5) > 2;
}

function agesOf(column: ColumnMetrics): Curve | undefined {
  return column.time && { quantiles: column.time.ages, size: filled(column) };
}

const outside = each(
  (column: ColumnMetrics) => column.time && { value: column.time.outside, size: filled(column) },
);

const OUTSIDE_PERIOD: ColumnGauge = {
  check: 'time_range',
  part: 'outside',
  unit: SHARE,
  watch: 'rise',
  least: 0.05,
  leastEarly: 0.3,
  // One partition can't show whether a column's one time is the period's own, or the start of its week.
  read: (subject, past) => (past.length === 1 && subject.distinct === 1 ? undefined : outside(subject, past)),
  isPlain: NEVER,
  tell: ({ value }, usual, { name }) =>
    `${percent(value)} of ${named(name)} is outside the partition's period, ${againstUsual(usual)}`,
};

type Edge = 'first' | 'last';

/** How far into the period the first or the last row is, for a column of times that fill the period. */
function edgeSeries(subject: ColumnMetrics, past: ColumnMetrics[], edge: Edge): Series | undefined {
  const at = (column: ColumnMetrics, fromEdge: Percentile): number => {
    const percentile = (edge === 'first' ? fromEdge : 100 - fromEdge) as Percentile;
    return Math.min(1, Math.max(0, quantileAt(column.time?.ages ?? [], percentile)));
  };
  const fillsPeriod = (column: ColumnMetrics): boolean =>
    column.time !== undefined && column.time.outside < 0.5 && column.distinct >= ROWS_AT_AN_EDGE;
  const models = past.filter(fillsPeriod);
  const model = models.at(-1);
  if (!model || 2 * models.length < past.length || !fillsPeriod(subject)) return undefined;
  const read = each((column: ColumnMetrics) => ({ value: at(column, 0), size: filled(column) }));
  const series = read(subject, models);
  // Few rows leave a gap by chance: as much of the period as would hold some more of them.
  const empty = PERCENTILES.find((share) => share * filled(subject) >= 100 * ROWS_AT_AN_EDGE) ?? 100;
  const gap = Math.abs(at(model, empty) - at(model, 0));
  return series && { ...series, noise: { below: gap, above: gap } };
}

/** Times are judged by their age against the period, so that they may move with the calendar. */
export function timeGauges({ kind }: ColumnMetrics, period: Period): ColumnGauge[] {
  const { start, end, zone } = frameOf(kind, period);
  const clock = (age: number): string => {
    const time = DateTime.fromMillis(start + age * (end - start), { zone });
    if (!time.isValid) return 'beyond the calendar';
    // An age is rounded, and may end just before its date's midnight.
    return kind === 'date'
      ? time.plus({ hours: 12 }).toFormat('yyyy-MM-dd')
      : time.toFormat('yyyy-MM-dd HH:mm');
  };
  const inZone = zone === 'UTC' ? '' : ` (${zone})`;
  const against = (value: number, usual: number): string =>
    `${clock(value)}${inZone}, where about ${clock(usual)} was expected`;
  const age = (percentile: Percentile, label: string, least: number): ColumnGauge => ({
    check: 'time_range',
    part: `p${percentile}`,
    unit: AGE,
    watch: 'both',
    least,
    leastEarly: 3,
    read: (subject, past) => {
      const series = percentileSeries(agesOf(subject), past.map(agesOf), percentile, AGE);
      if (!series || !isScattered(past.at(-1))) return series;
      return { ...series, noise: { below: SCATTERED_STEPS, above: SCATTERED_STEPS } };
    },
    isPlain: ({ value }, usual) => Math.abs(value - usual) > PLAIN_PERIODS && Math.abs(usual) < PLAIN_PERIODS,
    tell: ({ value }, usual, { name }) => `The ${label} of ${named(name)} is ${against(value, usual)}`,
  });
  const edge = (part: Edge): ColumnGauge => ({
    check: 'time_range',
    part,
    unit: DISTANCE,
    watch: part === 'first' ? 'rise' : 'fall',
    least: LEAST_GAP,
    budget: 'partition',
    read: (subject, past) => edgeSeries(subject, past, part),
    isPlain: NEVER,
    tell: ({ value }, usual, { name }) =>
      `The ${part} ${named(name)} is ${against(value, usual)}: ` +
      (part === 'first' ? 'is the start missing?' : 'is the end missing?'),
  });
  const ages = [age(50, 'median', 0.2), age(5, '5th percentile', 0.3), age(95, '95th percentile', 0.2)];
  return [OUTSIDE_PERIOD, ...ages, edge('first'), edge('last')];
}
