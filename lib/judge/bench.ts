import { median } from 'simple-statistics';
import type { Sheet } from './alarm.js';
import { isOutside, type Limits, limitsOf, type Reading, SHARE, type Unit, WARNING_WIDTH } from './band.js';
import { ADAPTIVE_AFTER, type Baseline, PARTITION_SURPRISE } from './baseline.js';
import { ALWAYS, type Gauge, readAll, type Series, shareOf } from './gauge.js';
import { type Fault, sameTopic, type Topic } from './lessons.js';

/** A shift that may be the business's own doing must go this much further than plain breakage. */
const MODERATE_WIDTH = 1.4;
/** How much wider bands get for each point of rows that are usually duplicates. */
const CLUMP_WIDTH = 2;
/** Fewer healthy readings than this say little about spread, so the least move is doubled. */
const FEWEST_FOR_SPREAD = 3;
/** A partition this many times smaller than the subject is noisier and differently made up. */
const SIZE_GAP = 1.5;
/** But a band rests on at least this many readings, where there are as many. */
const FEWEST_COMPARABLE = 28;

/** Runs gauges for one judgement and writes down what they show. */
export class Bench {
  private readonly open: Fault[];
  /** Where rows often repeat, they come in clumps, and one clump can move a whole partition's mix. */
  private readonly clumping: number;

  constructor(
    readonly baseline: Baseline,
    readonly sheet: Sheet,
  ) {
    this.open = baseline.openFaults();
    const teachers = baseline.teachers({ check: 'duplicate_rows', column: null });
    const repeats = readAll(teachers, ({ metrics }) => {
      const variety = metrics.rows - metrics.duplicates;
      // With hardly any different rows, repeats come from the few values, not from clumps.
      return variety > metrics.rows / 3 ? shareOf(metrics.duplicates, metrics.rows) : undefined;
    });
    this.clumping = 1 + CLUMP_WIDTH * median(repeats.length > 0 ? repeats.map(({ value }) => value) : [0]);
  }

  openFaults(topic: Topic): Fault[] {
    return this.open.filter((fault) => sameTopic(fault, topic));
  }

  /** The open faults of a column that may yet become normal. */
  openShifts(column: string): Fault[] {
    return this.open.filter((fault) => fault.column === column && !fault.plain && !fault.unread);
  }

  run<Source>(gauge: Gauge<Source>, column: string | null, subject: Source, past: Source[]): void {
    const topic = { check: gauge.check, column };
    const part = gauge.part ?? '';
    // A lasting fault pushes the healthy partitions out of the window, so it is held to its old band.
    const held =
      past.length < ADAPTIVE_AFTER ? this.openFaults(topic).find((f) => f.part === part) : undefined;
    const series = gauge.read(subject, past, held?.culprits);
    if (!series) return;
    this.sheet.markRead(topic);
    const { value } = series;
    const width = this.baseline.width(topic) * (gauge.isPlain === ALWAYS ? 1 : this.clumping);
    // Most readings are plainly fine, and need a band only if the report draws it.
    const needsBand = held !== undefined || gauge.metric !== undefined;
    if (!needsBand && isNegligible(gauge, value, width)) return;
    const healthy = comparable(series.healthy(), series.size);
    if (!needsBand && isAmong(value, healthy)) return;

    const isHeld = held !== undefined && isOutside(value, held);
    const band = isHeld ? { limits: held, width } : this.band(gauge, series, healthy, width);
    const { limits } = band;
    if (gauge.metric !== undefined) {
      const { low = null, high = null } = limits ?? {};
      this.sheet.bands.push({ metric: gauge.metric, column, value, low, high });
    }
    if (!limits) return;
    const fails = isOutside(value, limits);
    if (!fails && !this.warns(gauge, series, healthy, band.width)) return;
    const { usual, low, high } = limits;
    this.sheet.alarms.push({
      ...topic,
      signal: gauge.signal ?? 'distribution',
      part,
      value,
      usual,
      low,
      high,
      severity: fails && !gauge.isHarmless?.(usual) ? 'fail' : 'warn',
      plain: gauge.isPlain(series, usual),
      early: isHeld ? held.early === true : healthy.length < ADAPTIVE_AFTER,
      excess: excessOf(value, limits, gauge.unit),
      message: gauge.tell(series, usual, subject),
      culprits: series.culprits,
    });
  }

