import { mean, median, sampleVariance } from 'simple-statistics';
import { listed, named, percent, quoted } from '../words.js';
import type { Alarm } from './alarm.js';
import type { Reading } from './band.js';
import { ADAPTIVE_AFTER } from './baseline.js';
import type { Bench } from './bench.js';
import { type ColumnMetrics, filled, total } from './column-metrics.js';
import type { Topic } from './lessons.js';

/** An undeclared category must hold this share for its absence to stop a partition. */
const LEAST_SHARE = 0.05;
/** Under this part of its usual share, a value is as good as gone. */
const NEARLY_ABSENT = 0.2;
/** "Always there" needs some partitions to stand on. */
const FEWEST_PARTITIONS = 4;
/** A column has few values as common as this, and each is a large loss, so its absence needs less surprise. */
const MAJOR_SHARE = 0.125;
const MAJOR_SURPRISE = 0.7;

/**
 * How improbable it is that a value with these healthy shares is in none of `size` rows, as the negative
 * logarithm of the chance. Rows come in clusters, so the count is negative binomial, not binomial.
 */
export function surpriseOfAbsence(shares: Reading[], size: number): number {
  if (shares.length < FEWEST_PARTITIONS || shares.some(({ value }) => value === 0)) return 0;
  const values = shares.map(({ value }) => value);
  const usual = mean(values);
  const bySampling = mean(shares.map((reading) => (usual * (1 - usual)) / reading.size));
  const doubt = 1 + ADAPTIVE_AFTER / shares.length;
  const variance = Math.max(1e-12, (sampleVariance(values) - bySampling) * doubt);
  const shape = usual ** 2 / variance;
  return shape * Math.log1p((usual * size) / shape);
}

/** Finds the common values of a column that were always there and now are not. */
export function judgeAbsentValues(bench: Bench, subject: ColumnMetrics, past: ColumnMetrics[]): void {
  const topic: Topic = { check: 'absent_values', column: subject.name };
  const size = filled(subject);
  if (subject.top.length === 0 || subject.time) return;
  bench.sheet.markRead(topic);
  const needed = bench.baseline.surprise * bench.baseline.width(topic);
  // A value that is not among those kept may still be there, up to this often.
  const mostHidden = Math.min(size - total(subject.top), subject.top.at(-1)?.[1] ?? 0);
  const missing: { value: string; usual: number; excess: number }[] = [];
  for (const [value] of past.at(-1)?.top ?? []) {
    if (subject.top.some(([other]) => other === value)) continue;
    if (past.some((column) => shareIn(column, value).value === 0)) continue;
    const shares = past.map((column) => shareIn(column, value));
    const usual = median(shares.map((reading) => reading.value));
    if (usual < LEAST_SHARE || mostHidden > NEARLY_ABSENT * usual * size) continue;
    // A value that has faded out, as an old version does, is not missed.
    if ((shares.at(-1)?.value ?? 0) < NEARLY_ABSENT * usual) continue;
    const excess =
      surpriseOfAbsence(shares, size) / (usual >= MAJOR_SHARE ? MAJOR_SURPRISE * needed : needed);
    if (excess > 1) missing.push({ value, usual, excess });
  }
  if (missing.length === 0) return;
  const usual = missing.reduce((sum, entry) => sum + entry.usual, 0);
  const culprits = missing.map(({ value }) => value);
  const absent = mostHidden > 0 ? 'absent or nearly so' : 'absent';
  const alarm: Alarm = {
    ...topic,
    signal: 'distribution',
    part: '',
    value: 0,
    usual,
    low: NEARLY_ABSENT * usual,
    high: null,
    severity: 'fail',
    plain: false,
    early: past.length < ADAPTIVE_AFTER,
    excess: Math.max(...missing.map(({ excess }) => excess)),
    message: `${named(subject.name)} ${listed(culprits.map(quoted))}, usually ${percent(usual)} of the rows, ${missing.length > 1 ? 'are' : 'is'} ${absent}`,
    culprits,
  };
  bench.sheet.alarms.push(alarm);
}

function shareIn(column: ColumnMetrics, value: string): Reading {
  const size = filled(column);
  return { value: (column.top.find(([other]) => other === value)?.[1] ?? 0) / size, size };
}
