/** One measurement, and how many values it rests on. */
export interface Reading {
  value: number;
  size: number;
}

/** Maps a metric to where equal steps matter equally, and back. */
export interface Unit {
  to(value: number): number;
  from(position: number): number;
}

export const RATIO: Unit = { to: Math.log, from: Math.exp };
export const DISTANCE: Unit = { to: (value) => value, from: (position) => position };
/** Linear near the partition's own period and logarithmic far from it. */
export const AGE: Unit = { to: Math.asinh, from: Math.sinh };
/** The angular transform, under which a share's sampling noise is the same at 1% as at 50%. */
export const SHARE: Unit = {
  to: (share) => Math.asin(Math.sqrt(Math.min(1, share))),
  from: (angle) => Math.sin(Math.min(Math.PI / 2, Math.max(0, angle))) ** 2,
};

/** The range in which a reading passes. Null is an open end. */
export interface Limits {
  usual: number;
  low: number | null;
  high: number | null;
}

export interface Tolerance {
  unit: Unit;
  /** The least move past the usual that matters: points for a share, else steps of the unit. */
  least: number;
  /** How improbable a reading must be, as the negative logarithm of its chance. */
  surprise: number;
  /** What chance alone could do to a reading of this size, in steps of the unit. */
  noise?: { below: number; above: number };
}

/** A reading warns when it is outside a band this much narrower than the one that fails. */
export const WARNING_WIDTH = 0.8;

/** The outer fifth of the healthy readings on each side shows how heavy that tail is. */
const TAIL_SHARE = 0.2;
const FEWEST_IN_TAIL = 3;
/** A tail estimated from k readings is made (1 + this / k) times as long. */
const TAIL_DOUBT = 2;
/** Most tails thin out faster than an exponential one: at this, a normal tail ends near 5 deviations. */
const TAIL_FACTOR = 0.6;
/** Whatever passed before passes again, with this much of the least move to spare. */
const SPARE = 0.5;

/**
 * The band around healthy readings. Each edge is the farthest of: where the readings' own tail becomes
 * too improbable, the least move that matters, and what sampling alone could do.
 */
export function limitsOf(healthy: Reading[], size: number, tolerance: Tolerance): Limits {
  const { unit, least, surprise, noise } = tolerance;
  const rising = new Float64Array(healthy.map(({ value }) => unit.to(value))).sort();
  const falling = rising.map((position) => -position).reverse();
  const centre = middleOf(rising);
  const usual = unit.from(centre);
  const lowest = rising[0] ?? centre;
  const highest = rising.at(-1) ?? centre;
  const tailLow = -tailEnd(falling, surprise);
  const tailHigh = tailEnd(rising, surprise);

  if (unit === SHARE) {
    const [min, max] = [unit.from(lowest), unit.from(highest)];
    const pooled = pooledShare(healthy);
    const byChanceLow = 1 - chanceLimit(1 - Math.min(pooled, usual), size, surprise);
    const byChanceHigh = chanceLimit(Math.max(pooled, usual), size, surprise);
    return {
      usual,
      low: Math.max(0, Math.min(unit.from(tailLow), usual - least, min - SPARE * least, byChanceLow)),
      high: Math.min(1, Math.max(unit.from(tailHigh), usual + least, max + SPARE * least, byChanceHigh)),
    };
  }
  const low = Math.min(tailLow, centre - least, lowest - SPARE * least, centre - (noise?.below ?? 0));
  const high = Math.max(tailHigh, centre + least, highest + SPARE * least, centre + (noise?.above ?? 0));
  return { usual, low: unit.from(low), high: unit.from(high) };
}

export function isOutside(value: number, { low, high }: Pick<Limits, 'low' | 'high'>): boolean {
  return (low !== null && value < low) || (high !== null && value > high);
}

/** How many times the larger is the smaller. */
export function factorBetween(a: number, b: number): number {
  return Math.max(a / b, b / a);
}

/** The median of values in order. */
function middleOf(sorted: Float64Array): number {
  const half = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(half)] ?? 0) + (sorted[Math.ceil(half)] ?? 0)) / 2;
}

// Peaks over threshold: past the tail's start, the chance falls by e with every mean excess.
// Unlike a MAD, this follows skew, and is not widened by a second normal mode on the other side.
function tailEnd(sorted: Float64Array, surprise: number): number {
  const count = Math.min(sorted.length - 1, Math.max(FEWEST_IN_TAIL, Math.round(TAIL_SHARE * sorted.length)));
  const start = sorted[sorted.length - 1 - count] ?? 0;
  if (count === 0) return start;
  const tail = sorted.subarray(-count);
  // One wild reading, perhaps a fault that slipped through, counts only as much as the next.
  const cap = count > FEWEST_IN_TAIL ? (sorted.at(-2) ?? 0) : Number.POSITIVE_INFINITY;
  const meanExcess = tail.reduce((sum, position) => sum + Math.min(position, cap) - start, 0) / count;
  return start + meanExcess * (1 + TAIL_DOUBT / count) * TAIL_FACTOR * (surprise + Math.log(TAIL_SHARE));
}

// Half a case is added, since what was never seen in a few rows is not impossible.
function pooledShare(readings: Reading[]): number {
  let cases = 0.5;
  let all = 1;
  for (const { value, size } of readings) {
    cases += value * size;
    all += size;
  }
  return cases / all;
}

/** The largest share that `size` independent rows could show by chance, by the Chernoff bound. */
function chanceLimit(rate: number, size: number, surprise: number): number {
  const expected = Math.min(1 - 1e-12, Math.max(1e-12, rate));
  let low = expected;
  let high = 1;
  if (size * -Math.log(expected) <= surprise) return 1;
  for (let step = 0; step < 14; step++) {
    const share = (low + high) / 2;
    const divergence =
      share * Math.log(share / expected) + (1 - share) * Math.log((1 - share) / (1 - expected));
    if (size * divergence > surprise) high = share;
    else low = share;
  }
  return high;
}
