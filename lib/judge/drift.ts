import { mean, median, medianAbsoluteDeviation } from 'simple-statistics';
import { DAY } from '../partition/period.js';
import { amount, comparedWith, named, percent } from '../words.js';
import type { Baseline } from './baseline.js';
import { compact } from './column-metrics.js';
import { columnIn } from './column-past.js';
import type { Observation } from './evidence.js';
import type { Finding } from './finding.js';
import { sameTopic, type Topic } from './lessons.js';
import { ROW_COUNT, rowsToday } from './volume.js';

/** A fortnight about 90 days ago is compared with the last one, so both hold every weekday twice. */
const DAYS_AGO = { from: 98, to: 84 };
const RECENT_DAYS = 14;
/** Monthly data compares its last three months with the three before. */
const MONTHS = 3;
const NOON = 12;
const FEWEST_DAYS = 7;
/** Standard errors that must lie between the two medians. */
const ERRORS = 4;
/** Rows must have lost a quarter, or a null rate gained five points. Growth is no decay. */
const LEAST_ROW_LOSS = -Math.log(0.75);
const LEAST_NULL_RISE = 0.05;
/** A drift that has had its warning is over only when it is down to this part of the least. */
const OVER_AT = 0.5;

export interface Drifts {
  findings: Finding[];
  /** All that are going on, whether or not they warn now. */
  drifts: Topic[];
}

/** Finds decay too slow for any one partition to fail, and warns of each once. */
export function judgeDrift(baseline: Baseline): Drifts {
  const known = baseline.history.at(-1)?.lessons.drifts ?? [];
  // One hour speaks for hourly data, or a drift would come and go with the time of day.
  const { grain, hour } = baseline.subject.period;
  if (grain === 'hour' && hour !== NOON) return { findings: [], drifts: known };
  const result: Drifts = { findings: [], drifts: [] };
  const watch = (
    topic: Topic,
    read: (teacher: Observation) => number,
    least: number,
    tell: (now: number, then: number) => Told,
  ): void => {
    const isKnown = known.some((other) => sameTopic(other, topic));
    const [then, now] = twoSpells(baseline, topic).map((spell) => spell.map(read).filter(Number.isFinite));
    if (!then || !now || Math.min(then.length, now.length) < (grain === 'month' ? MONTHS : FEWEST_DAYS)) {
      if (isKnown) result.drifts.push(topic);
      return;
    }
    const rise = median(now) - median(then);
    const needed = least * baseline.width({ check: 'drift', column: topic.column });
    if (isKnown ? rise < OVER_AT * needed : rise < needed || rise < ERRORS * errorBetween(then, now)) return;
    result.drifts.push(topic);
    if (!isKnown)
      result.findings.push({
        check: 'drift',
        column: topic.column,
        severity: 'warn',
        ...tell(median(now), median(then)),
      });
  };

  const restarts = baseline.restartsOf(ROW_COUNT);
  watch(ROW_COUNT, (teacher) => -Math.log(rowsToday(teacher, restarts)), LEAST_ROW_LOSS, tellRows);
  for (const [position, { name }] of baseline.subject.metrics.columns.entries()) {
    const nullRate = (teacher: Observation): number => {
      const column = columnIn(teacher, name, position);
      return column ? column.nulls / column.count : Number.NaN;
    };
    const last = baseline.history.at(-1);
    const topic: Topic = { check: 'null_rate', column: name };
    const mayDrift = (last && nullRate(last) > 0) || known.some((other) => sameTopic(other, topic));
    if (mayDrift) watch(topic, nullRate, LEAST_NULL_RISE, (now, then) => tellNulls(name, now, then));
  }
  return result;
}

type Told = Pick<Finding, 'signal' | 'observed' | 'expected' | 'message'>;

function tellRows(nowLoss: number, thenLoss: number): Told {
  const [now, then] = [Math.round(Math.exp(-nowLoss)), Math.round(Math.exp(-thenLoss))];
  const message = `Rows have slowly fallen to about ${amount(now)}, ${comparedWith(now, then)} the ${amount(then)} of three months ago`;
  return {
    signal: 'volume',
    observed: now,
    expected: { low: Math.ceil(then * Math.exp(-LEAST_ROW_LOSS)), high: null },
    message,
  };
}

function tellNulls(name: string, now: number, then: number): Told {
  const message = `Nulls in ${named(name)} have slowly risen to ${percent(now)}, from ${percent(then)} three months ago`;
  return {
    signal: 'distribution',
    observed: compact(now),
    expected: { low: null, high: compact(then + LEAST_NULL_RISE) },
    message,
  };
}

function twoSpells(baseline: Baseline, topic: Topic): Observation[][] {
  const { grain, hour, start } = baseline.subject.period;
  const teachers = baseline.teachers(topic).filter(({ period }) => period.hour === hour);
  if (grain === 'month') return [teachers.slice(-2 * MONTHS, -MONTHS), teachers.slice(-MONTHS)];
  const between = (from: number, to: number): Observation[] =>
    teachers.filter(({ period }) => period.start >= start - from * DAY && period.start < start - to * DAY);
  return [between(DAYS_AGO.from, DAYS_AGO.to), between(RECENT_DAYS, 0)];
}

function errorBetween(then: number[], now: number[]): number {
  // 1.86 MADs over the root of the count is the standard error of a median.
  const variances = [then, now].map(
    (values) => (1.86 * medianAbsoluteDeviation(values)) ** 2 / values.length,
  );
  return Math.sqrt(2 * mean(variances));
}
