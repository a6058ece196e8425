import { amount, comparedWith, counted, named, percent, quoted, whole } from '../../words.js';
import { DISTANCE, factorBetween, RATIO, type Reading, SHARE } from '../band.js';
import { type ColumnMetrics, filled, MOST_CATEGORIES, type Tally, total } from '../column-metrics.js';
import { ALWAYS, each, NEVER, readAll, shareOf } from '../gauge.js';
import { distanceSeries } from './curve.js';
import { againstUsual, type ColumnGauge } from './rates.js';

/** The share distance that chance stays under, times the root of the sample's size. */
const MIX_BY_CHANCE = 4;
/** Fewer values than this say nothing of lengths or variety. */
export const FEWEST_VALUES = 20;
/** A column with fewer different values may have only one by chance. */
const FEWEST_IN_A_VARIETY = 5;

export const DOMINANT_VALUE: ColumnGauge = {
  check: 'dominant_value',
  unit: SHARE,
  watch: 'rise',
  least: 0.35,
  leastEarly: 0.6,
  read: each((column) => shareOf(column.top[0]?.[1] ?? 1, filled(column))),
  isPlain: ({ value }) => value === 1,
  tell: ({ value }, usual, { name, top }) =>
    `${percent(value)} of ${named(name)} is ${quoted(top[0]?.[0] ?? '')}; its commonest value usually holds ${percent(usual)}`,
};

/** Where shares swing widely, their band reaches 100%. But a varied column still never has one value. */
export const SINGLE_VALUE: ColumnGauge = {
  ...DOMINANT_VALUE,
  part: 'all',
  leastEarly: undefined,
  read: (subject, past) => {
    const isVaried = past.every(
      (column) => column.distinct >= FEWEST_IN_A_VARIETY || filled(column) < FEWEST_VALUES,
    );
    return isVaried ? oneValue(subject, past) : undefined;
  },
  isPlain: ALWAYS,
  tell: (_, __, { name, top }) =>
    `All of ${named(name)} is ${quoted(top[0]?.[0] ?? '')}, where it always had several values`,
};

const oneValue = each((column: ColumnMetrics) =>
  filled(column) >= FEWEST_VALUES
    ? { value: Number(column.distinct === 1), size: filled(column) }
    : undefined,
);

interface Mix {
  tally: Tally;
  size: number;
}

/** The share of rows that would have to change their value: the total variation distance. */
function shareDistance(a: Mix, b: Mix): number {
  let common = Math.min(1 - total(a.tally) / a.size, 1 - total(b.tally) / b.size);
  for (const [value, count] of a.tally) {
    const other = b.tally.find((entry) => entry[0] === value);
    if (other) common += Math.min(count / a.size, other[1] / b.size);
  }
  return Math.max(0, 1 - common);
}

export const VALUE_MIX: ColumnGauge = {
  check: 'value_mix',
  unit: DISTANCE,
  watch: 'rise',
  least: 0.2,
  leastEarly: 0.5,
  read: (subject, past) => {
    const mixOf = (column: ColumnMetrics): Mix => ({ tally: column.top, size: filled(column) });
    const mixes = past.filter(({ top }) => top.length > 0).map(mixOf);
    const last = mixes.at(-1);
    const isCategory = last !== undefined && total(last.tally) > last.size / 2;
    if (!isCategory || subject.top.length === 0 || subject.time) return undefined;
    const series = distanceSeries(mixOf(subject), mixes, shareDistance);
    return series && { ...series, noise: { below: 0, above: MIX_BY_CHANCE / Math.sqrt(series.size) } };
  },
  isPlain: NEVER,
  tell: ({ value }, usual, column) => {
    const shares = column.top
      .slice(0, 3)
      .map(([text, count]) => `${quoted(text)} ${percent(count / filled(column))}`);
    return `The mix of ${named(column.name)} has moved by ${percent(value)} of its rows, ${againstUsual(usual)}: now ${shares.join(', ')}`;
  },
};

export const MEAN_LENGTH: ColumnGauge = {
  check: 'text_length',
  metric: 'mean_length',
  lacking: 'too few values',
  unit: RATIO,
  watch: 'both',
  least: Math.log(1.4),
  leastEarly: Math.log(3),
  read: each((column) => {
    const [value, size] = [column.text?.meanLength ?? 0, filled(column)];
    return value > 0 && size >= FEWEST_VALUES ? { value, size } : undefined;
  }),
  isPlain: ({ value }, usual) => factorBetween(value, usual) >= 2,
  tell: ({ value }, usual, { name, text }) => {
    const isCut = value < usual && text !== undefined && text.meanLength > 0.85 * text.maxLength;
    return `The average text in ${named(name)} has ${counted(value, 'byte')}, against the usual ${amount(usual)}${isCut ? ': cut short?' : ''}`;
  },
};

export const DISTINCT_COUNT: ColumnGauge = {
  check: 'distinct_count',
  metric: 'distinct_count',
  lacking: 'too few values',
  unit: RATIO,
  watch: 'fall',
  least: Math.log(3),
  leastEarly: Math.log(10),
  read: (subject, past) => {
    const size = filled(subject);
    if (size < FEWEST_VALUES || subject.distinct === 0) return undefined;
    // A partition with half the rows has at least about half the distinct values.
    const scaled = (column: ColumnMetrics): Reading | undefined =>
      column.distinct > 0
        ? { value: Math.max(1, column.distinct * Math.min(1, size / filled(column))), size: filled(column) }
        : undefined;
    return { value: subject.distinct, size, healthy: () => readAll(past, scaled) };
  },
  isPlain: ({ value }, usual) => usual > MOST_CATEGORIES && usual / value >= 10,
  tell: ({ value }, usual, { name }) =>
    `${named(name)} has ${counted(value, 'distinct value')}, ${comparedWith(value, usual)} the usual ${whole(usual)}`,
};

/** An estimated count of distinct values is off by up to about this share. */
const DISTINCT_ERROR = 0.03;
/** Among this many times more values than ever, some may be alike by chance. */
const CROWDED = 3;

function repeatsIn(column: ColumnMetrics): Reading | undefined {
  return filled(column) >= FEWEST_VALUES
    ? shareOf(filled(column) - column.distinct, filled(column))
    : undefined;
}

/** A join that fans out repeats a key, though no two rows are alike. */
export const DUPLICATE_KEYS: ColumnGauge = {
  check: 'duplicate_keys',
  unit: SHARE,
  watch: 'rise',
  least: 0.1,
  read: (subject, past) => {
    const isKey =
      (subject.kind === 'integer' || subject.kind === 'text') &&
      past.every((column) => (repeatsIn(column)?.value ?? 0) <= DISTINCT_ERROR) &&
      (past.length === 0 || past.some((column) => CROWDED * filled(column) >= filled(subject)));
    return isKey ? each(repeatsIn)(subject, past) : undefined;
  },
  isPlain: ALWAYS,
  tell: ({ value }, _, { name }) =>
    `${percent(value)} of ${named(name)} repeats a value, where usually all differ: a join that fans out?`,
};
