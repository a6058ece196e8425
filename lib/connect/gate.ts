import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../errors.js';
import { askGate } from '../flows/gate/gate.js';
import { askOfWholeTable } from '../flows/gate/whole-table.js';
import { partitionNamed } from '../flows/partition-name.js';
import type { Verdict } from '../oncall/verdict.js';
import { Session } from './session.js';

export interface GateOptions {
  dataset: string;
  /** Such as `dt=2026-04-05`. For a table that is overwritten whole: nothing, or the day that its files must be from. */
  partition?: string;
  /** The deployed stack's name. */
  stack?: string;
  /** A folder of embedded state, in place of a stack. Default: `.lakegate`. */
  state?: string;
  /** A `lakegate.yaml`. Default: the configuration that the stack or the state holds. */
  config?: string;
  /** How long to wait while the answer is `pending`, `stale` or `missing`. Default: not at all. */
  waitMs?: number;
  /** The time to answer for. Default: the present. */
  now?: Date;
}

const POLL_MS = { embedded: 500, deployed: 10_000 };

/** May a job read this partition's present files? Yes only if the status is `pass` or `warn`. */
export async function gate(options: GateOptions): Promise<Verdict> {
  if (Number.isNaN(Number(options.waitMs ?? 0))) throw new UsageError('waitMs is not a number');
  if (Number.isNaN(options.now?.getTime())) throw new UsageError('now is not a valid date');
  const givesUpAt = performance.now() + (options.waitMs ?? 0);
  while (true) {
    const verdict = await askOnce(options);
    const timeLeft = givesUpAt - performance.now();
    if (timeLeft <= 0 || !mayYetPass(verdict)) return verdict;
    await sleep(Math.min(timeLeft, options.stack ? POLL_MS.deployed : POLL_MS.embedded));
  }
}

/** Late data may still come, here or upstream. A failure needs a person, so waiting for it is of no use. */
function mayYetPass({ status, blockedBy, findings }: Verdict): boolean {
  if (status !== 'fail') return ['pending', 'stale', 'missing'].includes(status);
  const failsItself = findings.some(({ severity, check }) => severity === 'fail' && check !== 'upstream');
  return !failsItself && (blockedBy ?? []).every((blocker) => blocker.status === 'missing');
}

async function askOnce(options: GateOptions): Promise<Verdict> {
  const session = await Session.open({ ...options, now: options.now?.getTime() }, 'read');
  try {
    const { context } = session;
    const dataset = session.dataset(options.dataset);
    if (dataset.template.isWholeTable) return await askOfWholeTable(context, dataset, options.partition);
    return await askGate(context, dataset, await partitionNamed(context, dataset, options.partition));
  } finally {
    await session.close();
  }
}
