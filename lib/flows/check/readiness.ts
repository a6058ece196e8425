import { earliestComplete } from '../../partition/calendar.js';
import { DAY } from '../../partition/period.js';
import { localTime, spanText } from '../../partition/time-text.js';
import type { Subject } from './subject.js';

/** What events have said of a partition since it was last judged. */
export interface Activity {
  firstEventAt?: number;
  lastEventAt?: number;
}

export interface Wait {
  until: number;
  reason: string;
}

/** Why a changed partition can't be judged yet, if it can't. Without `activity`, quiet is not awaited. */
export function waitFor(subject: Subject, activity: Activity | undefined, now: number): Wait | undefined {
  const { dataset, partition, listing } = subject;
  if (hasFreshMarker(subject)) return undefined;

  const complete = earliestComplete(dataset, partition.period);
  if (now < complete && listing.fingerprint !== null) {
    return { until: complete, reason: `its period runs until ${localTime(complete, dataset.timezone)}` };
  }
  if (!activity) return undefined;

  const lastWrite = listing.writeTimes.reduce(
    (latest, time) => (time <= now ? Math.max(latest, time) : latest),
    activity.lastEventAt ?? -Infinity,
  );
  const until = Math.min(
    lastWrite + dataset.ready.quiet,
    patienceEnds(activity, complete, dataset.ready.quiet),
  );
  if (now >= until) return undefined;
  return {
    until,
    reason: `it is still being written, and is judged after ${spanText(dataset.ready.quiet)} of quiet`,
  };
}

/** A partition that never falls quiet must not go unchecked for ever. */
export function patienceEnds(activity: Activity, complete: number, quiet: number): number {
  return Math.max(activity.firstEventAt ?? Infinity, complete) + Math.max(DAY / 2, 6 * quiet);
}

// A marker vouches only for files older than itself, and only once: a later rewrite may leave it in place.
function hasFreshMarker({ listing, previous }: Subject): boolean {
  if (listing.markerAt === undefined || listing.markerAt < listing.landedAt) return false;
  return listing.markerAt !== previous?.markerAt;
}
