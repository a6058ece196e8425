import { messageOf } from '../../errors.js';
import { MAX_TRIES } from '../task.js';

/** The tries at one piece of work that have failed since it last went well. */
export interface FailedTries {
  /** When the first of them was counted. */
  since: number;
  /** Tries in a row that began and never ended. */
  deaths: number;
  /** Tries that threw. */
  throws: number;
}

/** Makes a check record an error, in place of scanning. */
export interface GiveUp {
  cause: string;
  /** Present when the tries ended their workers: since when they have. */
  dyingSince?: number;
}

export function noFailedTries(now: number): FailedTries {
  return { since: now, deaths: 0, throws: 0 };
}

/** To be stored before a try, because poison leaves no chance to count after it. */
export function withDeath(failed: FailedTries): FailedTries {
  return { ...failed, deaths: failed.deaths + 1 };
}

/** A worker that lived to throw shows that the work is no poison. */
export function withThrow(failed: FailedTries): FailedTries {
  return { ...failed, deaths: 0, throws: failed.throws + 1 };
}

/**
 * Tries a check, or gives it up. Work that ends its workers can't be tried once more. Work that
 * throws always is, so that an outage which is over leaves no error behind.
 */
export async function tryOrGiveUp<Result>(
  failed: FailedTries,
  check: (giveUp?: GiveUp) => Promise<Result>,
): Promise<Result> {
  const lead = `its check failed ${MAX_TRIES} times`;
  if (failed.deaths >= MAX_TRIES) {
    return check({ cause: `${lead}: it ran out of memory or time`, dyingSince: failed.since });
  }
  try {
    return await check();
  } catch (error) {
    if (failed.throws + 1 < MAX_TRIES) throw error;
    return check({ cause: `${lead}: ${messageOf(error)}` });
  }
}
