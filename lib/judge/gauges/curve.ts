import type { Reading, Tolerance, Unit } from '../band.js';
import { ADAPTIVE_AFTER, FEWEST_TO_BE_FIXED } from '../baseline.js';
import { PERCENTILES, type Percentile, quantileAt } from '../column-metrics.js';
import { readAll, type Series, typicalSize } from '../gauge.js';

/** A column's kept percentiles, and how many values they describe. */
export interface Curve {
  quantiles: number[];
  size: number;
}

/** A percentile with fewer values than this beyond it is one row's accident. */
const FEWEST_BEYOND = 4;
/** Standard errors by which a percentile's rank may stray in a small partition. */
const RANK_ERRORS = 4.5;
/** Up to this many times smaller than usual, a partition is no noisier than its history shows. */
const SMALL = 2.5;

/** One percentile of the subject and of each healthy partition. */
export function percentileSeries(
  subject: Curve | undefined,
  past: (Curve | undefined)[],
  percentile: Percentile,
  unit: Unit,
): Series | undefined {
  const beyond = Math.min(percentile, 100 - percentile) / 100;
  const isFixed = past.length >= FEWEST_TO_BE_FIXED && past.every((curve) => curve?.size === subject?.size);
  const fewest = isFixed && percentile === 50 ? 0 : FEWEST_BEYOND;
  const read = (curve: Curve | undefined): Reading | undefined =>
    curve && curve.size * beyond >= fewest
      ? { value: quantileAt(curve.quantiles, percentile), size: curve.size }
      : undefined;
  const reading = read(subject);
  if (!reading) return undefined;
  const healthy = readAll(past, read);
  // What most partitions are too small or too sparse to show has no usual.
  if (healthy.length < Math.min(ADAPTIVE_AFTER, past.length / 2)) return undefined;
  const model = past.findLast(read);
  const isSmall = model && reading.size * SMALL < typicalSize(healthy.slice(-7));
  const noise = isSmall ? rankNoise(model.quantiles, percentile, reading.size, unit) : undefined;
  return { ...reading, noise, healthy: () => healthy };
}

function rankNoise(
  quantiles: number[],
  percentile: Percentile,
  size: number,
  unit: Unit,
): Tolerance['noise'] {
  const stray = RANK_ERRORS * Math.sqrt((percentile * (100 - percentile)) / size);
  const lower = PERCENTILES.findLast((other) => other <= percentile - stray) ?? 0;
  const upper = PERCENTILES.find((other) => other >= percentile + stray) ?? 100;
  const at = (other: Percentile): number => unit.to(quantileAt(quantiles, other));
  return { below: at(percentile) - at(lower), above: at(upper) - at(percentile) };
}

/** The Kolmogorov-Smirnov distance, as far as the kept percentiles show it. */
export function ksDistance(a: number[], b: number[]): number {
  let largest = 0;
  for (const value of a) largest = Math.max(largest, Math.abs(shareUpTo(a, value) - shareUpTo(b, value)));
  for (const value of b) largest = Math.max(largest, Math.abs(shareUpTo(a, value) - shareUpTo(b, value)));
  return largest;
}

function shareUpTo(quantiles: number[], value: number): number {
  let above = 0;
  while (above < quantiles.length && (quantiles[above] ?? 0) <= value) above++;
  if (above === 0 || above === quantiles.length) return above / quantiles.length;
  const [from = 0, to = 0] = [quantiles[above - 1], quantiles[above]];
  const [first = 0, last = 0] = [PERCENTILES[above - 1], PERCENTILES[above]];
  return (first + ((last - first) * (value - from)) / (to - from)) / 100;
}

/** A week, so that each weekday finds its like. */
const NEIGHBOURS = 7;
/** The subject may look further back, since last week's like may have failed or been odd. */
const SUBJECT_NEIGHBOURS = 21;
/** Nearer than this raises no alarm at any sensitivity, so no nearer partition need be sought. */
const ALIKE = 0.1;
/** Distances are costly, so only this many partitions show what is usual. */
const MEASURED = 56;

/** How far the subject is from the most similar recent partition, and the same for those before it. */
export function distanceSeries<Item extends { size: number }>(
  subject: Item,
  past: Item[],
  distance: (a: Item, b: Item) => number,
): Series | undefined {
  const nearest = (item: Item, end: number, reach = NEIGHBOURS): Reading | undefined => {
    const others = past.slice(Math.max(0, end - reach), end);
    if (others.length === 0) return undefined;
    return { value: Math.min(...others.map((other) => distance(item, other))), size: item.size };
  };
  const toLast = nearest(subject, past.length, 1);
  const reading = toLast && toLast.value < ALIKE ? toLast : nearest(subject, past.length, SUBJECT_NEIGHBOURS);
  const healthy = (): Reading[] =>
    readAll(past, (item, index) => (index >= past.length - MEASURED ? nearest(item, index) : undefined));
  return reading && { ...reading, healthy };
}
