import pMap from 'p-map';
import type { Dataset } from '../../config/config.js';
import { AccessRefused, ObjectChanged, UsageError } from '../../errors.js';
import { LIST_LIMIT } from '../../oncall/event.js';
import { findingLines } from '../../oncall/incident-events.js';
import { countStatus } from '../../oncall/status-counts.js';
import { isTrouble } from '../../oncall/verdict.js';
import type { Partition } from '../../partition/template.js';
import { checkPartition, type Outcome } from '../check/check.js';
import { listPartition } from '../check/listing.js';
import { unscannedPieces } from '../check/profile-partition.js';
import { dispatchPieces, forgetFailures } from '../check/profile-task.js';
import type { Context, Key } from '../ports.js';
import { readRecord, type Stored, updateRecord } from '../records/store.js';
import { followUp, isDeployed, LEASE, RESERVE } from '../schedule/look.js';
import { MAX_TRIES, type ProfileTask } from '../task.js';
import { finishReplay } from './digest.js';
import { freshJob, type ReplayJob } from './job.js';
import { partitionsToReplay } from './plan.js';
import { readPlan, writePlan } from './stored-plan.js';

type OnProgress = (judged: number, total: number) => void;

/** Pieces are sent this many partitions at a time, between saves. */
const SEND_STEP = 50;

/** A replay between two saves. Only one worker at a time can save, so none counts a partition twice. */
class Pass {
  job: ReplayJob;

  constructor(
    readonly context: Context,
    readonly dataset: Dataset,
    private stored: Stored<ReplayJob>,
  ) {
    this.job = structuredClone(stored.value);
  }

  get work(): Omit<ProfileTask, 'pieces' | 'partition'> {
    return {
      kind: 'backfill-profile',
      dataset: this.dataset.name,
      wake: { pk: this.stored.pk, sk: this.stored.sk },
    };
  }

  /** False when another worker has moved the job on. A finished piece changes only the due time. */
  async save(dueAt: number | undefined, isHandingBack = false): Promise<boolean> {
    const saved = JSON.stringify(this.stored.value);
    let isMine = false;
    const written = await updateRecord<ReplayJob>(this.context, this.stored, (current) => {
      isMine = JSON.stringify(current?.value) === saved;
      const wasWoken = isHandingBack && current?.version !== this.stored.version;
      return isMine
        ? { value: structuredClone(this.job), dueAt: wasWoken ? this.context.clock.now() : dueAt }
        : undefined;
    });
    if (written && isMine) this.stored = written;
    return isMine;
  }

  keepLease(): Promise<boolean> {
    return this.save(this.context.clock.now() + LEASE);
  }
}

/** Takes a replay as far as the time and the finished pieces allow. The sweep brings it back. */
export async function continueReplay(
  context: Context,
  dataset: Dataset,
  key: Key,
  onProgress?: OnProgress,
): Promise<void> {
  const stored = await readRecord<ReplayJob>(context, key);
  if (!stored || stored.value.done) return;
  const pass = new Pass(context, dataset, stored);
  const { job } = pass;
  job.plan ??= await writePlan(context, await listOrExplain(pass));
  job.tries++;
  if (!(await pass.keepLease())) return;

  const names = await readPlan(context, job.plan);
  const partitions = names.flatMap((name) => dataset.template.parse(name) ?? []);
  while (context.queue && job.sent < partitions.length && !job.sendsInTurn) {
    if (job.tries > MAX_TRIES) {
      // Any partition of the step may be the cause, so these tries must not count against the first.
      job.sendsInTurn = true;
      job.tries = 1;
      if (!(await pass.keepLease())) return;
      break;
    }
    if (context.clock.timeLeft() < RESERVE) return handBack(pass, 1);
    await pMap(partitions.slice(job.sent, job.sent + SEND_STEP), (partition) => sendAhead(pass, partition), {
      concurrency: 8,
    });
    job.sent += SEND_STEP;
    if (!(await pass.keepLease())) return;
  }

  for (const partition of partitions.slice(job.judged)) {
    if (context.clock.timeLeft() < RESERVE) return handBack(pass, 1);
    const outcome = await judgeNext(pass, partition);
    if (outcome.kind === 'scanning') return handBack(pass, LEASE);
    if (!(await pass.keepLease())) return;
    onProgress?.(job.judged, partitions.length);
  }
  await finishReplay(context, dataset, job);
  // A first deployment often comes before its access does, and must still learn once that is granted.
  const triesAgain = !job.range && job.problem !== undefined;
  if (triesAgain) pass.job = freshJob(job.startedAt, undefined, job.lastResult);
  await pass.save(triesAgain ? context.clock.now() + LEASE : undefined);
}

async function handBack(pass: Pass, wait: number): Promise<void> {
  pass.job.tries = 0;
  await pass.save(pass.context.clock.now() + wait, true);
}

async function listOrExplain({ context, dataset, job }: Pass): Promise<string[]> {
  try {
    return (await partitionsToReplay(context, dataset, job.range)).map((partition) => partition.name);
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof AccessRefused)) throw error;
    job.problem = error.message;
    return [];
  }
}

async function sendAhead({ context, dataset, work }: Pass, partition: Partition): Promise<void> {
  try {
    const { files, fingerprint } = await listPartition(context.objects, dataset, partition);
    const pieces = await unscannedPieces(context, dataset, partition.name, files);
    if (pieces.length === 0) return;
    await forgetFailures(context, dataset, partition.name, pieces);
    await dispatchPieces(context, { ...work, partition: partition.name }, { fingerprint, pieces }, undefined);
  } catch (error) {
    // When the partition's turn comes, its check meets the same fault and records it.
    if (!(error instanceof AccessRefused || error instanceof ObjectChanged)) throw error;
  }
}

async function judgeNext(pass: Pass, partition: Partition): Promise<Outcome> {
  const { context, dataset, job } = pass;
  const outcome = await checkPartition(context, dataset, partition, {
    replay: true,
    scanHere: context.queue ? 'none' : 'all',
    activity: isDeployed(context) ? {} : undefined,
    findsMissing: true,
    giveUp: context.queue && job.tries > MAX_TRIES ? `its check failed ${MAX_TRIES} times` : undefined,
  });
  if (outcome.kind === 'scanning') {
    const { pieces, verdict } = outcome;
    // The first wait is for the pieces that were sent ahead.
    const sentAhead = { fingerprint: verdict.fingerprint, left: Number.MAX_SAFE_INTEGER, at: 0 };
    const earlier = job.dispatch ?? (job.judged < job.sent ? sentAhead : undefined);
    job.dispatch = await dispatchPieces(
      context,
      { ...pass.work, partition: partition.name },
      { ...verdict, pieces },
      earlier,
    );
    return outcome;
  }
  await followUp(context, dataset, partition, outcome);
  tally(job, partition, outcome);
  return outcome;
}

function tally(job: ReplayJob, partition: Partition, outcome: Outcome): void {
  job.judged++;
  job.tries = 1;
  job.dispatch = undefined;
  if (outcome.kind === 'absent') {
    if (outcome.isGap) job.gaps = [...job.gaps, partition.name].slice(-LIST_LIMIT);
    return;
  }
  const { verdict } = outcome;
  countStatus(job.counts, verdict.status);
  if (outcome.kind === 'judged') job.changed++;
  if (isTrouble(verdict.status)) {
    job.troubles = [
      ...job.troubles,
      `${partition.name} ${verdict.status}: ${findingLines(verdict)[0]}`,
    ].slice(-LIST_LIMIT);
  }
}
