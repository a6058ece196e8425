import type { Dataset } from '../../config/config.js';
import type { Finding } from '../../judge/finding.js';
import { deletedFinding, missingFinding } from '../../oncall/freshness.js';
import { refText } from '../../oncall/incident-events.js';
import type { Verdict } from '../../oncall/verdict.js';
import type { Partition } from '../../partition/template.js';
import { expectationOf, notYetDue, pendingVerdict } from '../check/absence.js';
import { listPartition } from '../check/listing.js';
import { Graph } from '../lineage/graph.js';
import { blockersOf } from '../lineage/upstream.js';
import type { Context } from '../ports.js';
import { readVerdict, verdictOf } from '../records/verdicts.js';

/** May a job read the files that are there now? It changes nothing. */
export async function askGate(context: Context, dataset: Dataset, partition: Partition): Promise<Verdict> {
  const own = await standingOf(context, dataset, partition);
  const blockedBy = await blockersOf(context, await Graph.read(context), { dataset, partition });
  const [root] = blockedBy;
  if (!root) return own;
  const finding: Finding = {
    signal: 'read',
    check: 'upstream',
    column: null,
    severity: 'fail',
    observed: root.status,
    expected: 'pass',
    message: `it is built from ${refText(root)}, whose status is ${root.status}`,
  };
  const status = own.status === 'error' || own.status === 'missing' ? own.status : 'fail';
  return { ...own, status, findings: [finding, ...own.findings], blockedBy };
}

/** The verdict on a partition's present files, never one on files that have changed since. */
export async function standingOf(context: Context, dataset: Dataset, partition: Partition): Promise<Verdict> {
  const record = (await readVerdict(context, dataset.name, partition))?.value;
  const { fingerprint } = await listPartition(context.objects, dataset, partition);
  if (record?.judged.fingerprint === fingerprint) return verdictOf(record);
  const unjudged = (reason: string): Verdict => ({
    ...pendingVerdict(dataset, partition, reason),
    fingerprint,
  });

  if (record?.landing) {
    const findings = fingerprint === null ? [deletedFinding()] : [];
    return { ...unjudged('its files have changed since they were judged'), status: 'stale', findings };
  }
  if (fingerprint !== null) return unjudged('its files have not been judged yet');
  const { deadline } = await expectationOf(context, dataset, partition, record);
  const absent = notYetDue(dataset, partition, deadline);
  if (context.clock.now() < deadline.at) return absent;
  return {
    ...absent,
    status: 'missing',
    reason: undefined,
    findings: [missingFinding(dataset, deadline, undefined)],
  };
}
