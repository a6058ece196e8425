import { median } from 'simple-statistics';
import type { Alarm } from './alarm.js';
import { PERIODS_TO_ADOPT } from './baseline.js';
import type { Bench } from './bench.js';
import { compact } from './column-metrics.js';
import type { Severity } from './finding.js';
import { type Fault, type Restart, sameTopic } from './lessons.js';
import { isSecondMode } from './recurrence.js';
import { undoesShift } from './volume.js';

export interface Settled {
  alarms: Alarm[];
  faults: Fault[];
  restarts: Restart[];
}

/** Decides which failures stand, given how often and how long they have been seen. */
export function settle(bench: Bench): Settled {
  const { baseline, sheet } = bench;
  const handedOn = baseline
    .openFaults()
    .filter(
      (fault) =>
        !sheet.wasRead(fault) ||
        (baseline.subject.holiday && !sheet.alarms.some((alarm) => alarm.plain && sameTopic(alarm, fault))),
    );
  const settled: Settled = {
    alarms: [],
    faults: handedOn.map((fault) => ({ ...fault, unread: true })),
    restarts: [],
  };
  const failures = sheet.alarms.filter(
    ({ severity, plain }) => severity === 'fail' && (plain || !baseline.subject.holiday),
  );
  const habits = failures.filter((alarm) => alarm.plain && isHabit(bench, alarm));
  const breakage = failures.filter((alarm) => alarm.plain && !habits.includes(alarm));
  for (const alarm of sheet.alarms) {
    if (failures.includes(alarm)) settleFailure(bench, alarm, { habits, breakage }, settled);
    else if (baseline.subject.holiday && !alarm.plain)
      settled.alarms.push(noted(alarm, 'info', ', on a holiday'));
    else settled.alarms.push(alarm);
  }
  return settled;
}

/** The partition's plain failures: those that turn out to be its second mode, and those that stand. */
interface Causes {
  habits: Alarm[];
  breakage: Alarm[];
}

function settleFailure(bench: Bench, alarm: Alarm, { habits, breakage }: Causes, settled: Settled): void {
  const { baseline } = bench;
  const { start } = baseline.subject.period;
  const { check, column } = alarm;
  // What follows from plain breakage must not become normal, or the repair would fail.
  const hasPlainCause =
    !alarm.plain && breakage.some((cause) => cause.column === column || cause.signal === 'volume');
  const fault = faultOf(bench, alarm, alarm.plain || hasPlainCause);
  const mayPass = !fault.confirmed && !hasPlainCause;
  const undone = check === 'row_count' && mayPass ? undoesShift(baseline) : undefined;
  const comesOfHabit = column !== null && habits.some((habit) => habit.column === column);
  const recurs = alarm.plain ? habits.includes(alarm) : comesOfHabit || isHabit(bench, alarm);

  if (undone) {
    settled.restarts.push({ check, column, from: start, factor: compact(1 / (undone.factor ?? 1)) });
    settled.alarms.push(noted(alarm, 'info', ': back at its earlier level'));
  } else if (mayPass && recurs) {
    settled.alarms.push(noted(alarm, 'warn', '. This keeps recurring, and is now taken as normal'));
  } else if (mayPass && !alarm.plain && fault.run >= PERIODS_TO_ADOPT) {
    const level = check === 'row_count' ? { factor: shiftOf(bench, fault) } : {};
    settled.restarts.push({ check, column, from: fault.since, heldUntil: start, ...level });
    settled.alarms.push(
      noted(alarm, 'warn', `. This has held for ${fault.run} periods, and is now taken as normal`),
    );
  } else {
    settled.faults.push(fault);
    settled.alarms.push(alarm);
  }
}

function noted(alarm: Alarm, severity: Severity, note: string): Alarm {
  // A guess at the cause ends in a question mark, and no longer holds.
  return { ...alarm, severity, message: alarm.message.replace(/: [^:]*\?$/, '') + note };
}

function isHabit({ baseline }: Bench, alarm: Alarm): boolean {
  const isFixedByUser = alarm.check === 'row_count' && baseline.settings.volumeTolerance !== undefined;
  return !isFixedByUser && isSecondMode(baseline, alarm);
}

function faultOf(bench: Bench, alarm: Alarm, plain: boolean): Fault {
  const { check, column, part, value, usual, low, high, culprits } = alarm;
  const before = runContinuedBy(bench, alarm, plain);
  return {
    check,
    column,
    part,
    value: compact(value),
    usual: compact(usual),
    low: low === null ? null : compact(low),
    high: high === null ? null : compact(high),
    run: (before?.run ?? 0) + 1,
    since: before?.since ?? bench.baseline.subject.period.start,
    ...(plain && { plain }),
    ...(before?.confirmed && { confirmed: true }),
    ...(alarm.early && { early: true }),
    ...(culprits && { culprits }),
  };
}

// One shift in a column may trip now this check and now that, so they count their periods together.
function runContinuedBy(bench: Bench, alarm: Alarm, plain: boolean): Fault | undefined {
  const { column, value, usual } = alarm;
  const own = bench.openFaults(alarm).filter((open) => open.value > open.usual === value > usual);
  const shifts = plain || column === null ? [] : bench.openShifts(column);
  const others = shifts.filter(({ check }) => check !== alarm.check);
  return [...own.slice(0, 1), ...others].sort((a, b) => b.run - a.run)[0];
}

function shiftOf({ baseline }: Bench, fault: Fault): number {
  const run = baseline.history
    .filter(({ period }) => period.start >= fault.since)
    .flatMap(
      ({ lessons }) => lessons.faults?.filter((other) => sameTopic(other, fault) && !other.unread) ?? [],
    );
  return compact(median([...run, fault].map(({ value, usual }) => value / Math.max(1, usual))));
}
