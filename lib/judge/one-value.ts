import { DateTime } from 'luxon';
import type { Baseline } from './baseline.js';
import type { ColumnMetrics } from './column-metrics.js';

// Columns with one value a partition, such as a month's name, a batch number or a build's hash.

/** Until a week has passed, a column that changes weekly looks constant. */
const WEEK = 7;

/** True when the column's one value is meant to change, or may be. */
export function followsCalendar(baseline: Baseline, column: ColumnMetrics, past: ColumnMetrics[]): boolean {
  if (!hasOneValue(column, past)) return false;
  if (valuesOf(past).size > 1) return true;
  if (baseline.openFaults().some((fault) => fault.column === column.name)) return false;
  const isYoung = past.length <= WEEK && baseline.subject.period.grain === 'day';
  return isYoung || past.length === 1 || calendarTurns(baseline);
}

/** A shape that only one value has had is no way of writing: a change in it is just a new value. */
export function hasNoUsualShape(column: ColumnMetrics, past: ColumnMetrics[]): boolean {
  if (column.sensitive || !hasOneValue(column, past)) return false;
  const shapes = new Set(constantsOf(past).map(({ text }) => text?.shapes[0]?.[0]));
  return valuesOf(past).size < 2 * shapes.size;
}

// A week's number may turn in the middle of a partition, which then has two values.
function hasOneValue(column: ColumnMetrics, past: ColumnMetrics[]): boolean {
  return column.distinct <= 2 && constantsOf(past).length > past.length / 2;
}

function constantsOf(past: ColumnMetrics[]): ColumnMetrics[] {
  return past.filter(({ distinct }) => distinct === 1);
}

function valuesOf(past: ColumnMetrics[]): Set<string | undefined> {
  return new Set(constantsOf(past).map(({ top }) => top[0]?.[0]));
}

/** True when the next larger unit of the calendar turned since the partition before, or does in this one. */
function calendarTurns({ subject, history }: Baseline): boolean {
  const { grain, zone, start, end } = subject.period;
  const unit = ({ hour: 'day', day: 'month', month: 'quarter' } as const)[grain];
  const before = DateTime.fromMillis(history.at(-1)?.period.start ?? start, { zone });
  return !before.hasSame(DateTime.fromMillis(grain === 'month' ? start : end, { zone }), unit);
}
