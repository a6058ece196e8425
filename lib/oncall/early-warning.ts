import { median, medianAbsoluteDeviation } from 'simple-statistics';
import type { Dataset } from '../config/config.js';
import type { Finding } from '../judge/finding.js';
import { anchorOf } from '../partition/calendar.js';
import { DAY, MINUTE, NOMINAL_LENGTH } from '../partition/period.js';
import { spanText } from '../partition/time-text.js';
import { counted } from '../words.js';
import { type Deadline, delaysOf, type Landing, usualDelayLimit } from './freshness.js';

const TREND_POINTS = { least: 7, most: 14 };
/** The share of all pairs of landings in which the later one must be the slower. */
const STEADY_RISE = 0.85;
const RUNS_TO_LEARN = 7;

/** Signs, in a partition that is on time, that the next ones may not be. */
export function earlyWarnings(
  dataset: Dataset,
  landing: Landing & { landedAt: number },
  deadline: Deadline,
  earlier: Landing[],
): Finding[] {
  const anchor = anchorOf(dataset, landing.period);
  const finding =
    trendFinding(dataset, [...earlier, landing], deadline.at - anchor) ??
    slowLandingFinding(landing.landedAt - anchor, usualDelayLimit(dataset, earlier));
  return finding ? [finding] : [];
}

// A Theil–Sen line: one freak landing neither makes a trend nor hides one.
function trendFinding(dataset: Dataset, landings: Landing[], allowed: number): Finding | undefined {
  const points = delaysOf(dataset, landings).slice(-TREND_POINTS.most);
  const newest = points.at(-1);
  if (!newest || points.length < TREND_POINTS.least) return undefined;
  for (const stretch of [points, points.slice(-TREND_POINTS.least)]) {
    const slopes = stretch.flatMap((first, index) =>
      stretch
        .slice(index + 1)
        .map((second) => (second.delay - first.delay) / (second.period.start - first.period.start)),
    );
    const isShort = stretch.length < TREND_POINTS.most;
    const risingShare = slopes.filter((slope) => slope > 0).length / slopes.length;
    if (risingShare < (isShort ? 0.95 : STEADY_RISE)) continue;

    const slope = median(slopes);
    const level = median(
      stretch.map(({ period, delay }) => delay + slope * (newest.period.start - period.start)),
    );
    const timeLeft = Math.max(allowed - level, 0) / slope;
    const { grain } = newest.period;
    // Fourteen hours of landings say little about a week, so the line is not drawn far past its data.
    const horizon = Math.min(7 * DAY, 2 * stretch.length * NOMINAL_LENGTH[grain]);
    if (timeLeft > Math.max(horizon, NOMINAL_LENGTH[grain])) continue;
    return {
      signal: 'freshness',
      check: 'late_trend',
      column: null,
      severity: 'warn',
      observed: Math.round(newest.delay / 1000),
      expected: { low: null, high: Math.round(allowed / 1000) },
      message:
        `lands ${spanText(slope * NOMINAL_LENGTH[grain])} later each ${grain}, and at that rate misses its ` +
        `deadline in about ${counted(Math.max(Math.ceil(timeLeft / NOMINAL_LENGTH[grain]), 1), grain)}`,
    };
  }
  return undefined;
}

function slowLandingFinding(delay: number, usualLimit: number | undefined): Finding | undefined {
  if (usualLimit === undefined || delay <= usualLimit) return undefined;
  return {
    signal: 'freshness',
    check: 'late_trend',
    column: null,
    severity: 'info',
    observed: Math.round(delay / 1000),
    expected: { low: null, high: Math.round(usualLimit / 1000) },
    message: `on time, but it took ${spanText(delay)} to land, where ${spanText(usualLimit)} is usually ample`,
  };
}

export function runTimeFindings(runMs: number | undefined, earlier: Landing[]): Finding[] {
  const runs = earlier.flatMap((landing) => landing.runMs ?? []);
  if (runMs === undefined || runs.length < RUNS_TO_LEARN) return [];
  const usual = median(runs);
  const limit = usual + Math.max(usual, 8 * medianAbsoluteDeviation(runs), 5 * MINUTE);
  if (runMs <= limit) return [];
  return [
    {
      signal: 'freshness',
      check: 'run_time',
      column: null,
      severity: 'warn',
      observed: Math.round(runMs / 1000),
      expected: { low: null, high: Math.round(limit / 1000) },
      message: `its job ran for ${spanText(runMs)}, against the usual ${spanText(usual)}`,
    },
  ];
}
