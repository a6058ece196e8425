import type { Dataset } from '../../config/config.js';
import { missingFinding } from '../../oncall/freshness.js';
import type { Verdict } from '../../oncall/verdict.js';
import { isOnCalendar, periodOfDataset } from '../../partition/calendar.js';
import { previousPeriod } from '../../partition/period.js';
import type { Partition } from '../../partition/template.js';
import { expectationOf, notYetDue } from '../check/absence.js';
import { currentSnapshot } from '../check/snapshot.js';
import { partitionNamed } from '../partition-name.js';
import type { Context } from '../ports.js';
import { readVerdict } from '../records/verdicts.js';
import { askGate } from './gate.js';

/** The files of a table overwritten whole must be no older than the day named, or else the last day due. */
export async function askOfWholeTable(
  context: Context,
  dataset: Dataset,
  day: string | undefined,
): Promise<Verdict> {
  const now = context.clock.now();
  const present = await currentSnapshot(context, dataset);
  const wanted =
    day === undefined ? lastDue(dataset, present, now) : await partitionNamed(context, dataset, day);
  if (wanted.period.start <= present.period.start) return askGate(context, dataset, present);

  const record = (await readVerdict(context, dataset.name, wanted))?.value;
  const isExcused = record?.judged.status === 'missing' && record.ruling && record.ruling.as !== 'incident';
  if (isExcused) return askGate(context, dataset, present);

  const { deadline } = await expectationOf(context, dataset, wanted, record);
  const detail = `the table was last written on ${present.name}`;
  const absent = notYetDue(dataset, wanted, deadline);
  if (now < deadline.at) return { ...absent, reason: `${absent.reason}; ${detail}` };
  const findings = [missingFinding(dataset, deadline, detail)];
  return { ...absent, status: 'missing', reason: undefined, findings };
}

/** The newest snapshot whose deadline has passed, or the present one if none is due after it. */
function lastDue(dataset: Dataset, present: Partition, now: number): Partition {
  const within = dataset.freshness?.within;
  if (within === undefined) return present;
  let period = periodOfDataset(dataset, now - within);
  while (period.start > present.period.start && !isOnCalendar(dataset, period))
    period = previousPeriod(period);
  return dataset.template.partitionFor(period, {});
}
