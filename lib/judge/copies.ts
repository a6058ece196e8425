import { counted, percent } from '../words.js';
import { type Reading, SHARE } from './band.js';
import { ADAPTIVE_AFTER } from './baseline.js';
import type { Bench } from './bench.js';
import type { Measured } from './evidence.js';
import { ALWAYS, each, type Gauge, readAll, shareOf } from './gauge.js';
import { againstUsual } from './gauges/rates.js';
import type { Topic } from './lessons.js';
import type { Metrics } from './metrics.js';

/** An estimated count of duplicates is off by up to about this share of the rows. */
const ESTIMATE_ERROR = 0.03;
/** Rows are looked for in this many partitions before: a week, for a job that reads the wrong day. */
const NEIGHBOURS = 7;
/** Rows must have changed this many times before their standing still is a fault. */
const CHANGES_TO_EXPECT_MORE = 2;

const DUPLICATES: Gauge<Metrics> = {
  check: 'duplicate_rows',
  signal: 'volume',
  unit: SHARE,
  watch: 'rise',
  least: 0.03,
  leastEarly: 0.1,
  read: each(({ rows, duplicates, duplicatesAreExact }) =>
    shareOf(duplicatesAreExact || duplicates > ESTIMATE_ERROR * rows ? duplicates : 0, rows),
  ),
  isPlain: ALWAYS,
  tell: ({ value }, usual, { duplicates, duplicatesAreExact }) =>
    `${duplicatesAreExact ? '' : 'About '}${counted(duplicates, 'duplicate row')}, ${percent(value)} of all, ${againstUsual(usual)}`,
};

const COPIES: Gauge<Metrics> = {
  ...DUPLICATES,
  part: 'copies',
  leastEarly: 0.2,
  read: each(({ rows, copies }) => shareOf(rows - rows / copies, rows)),
  tell: (_, __, { copies }) =>
    copies === 2
      ? 'Every row is there twice: loaded twice?'
      : `Every row is there ${copies} times: loaded more than once?`,
};

/** Rows that repeat by nature come in a few large groups. A load that partly ran again makes many pairs. */
const PAIRS: Gauge<Metrics> = {
  ...DUPLICATES,
  part: 'pairs',
  least: 0.1,
  leastEarly: 0.25,
  budget: 'partition',
  read: each(({ singles, pairs }) => shareOf(pairs, singles + pairs)),
  tell: ({ value }, usual) =>
    `${percent(value)} of the rows that occur once or twice occur twice, ${againstUsual(usual)}: partly loaded again?`,
};

export function judgeDuplicates(bench: Bench): void {
  const { baseline } = bench;
  const { metrics } = baseline.subject;
  const past = baseline
    .likeTeachers({ check: 'duplicate_rows', column: null })
    .map((teacher) => teacher.metrics);
  bench.run(COPIES, null, metrics, past);
  // Among more rows, more are alike by chance, so a partition far larger than any before proves nothing.
  const hasTwins = past.some(({ duplicates, rows }) => duplicates > ESTIMATE_ERROR * rows);
  if (hasTwins && past.every(({ rows }) => metrics.rows > 3 * rows)) {
    bench.sheet.skip(
      'duplicate_rows',
      null,
      'rows usually repeat, and no earlier partition was nearly as large',
    );
    return;
  }
  bench.run(DUPLICATES, null, metrics, past);
  // Where many rows are alike by chance, pairs follow the row count and tell nothing more.
  const hasGroups = past.some(({ duplicates, pairs }) => duplicates > 2 * pairs);
  const isVaried = past.every(({ rows, duplicates }) => rows - duplicates > rows / 10);
  const isOpen = bench
    .openFaults({ check: PAIRS.check, column: null })
    .some(({ part }) => part === PAIRS.part);
  if ((isOpen || (hasTwins && hasGroups && isVaried)) && metrics.copies === 1)
    bench.run(PAIRS, null, metrics, past);
}

/** The share of a partition's rows that another holds too, as far as their samples show. */
function overlap(own: Metrics, other: Metrics): Reading {
  const limit =
    other.rowSample.length < other.rows - other.duplicates ? (other.rowSample.at(-1) ?? 0) : Infinity;
  const comparable = own.rowSample.filter((hash) => hash <= limit);
  const shared = comparable.filter((hash) => other.rowSample.includes(hash));
  return { value: shared.length / Math.max(1, comparable.length), size: comparable.length };
}

function largestOverlap(own: Measured, earlier: Measured[]): (Reading & { partition: string }) | undefined {
  const overlaps = earlier
    .slice(-NEIGHBOURS)
    .map(({ metrics, partition }) => ({ ...overlap(own.metrics, metrics), partition }))
    .filter(({ size }) => size > 0);
  return overlaps.sort((a, b) => a.value * a.size - b.value * b.size).at(-1);
}

/** Finds a partition that repeats an earlier one's rows, wholly or in part, where that is not usual. */
export function judgeRepeats(bench: Bench): void {
  const { baseline, sheet } = bench;
  const { subject, history } = baseline;
  const topic: Topic = { check: 'repeated_rows', column: null };
  if (baseline.settings.overwritten || subject.metrics.rows === 0) return;
  sheet.markRead(topic);
  const teachers = baseline.teachers(topic).filter(({ metrics }) => metrics.rows > 0);
  const hashes = new Set(teachers.map(({ metrics }) => metrics.rowHash));
  const original = history.find(({ metrics }) => metrics.rowHash === subject.metrics.rowHash);
  if (!original) {
    bench.run(partialRepeat(history), null, subject, teachers);
    return;
  }
  const isHeld = bench.openFaults(topic).length > 0;
  const wasAccepted = baseline.restartsOf(topic).length > 0;
  if (!isHeld && (hashes.size < teachers.length || hashes.size <= CHANGES_TO_EXPECT_MORE || wasAccepted))
    return;
  sheet.alarms.push({
    ...topic,
    signal: 'volume',
    part: 'whole',
    value: 1,
    usual: 0,
    low: null,
    high: 0,
    severity: 'fail',
    plain: true,
    early: teachers.length < ADAPTIVE_AFTER,
    excess: Infinity,
    message: `The same rows as ${original.partition}`,
  });
}

function partialRepeat(history: Measured[]): Gauge<Measured> {
  return {
    check: 'repeated_rows',
    signal: 'volume',
    unit: SHARE,
    watch: 'rise',
    least: 0.1,
    leastEarly: 0.4,
    read: (subject, past) => {
      const largest = largestOverlap(subject, history);
      const healthy = (): Reading[] =>
        readAll(past, (teacher) => largestOverlap(teacher, history.slice(0, history.indexOf(teacher))));
      return largest && { ...largest, healthy, culprits: [largest.partition] };
    },
    isPlain: ALWAYS,
    tell: ({ value, culprits }, usual) =>
      `About ${percent(value)} of the rows are also in ${culprits?.[0]}, ${againstUsual(usual)}`,
  };
}
