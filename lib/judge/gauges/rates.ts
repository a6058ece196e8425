import { named, percent } from '../../words.js';
import { DISTANCE, type Reading, SHARE } from '../band.js';
import type { CheckName } from '../check-names.js';
import { type ColumnMetrics, filled } from '../column-metrics.js';
import { ALWAYS, each, type Gauge, NEVER, shareOf } from '../gauge.js';

export type ColumnGauge = Gauge<ColumnMetrics>;

/** "against the usual 0.04%", or "where there are usually none". */
export function againstUsual(share: number): string {
  return share < 1e-7 ? 'where there are usually none' : `against the usual ${percent(share)}`;
}

/** The share of values that are of a suspect sort. A rise in one is plain breakage. */
function rate(
  check: CheckName,
  sort: string,
  least: Pick<ColumnGauge, 'least' | 'leastEarly' | 'leastUnheard'>,
  read: (column: ColumnMetrics) => Reading | undefined,
): ColumnGauge {
  return {
    check,
    unit: SHARE,
    watch: 'rise',
    ...least,
    read: each(read),
    isPlain: ALWAYS,
    tell: ({ value }, usual, { name }) =>
      `${percent(value)} of ${named(name)} is ${sort}, ${againstUsual(usual)}`,
  };
}

/** Values that no healthy process makes matter in small numbers. */
const NEVER_MEANT = { least: 0.01, leastEarly: 0.03 };
const MISSING = { least: 0.03, leastEarly: 0.08 };
/** Zeros and negatives are real values too, and come in bursts, as with refunds. */
const SOMETIMES_MEANT = { least: 0.15, leastEarly: 0.25, leastUnheard: 0.03 };

/** What is usually this common is meant, as the nulls of an optional field are. */
const COMMON = 0.05;
/** In a flag or a small count, zero is a value like any other, and is judged with the mix. */
const FEWEST_IN_A_MEASURE = 10;

const nulls = rate('null_rate', 'null', MISSING, (column) => shareOf(column.nulls, column.count));

export const NULL_RATE: ColumnGauge = {
  ...nulls,
  metric: 'null_rate',
  mixFrom: COMMON,
  tell: (series, usual, column) =>
    nulls.tell(series, usual, column) + (column.nullsIn ? `; all the nulls are in ${column.nullsIn}` : ''),
};

/** From this many rows on, the share of nulls tells enough. */
const ROWS_FOR_A_SHARE = 20;

const isAllNull = each((column: ColumnMetrics) => ({
  value: Number(filled(column) === 0),
  size: column.count,
}));

/** In a row or two, any share of nulls could be chance. But a column that never had one is not empty by chance. */
const ALL_NULL: ColumnGauge = {
  ...nulls,
  part: 'all',
  unit: DISTANCE,
  least: 0.5,
  leastEarly: undefined,
  read: (subject, past) => {
    const isTiny = subject.count > 0 && subject.count < ROWS_FOR_A_SHARE;
    return isTiny && past.every((column) => column.nulls === 0) ? isAllNull(subject, past) : undefined;
  },
};

/** Fewer nulls can mean that a default now hides them, or only that someone fixed the feed. */
const NULLS_FILLED: ColumnGauge = {
  ...nulls,
  part: 'fall',
  watch: 'fall',
  least: 0.2,
  leastEarly: undefined,
  isPlain: NEVER,
  // A column that comes into use is like a new one.
  isHarmless: (usual) => usual === 1,
  tell: ({ value }, usual, { name }) =>
    `Nulls in ${named(name)} have fallen to ${percent(value)}, from the usual ${percent(usual)}: newly filled, or a default in their place?`,
};

const zeros = rate('zero_rate', 'zero', SOMETIMES_MEANT, (column) =>
  shareOf(column.number?.zeros, filled(column)),
);

const ZERO_RATE: ColumnGauge = {
  ...zeros,
  read: (subject, past) => {
    const isMeasure = past.some(({ distinct }) => distinct >= FEWEST_IN_A_MEASURE);
    return isMeasure || past.length === 0 ? zeros.read(subject, past) : undefined;
  },
};

const NEGATIVE_RATE: ColumnGauge = {
  ...rate('negative_rate', 'negative', SOMETIMES_MEANT, (column) =>
    shareOf(column.number?.negatives, filled(column)),
  ),
  // Where both signs are common, as in a balance or a delay, their share is a matter of mix.
  isPlain: (_, usual) => usual < COMMON,
};

export const RATE_GAUGES: ColumnGauge[] = [
  NULL_RATE,
  ALL_NULL,
  NULLS_FILLED,
  ZERO_RATE,
  NEGATIVE_RATE,
  rate('nan_rate', 'NaN or infinite', NEVER_MEANT, (column) =>
    column.kind === 'float' ? shareOf(column.nans ?? 0, filled(column)) : undefined,
  ),
  rate('empty_rate', 'empty text', MISSING, (column) => shareOf(column.text?.empty, filled(column))),
  rate('epoch_rate', '1970-01-01', NEVER_MEANT, (column) => shareOf(column.time?.epoch, filled(column))),
];
