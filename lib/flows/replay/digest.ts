import type { Dataset } from '../../config/config.js';
import { digestOf } from '../../digest.js';
import { commandLine } from '../../oncall/command-line.js';
import type { LakegateEvent } from '../../oncall/event.js';
import { post } from '../../oncall/ledger.js';
import { notice } from '../../oncall/notices.js';
import { countsText, totalOf } from '../../oncall/status-counts.js';
import { counted, listed } from '../../words.js';
import { changeLedger } from '../announce/change-ledger.js';
import type { Context } from '../ports.js';
import { watchKey } from '../records/keys.js';
import { updateRecord } from '../records/store.js';
import type { Watch } from '../records/watch.js';
import type { ReplayJob } from './job.js';

/** Sends a replay's one message, unless the last run said the same, and marks the job done. */
export async function finishReplay(context: Context, dataset: Dataset, job: ReplayJob): Promise<void> {
  const result = digestOf(job.counts, job.troubles, job.gaps, job.problem);
  if (dataset.alert !== 'off' && (job.changed > 0 || result !== job.lastResult)) {
    await changeLedger(context, dataset.name, (ledger) =>
      post(ledger, replayDigest(context, dataset, job, result)),
    );
  }
  if (!job.range) {
    await updateRecord<Watch>(context, watchKey(dataset.name), (current) => {
      return current && { value: { ...current.value, learning: false }, dueAt: current.dueAt };
    });
  }
  job.done = true;
  job.lastResult = result;
}

function replayDigest(context: Context, dataset: Dataset, job: ReplayJob, result: string): LakegateEvent {
  const { range, counts, troubles, gaps, problem } = job;
  const total = totalOf(counts);
  const what = range ? `replayed ${range.from} to ${range.to}` : 'is now watched';
  const found =
    total === 0 ? 'no partition was found' : `${counted(total, 'partition')}, ${countsText(counts)}`;
  const lines = [...troubles.toReversed(), ...(problem ? [problem] : [])];
  if (gaps.length > 0) lines.push(`absent from before lakegate watched: ${listed(gaps.toReversed(), 10)}`);
  const status = troubles.length > 0 ? 'fail' : 'pass';
  return notice(
    { dataset, now: context.clock.now() },
    'digest',
    [range, job.startedAt, job.changed, result],
    {
      title: problem ? `${dataset.name} can't be checked: ${problem}` : `${dataset.name} ${what}: ${found}`,
      status: problem ? 'error' : status,
      lines,
      nextSteps:
        troubles.length > 0
          ? [`Repair or accept each; this lists them all: ${commandLine(['status'], context.stack)}`]
          : [],
      partitionCount: total,
    },
  );
}