  /** The limits for this reading, and their width: wider unless it would be plain breakage. */
  private band<Source>(
    gauge: Gauge<Source>,
    series: Series,
    healthy: Reading[],
    width: number,
  ): { limits: Limits | undefined; width: number } {
    const narrow = this.limits(gauge, series, healthy, width);
    if (!narrow || (gauge.isPlain(series, narrow.usual) && narrow.usual < (gauge.mixFrom ?? Infinity))) {
      return { limits: narrow, width };
    }
    const wider = width * MODERATE_WIDTH;
    return { limits: this.limits(gauge, series, healthy, wider), width: wider };
  }

  private warns<Source>(gauge: Gauge<Source>, series: Series, healthy: Reading[], width: number): boolean {
    if (healthy.length < ADAPTIVE_AFTER || isAmong(series.value, healthy)) return false;
    const limits = this.limits(gauge, series, healthy, width * WARNING_WIDTH);
    return limits !== undefined && isOutside(series.value, limits);
  }

  private limits<Source>(
    gauge: Gauge<Source>,
    series: Series,
    healthy: Reading[],
    width: number,
  ): Limits | undefined {
    const least = leastMove(gauge, healthy);
    if (least === undefined || healthy.length === 0) return undefined;
    // A share that has been next to nothing has no spread to be unsure of.
    const isNearZero = gauge.unit === SHARE && healthy.every(({ value }) => value < least / 10);
    const { usual, low, high } = limitsOf(healthy, series.size, {
      unit: gauge.unit,
      least: least * width * (healthy.length < FEWEST_FOR_SPREAD && !isNearZero ? 2 : 1),
      surprise: (gauge.budget ? PARTITION_SURPRISE : this.baseline.surprise) * width,
      noise: series.noise,
    });
    return { usual, low: gauge.watch === 'rise' ? null : low, high: gauge.watch === 'fall' ? null : high };
  }
}

function isNegligible<Source>(gauge: Gauge<Source>, value: number, width: number): boolean {
  return gauge.watch === 'rise' && value <= (gauge.leastUnheard ?? gauge.least) * width * WARNING_WIDTH;
}

function leastMove<Source>(gauge: Gauge<Source>, healthy: Reading[]): number | undefined {
  if (healthy.length < ADAPTIVE_AFTER) return gauge.leastEarly;
  const isUnheard = gauge.leastUnheard !== undefined && healthy.every(({ value }) => value === 0);
  return isUnheard ? gauge.leastUnheard : gauge.least;
}

/** The readings of partitions that are not much smaller than the subject. */
function comparable(readings: Reading[], size: number): Reading[] {
  const large = readings.filter((reading) => reading.size * SIZE_GAP >= size);
  if (large.length >= FEWEST_COMPARABLE || large.length === readings.length) return large;
  const sizes = new Float64Array(readings.map((reading) => reading.size)).sort();
  const least = Math.min(sizes.at(-FEWEST_COMPARABLE) ?? 0, (sizes.at(-1) ?? 0) / SIZE_GAP);
  return readings.filter((reading) => reading.size >= least);
}

function isAmong(value: number, readings: Reading[]): boolean {
  return readings.some((other) => other.value <= value) && readings.some((other) => other.value >= value);
}

function excessOf(value: number, { usual, low, high }: Limits, { to }: Unit): number {
  const edge = (value > usual ? high : low) ?? value;
  return Math.abs((to(value) - to(usual)) / (to(edge) - to(usual))) || 1;
}
