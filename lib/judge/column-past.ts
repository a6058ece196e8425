import type { Period } from '../partition/period.js';
import type { Baseline } from './baseline.js';
import type { CheckName } from './check-names.js';
import { type ColumnMetrics, familyOf, filled } from './column-metrics.js';
import type { Observation } from './evidence.js';

/** A weekday whose nulls are always this many points above another's is a different kind of day. */
const NULLS_APART = 0.2;

interface Dated {
  period: Period;
  column: ColumnMetrics;
}

/** `position` only speeds up finding the column. */
export function columnIn(
  { metrics }: Observation,
  name: string,
  position: number,
): ColumnMetrics | undefined {
  const atPosition = metrics.columns[position];
  return atPosition?.name === name ? atPosition : metrics.columns.find((column) => column.name === name);
}

/** The column's healthy past for each check. Most checks share one, so it is built once. */
export function pastOf(
  baseline: Baseline,
  subject: ColumnMetrics,
  position: number,
): (check: CheckName) => ColumnMetrics[] {
  const { name } = subject;
  // A guessed type says nothing while there is no value to guess from.
  const isComparable = (other: ColumnMetrics): boolean =>
    familyOf(other) === familyOf(subject) || filled(other) === 0 || filled(subject) === 0;
  const taughtFor = (check: CheckName): Dated[] =>
    baseline.likeTeachers({ check, column: name }).flatMap((teacher) => {
      const column = columnIn(teacher, name, position);
      return column && isComparable(column) ? [{ period: teacher.period, column }] : [];
    });
  const withValues = (past: Dated[]): ColumnMetrics[] =>
    past.map(({ column }) => column).filter((column) => filled(column) > 0);

  const ofNulls = taughtFor('null_rate');
  const singledOut = baseline.checksSingledOut(name);
  const cache = new Map<CheckName | 'shared', ColumnMetrics[]>();
  return (check) => {
    const key = check === 'null_rate' || singledOut.has(check) ? check : 'shared';
    let past = cache.get(key);
    if (past) return past;
    if (check === 'null_rate') past = onLikeDays(ofNulls, baseline.subject.period);
    else past = withValues(singledOut.size > 0 ? taughtFor(check) : ofNulls);
    cache.set(key, past);
    return past;
  };
}

// A column that is empty each Sunday must still be full on a Tuesday.
function onLikeDays(past: Dated[], { grain, weekday }: Period): ColumnMetrics[] {
  const counted = past.filter(({ column }) => column.count > 0);
  const rates = new Map<number, number[]>();
  for (const { period, column } of counted) {
    const seen = rates.get(period.weekday) ?? [];
    seen.push(column.nulls / column.count);
    rates.set(period.weekday, seen);
  }
  const own = rates.get(weekday) ?? [];
  const limit = grain === 'month' || own.length < 2 ? 1 : Math.max(...own) + NULLS_APART;
  const likeDays = [...rates].filter(([, seen]) => Math.min(...seen) <= limit).map(([day]) => day);
  return counted.filter(({ period }) => likeDays.includes(period.weekday)).map(({ column }) => column);
}
