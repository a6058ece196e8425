import type { Dataset } from '../../config/config.js';
import { digestOf } from '../../digest.js';
import type { Verdict } from '../../oncall/verdict.js';
import { hiveValues, type Partition } from '../../partition/template.js';
import { iso } from '../../partition/time-text.js';
import type { ColumnStatistics, Statistics } from '../../profile/statistics.js';
import type { Context } from '../ports.js';
import { readStats } from '../records/stats.js';
import { type VerdictRecord, verdictOf } from '../records/verdicts.js';

export const PRODUCER = 'urn:lakegate';
const SPEC = 'https://openlineage.io/spec';
const SIGNALS = ['freshness', 'volume', 'schema', 'distribution'];

/** Writes a verdict as one OpenLineage run: a START, then a COMPLETE that carries the quality facets. */
export async function writeRunEvents(
  context: Context,
  dataset: Dataset,
  record: VerdictRecord,
): Promise<void> {
  const { lineageSink } = context;
  if (!lineageSink) return;
  const verdict = verdictOf(record);
  const statistics = (await readStats(context, record.statsPath))?.statistics;
  const runId = uuidOf(digestOf(dataset.name, verdict.partition, verdict.fingerprint, record.changedAt));
  const run = {
    eventTime: iso(record.changedAt),
    producer: PRODUCER,
    schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
    run: { runId },
    job: { namespace: 'lakegate', name: `check.${dataset.name}` },
    outputs: [],
  };
  const subset = subsetFacet(record.partition);
  const inputFacets = {
    subset,
    dataQualityAssertions: assertionsFacet(verdict),
    dataQualityMetrics: statistics && metricsFacet(statistics),
  };
  const input = lineageName(dataset.location);
  await lineageSink.write(`${runId}-1-start.json`, {
    ...run,
    eventType: 'START',
    inputs: [{ ...input, inputFacets: { subset } }],
  });
  await lineageSink.write(`${runId}-2-complete.json`, {
    ...run,
    eventType: 'COMPLETE',
    inputs: [{ ...input, inputFacets }],
  });
}

/** A version 8 UUID, which is the kind made from a hash of one's own. */
function uuidOf(hex: string): string {
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12})$/, '$1-$2-8$3-8$4-$5');
}

function lineageName(location: string): { namespace: string; name: string } {
  const [, bucket, path] = /^(s3:\/\/[^/]+)\/?(.*)$/.exec(location) ?? [];
  return bucket ? { namespace: bucket, name: path || '/' } : { namespace: 'file', name: location };
}

function facet(schema: string, definition: string, content: object): object {
  return {
    _producer: PRODUCER,
    _schemaURL: `${SPEC}/facets/${schema}.json#/$defs/${definition}`,
    ...content,
  };
}

function subsetFacet(partition: Partition): object {
  const dimensions = Object.fromEntries(
    hiveValues(partition).map(({ column, value }, level) => [column ?? `partition_${level}`, value]),
  );
  return facet('1-0-0/BaseSubsetDatasetFacet', 'InputSubsetInputDatasetFacet', {
    inputCondition: { type: 'partition', partitions: [{ identifier: partition.name, dimensions }] },
  });
}

function assertionsFacet({ findings, skipped, status, secondsLate }: Verdict): object {
  const raised = findings.filter((finding) => finding.severity !== 'info');
  const wasRead =
    status !== 'error' && status !== 'missing' && !findings.some(({ check }) => check === 'missing');
  const isSkipped = (name: string): boolean =>
    skipped.some(({ check, column }) => check === name && column === null);
  const hasRun = (signal: string): boolean => {
    if (signal === 'freshness') return secondsLate !== undefined;
    return wasRead && !isSkipped(signal) && !(signal === 'volume' && isSkipped('row_count'));
  };
  const held = SIGNALS.filter(
    (signal) => hasRun(signal) && !raised.some((finding) => finding.signal === signal),
  );
  const assertions = [
    ...raised.map((finding) => ({
      assertion: finding.check,
      success: false,
      column: finding.column ?? undefined,
      severity: finding.severity === 'fail' ? 'error' : 'warn',
      description: finding.message,
    })),
    ...held.map((signal) => ({ assertion: signal, success: true })),
  ];
  return facet('1-1-0/DataQualityAssertionsDatasetFacet', 'DataQualityAssertionsDatasetFacet', {
    assertions,
  });
}

function metricsFacet({ rows, bytes, files, columns }: Statistics): object {
  return facet('1-0-3/DataQualityMetricsInputDatasetFacet', 'DataQualityMetricsInputDatasetFacet', {
    rowCount: rows,
    bytes,
    fileCount: files,
    columnMetrics: Object.fromEntries(columns.map((column) => [column.name, columnMetrics(column)])),
  });
}

function columnMetrics({ count, nulls, distinct, numeric }: ColumnStatistics): object {
  const counts = { count: count - nulls, nullCount: nulls, distinctCount: Math.round(distinct) };
  if (!numeric) return counts;
  const quantiles = Object.fromEntries([25, 50, 75].map((rank) => [rank / 100, numeric.percentiles[rank]]));
  return { ...counts, min: numeric.min, max: numeric.max, quantiles };
}
