import type { Dataset } from '../config/config.js';
import { AccessRefused, UsageError } from '../errors.js';
import { reviewLedger } from '../flows/announce/review.js';
import { checkPartition } from '../flows/check/check.js';
import { standingOf } from '../flows/gate.js';
import type { Context } from '../flows/ports.js';
import { readEdges } from '../flows/records/edges.js';
import { ALL_TIME } from '../flows/records/verdicts.js';
import { knownPartitions } from '../flows/replay/plan.js';
import { upstreamFirst } from '../oncall/lineage.js';
import type { Status } from '../oncall/verdict.js';
import { listed } from '../words.js';
import { inSession } from './flags.js';
import { prepareLocalRun } from './local-run.js';
import type { SharedFlags } from './program.js';
import { EXIT, exitCodeOf, printable, showProgress } from './terminal.js';
import { VerdictPrinter } from './verdicts.js';

export function run([target]: string[], flags: SharedFlags): Promise<number> {
  return inSession(flags, 'write', async (session) => {
    const chosen = target ? [await session.target(target, 'remember')] : session.requireDatasets();
    const { context } = session;
    await prepareLocalRun(context);

    const printer = new VerdictPrinter(flags.json);
    const statuses: Status[] = [];
    let wasRefused = false;
    for (const dataset of upstreamFirst(chosen, await readEdges(context))) {
      try {
        statuses.push(...(await checkDataset(context, dataset, printer)));
      } catch (error) {
        if (!(error instanceof UsageError || error instanceof AccessRefused)) throw error;
        console.error(`lakegate: ${dataset.name}: ${printable(error.message)}`);
        wasRefused = true;
      }
    }
    printer.finish();
    return wasRefused ? EXIT.misuse : exitCodeOf(statuses);
  });
}

/** Gives the statuses that count for the exit code: those of this run, and each series' newest. */
async function checkDataset(context: Context, dataset: Dataset, printer: VerdictPrinter): Promise<Status[]> {
  const strays: string[] = [];
  const partitions = await knownPartitions(context, dataset, ALL_TIME, (path) => strays.push(path));
  if (strays.length > 0) {
    const note = `not checked, because they don't match ${dataset.partition}: ${listed(strays)}`;
    console.error(`lakegate: ${dataset.name}: ${printable(note)}`);
  }
  if (partitions.length === 0) throw new UsageError(`there are no data files in ${dataset.location}`);
  const ofThisRun = new Set<Status>();
  const newest = new Map<string, Status>();
  for (const [index, partition] of partitions.entries()) {
    showProgress(dataset.name, index, partitions.length);
    const outcome = await checkPartition(context, dataset, partition, {
      scanHere: 'all',
      findsMissing: false,
    });
    if (outcome.kind === 'absent' && !outcome.isGap) continue;
    // A folder with no data in it is shown for what it is, though only a sweep alarms on it.
    const verdict =
      outcome.kind === 'absent' ? await standingOf(context, dataset, partition) : outcome.verdict;
    printer.print(verdict);
    if (outcome.kind === 'judged' || outcome.kind === 'pending') ofThisRun.add(verdict.status);
    newest.set(partition.series, verdict.status);
  }
  await reviewLedger(context, dataset, true);
  return [...ofThisRun, ...newest.values()];
}
