import type { Alarm } from './alarm.js';
import type { Baseline } from './baseline.js';
import type { Observation } from './evidence.js';
import { type Fault, sameTopic } from './lessons.js';
import { isFirstDay, placesOf } from './month-places.js';

/** Separate spells after which a reading that keeps coming back is a second normal mode. */
const SPELLS_FOR_A_MODE = 4;
/** And the least share of the history that they must make up. */
const SHARE_FOR_A_MODE = 0.1;

/** Earlier periods like the subject's, and how many of them it takes to show a habit. */
interface LikePeriods {
  earlier: Observation[];
  fewest: number;
}

/** Failed partitions teach nothing, so without this a weekend that failed once would fail for ever. */
export function isSecondMode(baseline: Baseline, alarm: Alarm): boolean {
  const { history } = baseline;
  const alikeIn = ({ lessons }: Observation): Fault | undefined =>
    lessons.faults?.find((fault) => isAlike(fault, alarm));
  const alike = history.filter(alikeIn);
  if (alike.some(({ ruling }) => ruling === 'incident')) return false;
  const faults = alike.filter(({ ruling }) => ruling === undefined).flatMap((other) => alikeIn(other) ?? []);
  const [first] = faults;
  if (first === undefined || faults.some(({ confirmed }) => confirmed)) return false;

  const runSince = baseline.openFaults().find((fault) => sameTopic(fault, alarm))?.since ?? Infinity;
  const wasSo = (other: Observation): boolean =>
    other.ruling === undefined && other.period.start < runSince && alikeIn(other) !== undefined;
  const isAlwaysSo = [...inTheWeek(baseline, alarm), ...inTheMonth(baseline, alarm)].some(
    ({ earlier, fewest }) => earlier.length >= fewest && earlier.every(wasSo),
  );
  const spells = new Set(faults.map(({ since }) => since)).size;
  const isFrequent = spells >= SPELLS_FOR_A_MODE && faults.length >= SHARE_FOR_A_MODE * history.length;
  return isAlwaysSo || (isFrequent && (!alarm.plain || first.early === true));
}

function isAlike(fault: Fault, alarm: Alarm): boolean {
  if (fault.unread || !sameTopic(fault, alarm) || fault.part !== alarm.part) return false;
  const [smaller = 0, larger = 0] = [fault.value, alarm.value].map(Math.abs).sort((a, b) => a - b);
  return fault.value > fault.usual === alarm.value > alarm.usual && larger <= 2 * smaller;
}

function inTheWeek({ subject, history }: Baseline, { check }: Alarm): LikePeriods[] {
  const { grain, weekday, hour } = subject.period;
  if (grain === 'month') return [];
  const sameHour = history.filter(({ period }) => period.hour === hour);
  const sameWeekday = sameHour.filter(({ period }) => period.weekday === weekday);
  const groups = grain === 'hour' ? [sameHour, sameWeekday] : [sameWeekday];
  return groups.map((earlier) => ({ earlier, fewest: check === 'row_count' ? 1 : 2 }));
}

// A monthly job may well break the same way each month, so plain breakage is no habit here.
function inTheMonth({ subject, history }: Baseline, alarm: Alarm): LikePeriods[] {
  const isTotalStartingAgain =
    alarm.check === 'scale' && alarm.value < alarm.usual && isFirstDay(subject.period);
  if (alarm.plain && !isTotalStartingAgain) return [];
  return placesOf(subject.period, history).map(({ earlier, isTurn }) => ({
    earlier,
    fewest: isTurn ? 1 : 2,
  }));
}
