import type { Period } from '../partition/period.js';
import type { Observation } from './evidence.js';

const FRIDAY = 5;

/** The earlier partitions at one place in the larger calendar, such as each month's last day. */
export interface Place {
  /** True for a place where a change is to be expected, and false for any other day of the month. */
  isTurn: boolean;
  earlier: Observation[];
}

/** A period may be at several places: the 31st can be a month's last day and its last working day. */
export function placesOf(period: Period, history: Observation[]): Place[] {
  const sameHour = history.filter((other) => other.period.hour === period.hour);
  if (period.grain === 'month') {
    const isSameMonth = (other: Observation): boolean => monthOf(other.period) === monthOf(period);
    return [{ isTurn: true, earlier: sameHour.filter(isSameMonth) }];
  }
  const turns = TURNS.filter((isAt) => isAt(period)).map((isAt) => ({
    isTurn: true,
    earlier: sameHour.filter((other) => isAt(other.period)),
  }));
  const sameDate = sameHour.filter((other) => dayOf(other.period) === dayOf(period));
  return [...turns, { isTurn: false, earlier: sameDate }];
}

export function isFirstDay(period: Period): boolean {
  return period.grain !== 'month' && dayOf(period) === 1;
}

function isFirstWorkingDay(period: Period): boolean {
  return period.weekday <= FRIDAY && dayOf(period) <= (period.weekday === 1 ? 3 : 1);
}

function isLastDay(period: Period): boolean {
  return daysLeft(period) === 0;
}

function isLastWorkingDay(period: Period): boolean {
  return period.weekday <= FRIDAY && daysLeft(period) <= (period.weekday === FRIDAY ? 2 : 0);
}

const TURNS = [isFirstDay, isFirstWorkingDay, isLastDay, isLastWorkingDay];

function dayOf({ date }: Period): number {
  return Number(date.slice(8));
}

function monthOf({ date }: Period): number {
  return Number(date.slice(5, 7));
}

function daysLeft(period: Period): number {
  const year = Number(period.date.slice(0, 4));
  return new Date(Date.UTC(year, monthOf(period), 0)).getUTCDate() - dayOf(period);
}
