import { median } from 'simple-statistics';
import type { Baseline } from './baseline.js';
import type { Observation } from './evidence.js';
import { placesOf } from './month-places.js';

/** A period counts as a peak from this many times its neighbours, and may vary by as much. */
export const PEAK = 1.4;
const NEIGHBOURS = 4;

/** How many times the usual rows each earlier peak at the subject's place in the calendar had. */
export function peaksBefore({ subject, history }: Baseline): number[] {
  const sameHour = history.filter(({ period }) => period.hour === subject.period.hour);
  const peaksByPlace = placesOf(subject.period, history).map(({ isTurn, earlier }) => {
    const heights = earlier.filter(mayBePeak).map((observation) => heightOf(observation, sameHour));
    if (isTurn) return heights.filter((height) => height >= Math.sqrt(PEAK));
    // Any other date has to have been a clear peak every time.
    return heights.every((height) => height >= PEAK) ? heights : [];
  });
  return peaksByPlace.reduce((most, peaks) => (peaks.length > most.length ? peaks : most));
}

function mayBePeak({ lessons, ruling }: Observation): boolean {
  if (ruling === 'incident' || ruling === 'one-off') return false;
  return !lessons.faults?.some(({ check }) => check === 'duplicate_rows' || check === 'repeated_rows');
}

function heightOf(observation: Observation, series: Observation[]): number {
  const index = series.indexOf(observation);
  const neighbours = series.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1);
  const forecast = observation.lessons.faults?.find(({ check }) => check === 'row_count')?.usual;
  const usual = forecast || median(neighbours.map(({ metrics }) => metrics.rows));
  return usual > 0 ? observation.metrics.rows / usual : 0;
}
