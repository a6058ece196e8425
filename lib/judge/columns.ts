import { DateTime } from 'luxon';
import { judgeAbsentValues } from './absence.js';
import type { Baseline } from './baseline.js';
import type { Bench } from './bench.js';
import type { CheckName } from './check-names.js';
import { type ColumnMetrics, filled, quantileAt } from './column-metrics.js';
import type { Observation } from './evidence.js';
import { GARBLED_VALUES, holdsOnlyKnownValues, NEW_VALUES, TEXT_SHAPE } from './gauges/novelty.js';
import { ID_GAPS, NUMERIC_SHIFT, ROUNDING, SCALE_GAUGES } from './gauges/numbers.js';
import { type ColumnGauge, RATE_GAUGES } from './gauges/rates.js';
import { timeGauges } from './gauges/times.js';
import {
  DISTINCT_COUNT,
  DOMINANT_VALUE,
  DUPLICATE_KEYS,
  MEAN_LENGTH,
  SINGLE_VALUE,
  VALUE_MIX,
} from './gauges/values.js';

type Family = 'number' | 'time' | 'text' | 'other';

/** No part of a date but the year is larger than a day of the year. */
const LARGEST_CALENDAR_NUMBER = 366;
/** Until a week has passed, a column that changes weekly looks constant. */
const WEEK = 7;

export function familyOf({ kind }: ColumnMetrics): Family {
  if (kind === 'integer' || kind === 'float' || kind === 'decimal') return 'number';
  if (kind === 'date' || kind === 'timestamp') return 'time';
  return kind === 'text' ? 'text' : 'other';
}

export function columnIn(
  { metrics }: Observation,
  name: string,
  position: number,
): ColumnMetrics | undefined {
  const atPosition = metrics.columns[position];
  return atPosition?.name === name ? atPosition : metrics.columns.find((column) => column.name === name);
}

/** Runs every check that suits the column. `position` only speeds up finding it in the history. */
export function judgeColumn(bench: Bench, column: ColumnMetrics, position: number): void {
  const { baseline, sheet } = bench;
  const pastFor = pastOf(baseline, column, position);
  const run = (gauges: ColumnGauge[]): void => {
    for (const gauge of gauges) bench.run(gauge, column.name, column, pastFor(gauge.check));
  };
  const family = familyOf(column);
  run(RATE_GAUGES);
  if (family === 'text') run([TEXT_SHAPE]);
  const { rows, duplicates } = baseline.subject.metrics;
  // Whole rows that repeat have a check of their own.
  if (duplicates < (DUPLICATE_KEYS.least / 2) * rows) run([DUPLICATE_KEYS]);
  if (column.sensitive) {
    run([DISTINCT_COUNT, MEAN_LENGTH]);
    sheet.skipped.push(
      ...checksOfValues(family).map((check) => ({ check, column: column.name, reason: CONCEALED })),
    );
    return;
  }
  if (family === 'time') run(timeGauges(baseline.subject.period));
  else run([GARBLED_VALUES]);

  if (followsCalendar(baseline, column, pastFor('new_values'))) {
    const isLarge = column.number && quantileAt(column.number.quantiles, 100) > LARGEST_CALENDAR_NUMBER;
    if (isLarge) run(SCALE_GAUGES);
    return;
  }
  if (family === 'number') run([...SCALE_GAUGES, NUMERIC_SHIFT, ROUNDING, ID_GAPS]);
  if (family === 'text' && !holdsOnlyKnownValues(column, pastFor('text_length'))) run([MEAN_LENGTH]);
  run([DISTINCT_COUNT, DOMINANT_VALUE, SINGLE_VALUE, NEW_VALUES, VALUE_MIX]);
  judgeAbsentValues(bench, column, pastFor('absent_values'));
}

const CONCEALED = 'the column is sensitive, so its values are not profiled';

function checksOfValues(family: Family): CheckName[] {
  if (family === 'time') return ['time_range', 'epoch_rate'];
  const ofValues: CheckName[] = [
    'garbled_values',
    'new_values',
    'absent_values',
    'dominant_value',
    'value_mix',
  ];
  return family === 'number'
    ? ['scale', 'numeric_shift', 'zero_rate', 'negative_rate', ...ofValues]
    : ofValues;
}

/** The column's healthy past for each check. Most checks share one, so it is built once. */
function pastOf(
  baseline: Baseline,
  column: ColumnMetrics,
  position: number,
): (check: CheckName) => ColumnMetrics[] {
  const { name } = column;
  const family = familyOf(column);
  const singledOut = baseline.checksSingledOut(name);
  const cache = new Map<CheckName | 'shared', ColumnMetrics[]>();
  return (check) => {
    const key = singledOut.has(check) ? check : 'shared';
    const past =
      cache.get(key) ??
      baseline
        .likeTeachers({ check, column: name })
        .map((observation) => columnIn(observation, name, position))
        .filter((other) => other !== undefined)
        // A guessed type says nothing while there is no value to guess from.
        .filter((other) => familyOf(other) === family || filled(other) === 0 || filled(column) === 0);
    cache.set(key, past);
    return past;
  };
}

/** A column with one value a partition, such as a month's name or a batch number, is meant to change. */
function followsCalendar(baseline: Baseline, column: ColumnMetrics, past: ColumnMetrics[]): boolean {
  const constants = past.filter(({ distinct }) => distinct === 1);
  if (constants.length <= past.length / 2) return false;
  const isYoung = past.length <= WEEK && baseline.subject.period.grain === 'day';
  // A week's number may turn in the middle of a partition.
  if (column.distinct > 2) return false;
  const hasChanged = new Set(constants.map(({ top }) => top[0]?.[0])).size > 1;
  const wasFaulty = baseline.openFaults().some((fault) => fault.column === column.name);
  return hasChanged || (!wasFaulty && (isYoung || past.length === 1 || calendarTurns(baseline)));
}

/** True when the next larger unit of the calendar turned since the partition before, or does in this one. */
function calendarTurns({ subject, history }: Baseline): boolean {
  const { grain, zone, start, end } = subject.period;
  const unit = ({ hour: 'day', day: 'month', month: 'quarter' } as const)[grain];
  const before = DateTime.fromMillis(history.at(-1)?.period.start ?? start, { zone });
  return !before.hasSame(DateTime.fromMillis(grain === 'month' ? start : end, { zone }), unit);
}
