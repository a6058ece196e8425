import pMap from 'p-map';
import type { Dataset } from '../../config/config.js';
import { refText } from '../../oncall/incident-events.js';
import { depthsIn, type Edge } from '../../oncall/lineage.js';
import type { PartitionRef } from '../../oncall/verdict.js';
import { DAY, periodsBetween, previousPeriod } from '../../partition/period.js';
import type { Partition } from '../../partition/template.js';
import { lastLanding } from '../check/snapshot.js';
import type { Context } from '../ports.js';
import { readEdges } from '../records/edges.js';
import { readersKey } from '../records/keys.js';
import { readRun } from '../records/runs.js';
import { readRecord } from '../records/store.js';
import { allSeries, newestVerdict, type Series } from '../records/verdicts.js';

export interface Node {
  dataset: Dataset;
  partition: Partition;
}

/** A walk stops here, so that a month of hours over many levels still costs a bounded amount. */
export const MOST_NODES = 2000;

export function refOf({ dataset, partition }: Node): PartitionRef {
  return { dataset: dataset.name, partition: partition.name };
}

export function nameOf(node: Node): string {
  return refText(refOf(node));
}

/** Lineage between partitions. */
export class Graph {
  private readonly seriesByDataset = new Map<string, Promise<Series[]>>();

  private constructor(
    private readonly context: Context,
    readonly edges: Edge[],
  ) {}

  static async read(context: Context): Promise<Graph> {
    return new Graph(context, await readEdges(context));
  }

  nodeOf(ref: PartitionRef): Node | undefined {
    const dataset = this.context.config.datasets.get(ref.dataset);
    const partition = dataset?.template.parse(ref.partition);
    return dataset && partition && { dataset, partition };
  }

  async parentsOf(child: Node): Promise<Node[]> {
    const { period } = child.partition;
    const run = this.context.config.openlineage.read ? await readRun(this.context, refOf(child)) : undefined;
    const exact = (run?.inputs ?? []).flatMap((input) => this.nodeOf(input) ?? []);
    const parents = [...exact];
    // A snapshot is named for the day that it is made on, from the day that has just ended.
    const from = child.dataset.template.isWholeTable ? previousPeriod(period).start : period.start;
    for (const edge of this.edges.filter(({ downstream }) => downstream === child.dataset.name)) {
      if (exact.some((input) => input.dataset.name === edge.upstream)) continue;
      parents.push(...(await this.covering(edge.upstream, child, from - edge.lookback, period.end)));
    }
    return parents.filter((parent) => nameOf(parent) !== nameOf(child));
  }

  async childrenOf(parent: Node): Promise<Node[]> {
    const { period } = parent.partition;
    const children: Node[] = [];
    for (const edge of this.edges.filter(({ upstream }) => upstream === parent.dataset.name)) {
      children.push(
        ...(await this.covering(edge.downstream, parent, period.start, period.end + edge.lookback)),
      );
    }
    const all = this.context.config.openlineage.read
      ? await this.correctedByRuns(parent, children)
      : children;
    return all.filter((child) => nameOf(child) !== nameOf(parent));
  }

  /** Where a run names the partitions that it read, that counts, and not the period. */
  private async correctedByRuns(parent: Node, byPeriod: Node[]): Promise<Node[]> {
    const { dataset, partition } = refOf(parent);
    const readers = await readRecord<PartitionRef[]>(this.context, readersKey(dataset, partition));
    const candidates = [...byPeriod, ...(readers?.value ?? []).flatMap((ref) => this.nodeOf(ref) ?? [])];
    const isChild = async (child: Node): Promise<boolean> => {
      const inputs = (await readRun(this.context, refOf(child)))?.inputs ?? [];
      const exact = inputs.filter((input) => input.dataset === dataset);
      return exact.length > 0
        ? exact.some((input) => input.partition === partition)
        : byPeriod.includes(child);
    };
    const answers = await pMap(candidates, isChild, { concurrency: 16 });
    return candidates.filter((_, index) => answers[index]);
  }

  /** All that is built from some partitions and whose period has begun, in an order in which to rebuild it. */
  async descendantsOf(roots: Node[]): Promise<Node[]> {
    const seen = new Set(roots.map(nameOf));
    const queue = [...roots];
    for (const node of queue) {
      if (queue.length >= MOST_NODES) break;
      for (const child of await this.childrenOf(node)) {
        if (seen.has(nameOf(child)) || child.partition.period.start > this.context.clock.now()) continue;
        seen.add(nameOf(child));
        queue.push(child);
      }
    }
    const depthOf = depthsIn(this.edges);
    return queue
      .slice(roots.length)
      .sort(
        (a, b) =>
          depthOf(a.dataset.name) - depthOf(b.dataset.name) ||
          a.partition.period.start - b.partition.period.start,
      );
  }

  seriesOf(dataset: Dataset): Promise<Series[]> {
    const series = this.seriesByDataset.get(dataset.name) ?? allSeries(this.context, dataset);
    this.seriesByDataset.set(dataset.name, series);
    return series;
  }

  /** A dataset's partitions over a stretch of time, in the series that agree with `other`'s. */
  private async covering(name: string, other: Node, from: number, to: number): Promise<Node[]> {
    const dataset = this.context.config.datasets.get(name);
    if (!dataset) return [];
    const { template } = dataset;
    if (template.isWholeTable) {
      // A missing day counts, and so do the older files that are read in its place.
      const records = [
        await lastLanding(this.context, dataset),
        await newestVerdict(this.context, dataset, ''),
      ];
      const days = new Map(
        records.flatMap((record) => (record ? [[record.partition.name, record.partition]] : [])),
      );
      // A snapshot is read by, or made from, a period only until the day after that period.
      return [...days.values()]
        .filter(({ period }) => period.start < to + DAY)
        .map((partition) => ({ dataset, partition }));
    }
    const own = other.partition.values;
    const isFixedByOther = template.seriesFields.every((field) => Object.hasOwn(own, field));
    const allValues = isFixedByOther
      ? [Object.fromEntries(template.seriesFields.map((field) => [field, own[field] ?? '']))]
      : (await this.seriesOf(dataset))
          .map((series) => series.values)
          .filter((values) =>
            Object.entries(values).every(([field, value]) => (own[field] ?? value) === value),
          );
    return periodsBetween(from, to, template.grain, dataset.timezone).flatMap((period) =>
      allValues.map((values) => ({ dataset, partition: template.partitionFor(period, values) })),
    );
  }
}
