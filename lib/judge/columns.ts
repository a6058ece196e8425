import { judgeAbsentValues } from './absence.js';
import { ADAPTIVE_AFTER } from './baseline.js';
import type { Bench } from './bench.js';
import type { CheckName } from './check-names.js';
import { type ColumnMetrics, familyOf, filled, quantileAt } from './column-metrics.js';
import { pastOf } from './column-past.js';
import {
  GARBLED_VALUES,
  holdsOnlyKnownValues,
  keepsItsValues,
  NEW_VALUES,
  TEXT_SHAPE,
} from './gauges/novelty.js';
import { ID_GAPS, NUMERIC_SHIFT, ROUNDING, SCALE_GAUGES } from './gauges/numbers.js';
import { type ColumnGauge, RATE_GAUGES } from './gauges/rates.js';
import { timeGauges } from './gauges/times.js';
import {
  DISTINCT_COUNT,
  DOMINANT_VALUE,
  DUPLICATE_KEYS,
  FEWEST_VALUES,
  MEAN_LENGTH,
  SINGLE_VALUE,
  VALUE_MIX,
} from './gauges/values.js';
import { followsCalendar, hasNoUsualShape } from './one-value.js';

/** No part of a date but the year is larger than a day of the year. */
const LARGEST_CALENDAR_NUMBER = 366;
/** Whole numbers that fill over this share of their range can't all be multiples of another. */
const COUNTER_DENSITY = 0.6;

/** Runs every check that suits the column, and notes those that could not run. */
export function judgeColumn(bench: Bench, column: ColumnMetrics, position: number): void {
  const { baseline, sheet } = bench;
  const { name } = column;
  const { rows, duplicates } = baseline.subject.metrics;
  const family = familyOf(column);
  const pastFor = pastOf(baseline, column, position);
  const past = pastFor('new_values');
  const run = (gauges: ColumnGauge[]): void => {
    for (const gauge of gauges) {
      bench.run(gauge, name, column, pastFor(gauge.check));
      if (past.length > 0) noteIfUnread(bench, gauge, column);
    }
  };

  if (past.length === 0 && filled(column) > 0 && baseline.history.length > 0) {
    sheet.skip('distribution', name, 'no earlier healthy partition has values in this column');
  }
  run(RATE_GAUGES);
  if (family === 'text' && !hasNoUsualShape(column, past)) run([TEXT_SHAPE]);
  // Whole rows that repeat have a check of their own.
  if (duplicates < (DUPLICATE_KEYS.least / 2) * rows) run([DUPLICATE_KEYS]);
  if (column.sensitive) {
    run(family === 'text' ? [DISTINCT_COUNT, MEAN_LENGTH] : [DISTINCT_COUNT]);
    for (const check of checksOfValues(column)) {
      sheet.skip(check, name, 'the column is sensitive, so its values are not profiled');
    }
    return;
  }
  run(family === 'time' ? timeGauges(column, baseline.subject.period) : [GARBLED_VALUES]);

  if (followsCalendar(baseline, column, past)) {
    if ([column, ...past.slice(-1)].some(isMeasure)) run(SCALE_GAUGES);
    else if (family !== 'time' && !holdsOnlyKnownValues(column, past)) {
      sheet.skip('new_values', name, 'the column has one value a partition, which may be meant to change');
    }
    return;
  }
  if (isYoungCounter(column, pastFor('scale'))) {
    sheet.skip('scale', name, 'the column counts up, and its usual step is not yet known');
    run([ID_GAPS]);
  } else if (family === 'number') {
    run([...SCALE_GAUGES, NUMERIC_SHIFT, ROUNDING, ID_GAPS]);
  }
  if (family === 'text' && !isLengthOfMix(column, pastFor('text_length'))) run([MEAN_LENGTH]);
  run([DISTINCT_COUNT, DOMINANT_VALUE, SINGLE_VALUE, NEW_VALUES, VALUE_MIX]);
  judgeAbsentValues(bench, column, pastFor('absent_values'));
}

/** An id that starts near zero grows many times over at first. One that was multiplied would leave holes. */
function isYoungCounter({ number }: ColumnMetrics, past: ColumnMetrics[]): boolean {
  const last = past.at(-1)?.number;
  if (!number || !last || past.length >= ADAPTIVE_AFTER) return false;
  const isDense = [number, last].every(({ density = 0 }) => density > COUNTER_DENSITY);
  return isDense && quantileAt(number.quantiles, 0) > quantileAt(last.quantiles, 100);
}

/** True for a number that can't be a part of a date. */
function isMeasure({ number }: ColumnMetrics): boolean {
  if (!number) return false;
  return Boolean(number.fractional) || quantileAt(number.quantiles, 100) > LARGEST_CALENDAR_NUMBER;
}

/** In a category whose values are whole, the average length moves only with their mix and with newcomers. */
function isLengthOfMix(column: ColumnMetrics, past: ColumnMetrics[]): boolean {
  return holdsOnlyKnownValues(column, past) || keepsItsValues(column, past);
}

function noteIfUnread(
  { baseline, sheet }: Bench,
  { check, lacking }: ColumnGauge,
  column: ColumnMetrics,
): void {
  if (lacking === undefined || filled(column) === 0 || sheet.wasRead({ check, column: column.name })) return;
  if (baseline.subject.metrics.rows < FEWEST_VALUES) sheet.skip(check, null, 'too few rows');
  // A flag has no size, length or variety to lose.
  else if (column.distinct > 2 || filled(column) < FEWEST_VALUES) sheet.skip(check, column.name, lacking);
}

function checksOfValues(column: ColumnMetrics): CheckName[] {
  const family = familyOf(column);
  if (family === 'time') return ['time_range', 'epoch_rate'];
  const ofAll: CheckName[] = ['garbled_values', 'new_values', 'absent_values', 'dominant_value', 'value_mix'];
  if (family !== 'number') return ofAll;
  const ofKind = column.kind === 'integer' ? 'id_gaps' : 'rounding';
  return ['scale', 'numeric_shift', 'zero_rate', 'negative_rate', ofKind, ...ofAll];
}
