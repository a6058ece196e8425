/** `downstream` is built from `upstream`: from the same stretch of time, and `lookback` ms before it. */
export interface Edge {
  upstream: string;
  downstream: string;
  lookback: number;
}

export function hasEdge(edges: Edge[], { upstream, downstream }: Edge): boolean {
  return edges.some((edge) => edge.upstream === upstream && edge.downstream === downstream);
}

function parentsOf(edges: Edge[]): Map<string, string[]> {
  const parents = new Map<string, string[]>();
  for (const { upstream, downstream } of edges) {
    if (upstream !== downstream) parents.set(downstream, [...(parents.get(downstream) ?? []), upstream]);
  }
  return parents;
}

/** A loop of datasets, ending where it starts. A dataset that looks back on itself is none. */
export function findCycle(edges: Edge[]): string[] | undefined {
  const parents = parentsOf(edges);
  const cleared = new Set<string>();
  const visit = (name: string, trail: string[]): string[] | undefined => {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (cleared.has(name)) return undefined;
    for (const parent of parents.get(name) ?? []) {
      const cycle = visit(parent, [...trail, name]);
      if (cycle) return cycle;
    }
    cleared.add(name);
    return undefined;
  };
  for (const name of parents.keys()) {
    const cycle = visit(name, []);
    if (cycle) return cycle;
  }
  return undefined;
}

/** Gives each dataset's longest distance from a source. The edges must hold no cycle. */
export function depthsIn(edges: Edge[]): (name: string) => number {
  const parents = parentsOf(edges);
  const depths = new Map<string, number>();
  const depthOf = (name: string): number => {
    const depth = depths.get(name) ?? 1 + Math.max(-1, ...(parents.get(name) ?? []).map(depthOf));
    depths.set(name, depth);
    return depth;
  };
  return depthOf;
}

export function upstreamFirst<Named extends { name: string }>(datasets: Named[], edges: Edge[]): Named[] {
  const depthOf = depthsIn(edges);
  return datasets.toSorted((a, b) => depthOf(a.name) - depthOf(b.name));
}
