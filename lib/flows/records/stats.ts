import { digestOf } from '../../digest.js';
import type { Band } from '../../judge/evidence.js';
import type { Metrics } from '../../judge/metrics.js';
import type { Verdict } from '../../oncall/verdict.js';
import type { Partition } from '../../partition/template.js';
import { iso } from '../../partition/time-text.js';
import { publishedProfile } from '../../profile/published.js';
import type { Statistics } from '../../profile/statistics.js';
import { FORMAT, readText, type Storage } from './store.js';

/** What lakegate itself reads back from a stats file. It is no part of the documented layout. */
export interface StatsDetail {
  statistics: Statistics;
  metrics: Metrics;
  bands: Band[];
  /** A digest of each file's path, size and ETag. */
  files: string[];
}

export interface StatsFile extends Verdict {
  format: number;
  periodStart: string;
  profile: ReturnType<typeof publishedProfile>;
  /** JSON text, so that query engines see one string and not its changing shape. */
  internal: string;
}

export function statsPathOf(dataset: string, partition: Partition, fingerprint: string): string {
  const name = digestOf(partition.name, fingerprint);
  return `stats/v${FORMAT}/dataset=${dataset}/date=${partition.period.date}/${name}.json`;
}

export async function writeStats(
  storage: Storage,
  path: string,
  partition: Partition,
  verdict: Verdict,
  detail: StatsDetail,
): Promise<void> {
  const { statistics } = detail;
  const withoutSample = { ...statistics, rowHashes: { ...statistics.rowHashes, sample: [] } };
  const file: StatsFile = {
    format: FORMAT,
    ...verdict,
    periodStart: iso(partition.period.start),
    profile: publishedProfile(statistics),
    internal: JSON.stringify({ ...detail, statistics: withoutSample }),
  };
  await storage.files.put(path, `${JSON.stringify(file)}\n`);
}

export async function readStats(
  storage: Storage,
  path: string | undefined,
): Promise<(StatsDetail & { verdict: Verdict }) | undefined> {
  const text = path && (await readText(storage, path));
  if (!text) return undefined;
  const { format: _, periodStart: __, profile: ___, internal, ...verdict }: StatsFile = JSON.parse(text);
  return { ...JSON.parse(internal), verdict };
}
