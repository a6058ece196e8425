import { median } from 'simple-statistics';
import type { Alarm } from './alarm.js';
import { PERIODS_TO_ADOPT } from './baseline.js';
import type { Bench } from './bench.js';
import { compact } from './column-metrics.js';
import type { Observation } from './evidence.js';
import { type Fault, type Restart, sameTopic } from './lessons.js';
import { undoesShift } from './volume.js';

/** Separate spells after which a reading that keeps coming back is a second normal mode. */
const SPELLS_FOR_A_MODE = 4;
/** And the least share of the history that they must make up. */
const SHARE_FOR_A_MODE = 0.1;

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
  for (const alarm of sheet.alarms) {
    if (baseline.subject.holiday && !alarm.plain) {
      settled.alarms.push({ ...alarm, severity: 'info', message: `${alarm.message}, on a holiday` });
    } else if (alarm.severity === 'fail') settleFailure(bench, alarm, settled);
    else settled.alarms.push(alarm);
  }
  return settled;
}

function settleFailure(bench: Bench, alarm: Alarm, settled: Settled): void {
  const { baseline } = bench;
  const { start } = baseline.subject.period;
  const { check, column } = alarm;
  const fault = faultOf(bench, alarm);
  const isFixedByUser = check === 'row_count' && baseline.settings.volumeTolerance !== undefined;
  const mayPass = !fault.confirmed && !hasPlainCause(bench, alarm);
  const undone = check === 'row_count' && mayPass ? undoesShift(baseline) : undefined;

  if (undone) {
    settled.restarts.push({ check, column, from: start, factor: compact(1 / (undone.factor ?? 1)) });
    settled.alarms.push({
      ...alarm,
      severity: 'info',
      message: `${alarm.message}: back at its earlier level`,
    });
  } else if (mayPass && !isFixedByUser && isSecondMode(bench, alarm)) {
    settled.alarms.push({
      ...alarm,
      severity: 'warn',
      message: `${alarm.message}. This keeps recurring, and is now taken as normal`,
    });
  } else if (mayPass && !alarm.plain && fault.run >= PERIODS_TO_ADOPT) {
    const level = check === 'row_count' ? { factor: shiftOf(bench, fault) } : {};
    settled.restarts.push({ check, column, from: fault.since, heldUntil: start, ...level });
    const message = `${alarm.message}. This has held for ${fault.run} periods, and is now taken as normal`;
    settled.alarms.push({ ...alarm, severity: 'warn', message });
  } else {
    settled.faults.push(fault);
    settled.alarms.push(alarm);
  }
}

function faultOf(bench: Bench, alarm: Alarm): Fault {
  const { check, column, part, value, usual, low, high, culprits } = alarm;
  const before = bench.openFaults(alarm).find((open) => open.value > open.usual === value > usual);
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
    ...(before?.confirmed && { confirmed: true }),
    ...(alarm.early && { early: true }),
    ...(culprits && { culprits }),
  };
}

// What follows from plain breakage must not become normal, or the repair would fail.
function hasPlainCause({ sheet }: Bench, alarm: Alarm): boolean {
  if (alarm.plain) return false;
  return sheet.alarms.some(
    (other) =>
      other.plain &&
      other.severity === 'fail' &&
      (other.column === alarm.column || other.signal === 'volume'),
  );
}

function shiftOf({ baseline }: Bench, fault: Fault): number {
  const run = baseline.history
    .filter(({ period }) => period.start >= fault.since)
    .flatMap(
      ({ lessons }) => lessons.faults?.filter((other) => sameTopic(other, fault) && !other.unread) ?? [],
    );
  return compact(median([...run, fault].map(({ value, usual }) => value / Math.max(1, usual))));
}

function isAlike(fault: Fault, alarm: Alarm): boolean {
  if (fault.unread || !sameTopic(fault, alarm) || fault.part !== alarm.part) return false;
  const [smaller = 0, larger = 0] = [fault.value, alarm.value].map(Math.abs).sort((a, b) => a - b);
  return fault.value > fault.usual === alarm.value > alarm.usual && larger <= 2 * smaller;
}

// Failed partitions teach nothing, so without this a weekend that failed once would fail for ever.
function isSecondMode({ baseline }: Bench, alarm: Alarm): boolean {
  const { history, subject } = baseline;
  const alikeIn = ({ lessons }: Observation): Fault | undefined =>
    lessons.faults?.find((fault) => isAlike(fault, alarm));
  const alike = history.filter(alikeIn);
  if (alike.some(({ ruling }) => ruling === 'incident')) return false;
  const faults = alike.filter(({ ruling }) => ruling === undefined).flatMap((other) => alikeIn(other) ?? []);
  const [first] = faults;
  if (first === undefined || faults.some(({ confirmed }) => confirmed)) return false;

  const { grain, weekday, hour } = subject.period;
  const likePeriods = history.filter(({ period }) =>
    grain === 'hour' ? period.hour === hour : period.weekday === weekday,
  );
  const runSince = baseline.openFaults().find((fault) => sameTopic(fault, alarm))?.since ?? Infinity;
  const isAlwaysSo =
    grain !== 'month' &&
    likePeriods.length >= (alarm.check === 'row_count' ? 1 : 2) &&
    likePeriods.every(
      (other) => other.ruling === undefined && other.period.start < runSince && alikeIn(other),
    );
  const spells = new Set(faults.map(({ since }) => since)).size;
  const isFrequent = spells >= SPELLS_FOR_A_MODE && faults.length >= SHARE_FOR_A_MODE * history.length;
  return isAlwaysSo || (isFrequent && (!alarm.plain || first.early === true));
}
