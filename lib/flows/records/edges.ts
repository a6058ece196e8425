import { type Edge, findCycle, hasEdge } from '../../oncall/lineage.js';
import type { Context } from '../ports.js';
import { EDGES_KEY } from './keys.js';
import { readRecord } from './store.js';

/** The configured edges, then those learned that add something and close no cycle. */
export async function readEdges(context: Context): Promise<Edge[]> {
  const { datasets, edges: configured, openlineage } = context.config;
  if (!openlineage.read) return configured;
  const learned = (await readRecord<Edge[]>(context, EDGES_KEY))?.value ?? [];
  const edges = [...configured];
  for (const edge of learned) {
    if (hasEdge(edges, edge) || !datasets.has(edge.upstream) || !datasets.has(edge.downstream)) continue;
    // Most edges end at a dataset that feeds none, and so can close no cycle.
    const feedsAny = edges.some(({ upstream }) => upstream === edge.downstream);
    if (!feedsAny || !findCycle([...edges, edge])) edges.push(edge);
  }
  return edges;
}
