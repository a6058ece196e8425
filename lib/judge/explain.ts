import { listed, named } from '../words.js';
import type { Alarm } from './alarm.js';
import { factorBetween } from './band.js';
import type { CheckName } from './check-names.js';
import { compact } from './column-metrics.js';
import { bySeverity, type Finding } from './finding.js';
import type { Metrics } from './metrics.js';

/** Checks in the order in which one explains another: each can cause those after it. */
const CAUSES: CheckName[] = [
  'invalid_json',
  'ragged_rows',
  'invalid_text',
  'empty_rows',
  'invalid_values',
  'repeated_rows',
  'duplicate_rows',
  'epoch_rate',
  'nan_rate',
  'null_rate',
  'segment_nulls',
  'empty_rate',
  'zero_rate',
  'negative_rate',
  'scale',
  'rounding',
  'text_shape',
  'garbled_values',
  'new_values',
  'segment_rows',
  'absent_values',
  'row_count',
  'id_gaps',
  'time_range',
  'duplicate_keys',
  'distinct_count',
  'dominant_value',
  'text_length',
  'numeric_shift',
  'value_mix',
];
/** Checks that are told beside a column's first finding. Its other findings are only symptoms. */
const INDEPENDENT: CheckName[] = ['null_rate', 'segment_nulls', 'segment_rows'];
const NEWCOMERS: CheckName[] = ['text_shape', 'garbled_values', 'new_values'];
/** Of a column's segments, this many are told one by one. */
const MOST_SEGMENTS = 5;

/** Turns alarms into findings: the cause first, what it explains after it, and mere symptoms left out. */
export function explain(alarms: Alarm[], metrics: Metrics): Finding[] {
  const isText = (alarm: Alarm): number =>
    Number(metrics.columns.some(({ name, text }) => name === alarm.column && text));
  const ordered = alarms.toSorted(
    (a, b) =>
      bySeverity(a, b) ||
      Number(b.plain) - Number(a.plain) ||
      CAUSES.indexOf(a.check) - CAUSES.indexOf(b.check) ||
      // Rows are lost by a label, such as a region, sooner than by a number that goes with it.
      (a.check === 'absent_values' ? isText(b) - isText(a) : 0) ||
      (a.column === b.column && a.check === 'scale' ? 0 : b.excess - a.excess || 0),
  );
  const told: Alarm[] = [];
  for (const alarm of ordered) if (!isSymptom(alarm, told)) told.push(alarm);
  return told.map((alarm) => findingOf(alarm, alarm.message + connection(alarm, told)));
}

/** A line that can't be parsed is a row of nulls, and so a copy of every other such line. */
function comesOfInvalidJson({ check, value, usual }: Alarm, told: Alarm[]): boolean {
  if (check !== 'null_rate' && check !== 'duplicate_rows') return false;
  return (
    value > usual &&
    told.some((cause) => cause.check === 'invalid_json' && value - usual <= 1.25 * cause.value)
  );
}

function isSymptom(alarm: Alarm, told: Alarm[]): boolean {
  if (comesOfInvalidJson(alarm, told)) return true;
  const sameColumn = told.filter(({ column }) => column === alarm.column);
  const sameCheck = sameColumn.filter(({ check }) => check === alarm.check);
  if (alarm.check.startsWith('segment_')) return sameCheck.length >= MOST_SEGMENTS;
  if (alarm.column === null || INDEPENDENT.includes(alarm.check)) return sameCheck.length > 0;
  if (told.some(({ check, part }) => check === 'repeated_rows' && part === 'whole')) return true;
  // "Absent" beside "new" tells of a replaced value, so both are kept.
  if (alarm.check === 'absent_values') return sameColumn.some(({ check }) => !NEWCOMERS.includes(check));
  return sameColumn.some(({ check }) => check !== 'null_rate' && check !== 'segment_nulls');
}

function connection(alarm: Alarm, told: Alarm[]): string {
  const volume = told.find(({ check }) => check === 'row_count');
  const ratio = volume ? volume.value / volume.usual : 1;
  const isAbsence = alarm.value === 0 && (alarm.check === 'absent_values' || alarm.check === 'segment_rows');
  if (isAbsence && ratio < 1 && factorBetween(ratio, 1 - alarm.usual) < 1.25)
    return ', which explains the drop in rows';
  if (
    alarm.check === 'duplicate_rows' &&
    ratio > 1 &&
    factorBetween(ratio * (1 - alarm.value), 1 - alarm.usual) < 1.25
  ) {
    return alarm.part === 'copies' ? ' That explains the rise in rows' : ', which explains the rise in rows';
  }
  if (alarm.check !== 'scale') return '';
  const partners = told.filter(
    (other) =>
      other.check === 'scale' &&
      other.column !== alarm.column &&
      other.part === alarm.part &&
      factorBetween(other.value, alarm.usual) < 1.5 &&
      factorBetween(other.usual, alarm.value) < 1.5,
  );
  return partners.length > 0
    ? ` (swapped with ${listed(partners.map(({ column }) => named(column ?? '')))}?)`
    : '';
}

function findingOf({ signal, check, column, severity, value, low, high }: Alarm, message: string): Finding {
  const isCount = check === 'row_count';
  const rounded = (limit: number | null, toWhole: (value: number) => number): number | null => {
    if (limit === null) return null;
    return isCount ? toWhole(limit) : compact(limit);
  };
  const expected = { low: rounded(low, Math.ceil), high: rounded(high, Math.floor) };
  return { signal, check, column, severity, observed: isCount ? value : compact(value), expected, message };
}
