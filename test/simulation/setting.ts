import { PIECE_BYTES } from './samples.js';

/** lakegate is deployed at START. The day ends two hours later, and its partitions are due two after that. */
export const START = Date.parse('2026-03-20T22:00:00Z');

/** It stays sound, so that every other day has a schema to be held against. */
export const FIRST_DAY = '2026-03-15';
/** It is too old to be listed again, so its events must come. */
export const OLD_DAY = '2026-03-16';
/** Nothing ever lands on these, and they were due before lakegate watched. */
const GAP_DAYS = ['2026-03-17', '2026-03-18'];
export const YESTERDAY = '2026-03-19';
export const TODAY = '2026-03-20';
export const TODAY_IS_DUE = Date.parse('2026-03-21T02:00:00Z');

export const CALENDAR = [FIRST_DAY, OLD_DAY, ...GAP_DAYS, YESTERDAY, TODAY];

export interface Place {
  dataset: string;
  series: string;
  day: string;
  partition: string;
  folder: string;
}

export function placeOf(dataset: string, day: string, series = ''): Place {
  const partition = `${series}dt=${day}`;
  return { dataset, series, day, partition, folder: `s3://lake/${dataset}/${partition}` };
}

export function configOf({
  hasReport = false,
  hasRegions = false,
  stormAfter = 10,
  waitsForQuiet = '10m',
} = {}) {
  const orders = {
    location: 's3://lake/orders',
    partition: `${hasRegions ? 'region={region}/' : ''}dt={yyyy}-{MM}-{dd}`,
  };
  return {
    // Only the schema decides between pass and fail, so that the oracle needs no statistics.
    defaults: {
      ready: { quiet: waitsForQuiet },
      freshness: { within: '2h', until: TODAY },
      volume: { tolerance: '10000%' },
      checks: [
        { column: 'id', severity: 'off' },
        { check: 'rewrite', severity: 'off' },
      ],
    },
    datasets: {
      orders,
      ...(hasReport && { report: { location: 's3://lake/report', upstream: ['orders'] } }),
    },
    oncall: { stormAfter },
    scan: { pieceMegabytes: PIECE_BYTES / 2 ** 20 },
  };
}
