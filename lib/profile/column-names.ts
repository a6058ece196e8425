/** Whether one of `names` is this leaf, or a struct, list or map above it, in any letter case. */
export function isCovered(leaf: string, names: string[]): boolean {
  const path = `${leaf.toLowerCase()}.`;
  return names.some((name) => path.startsWith(`${name.toLowerCase()}.`));
}

export function isNamed(leaf: string, names: string[]): boolean {
  return names.some((name) => name.toLowerCase() === leaf.toLowerCase());
}

/** A second column of one name, `name.2`, is not below the first. */
export function isBelow(leaf: string, parent: string): boolean {
  return leaf.startsWith(`${parent}.`) && !/^\d+$/.test(leaf.slice(parent.length + 1));
}

/** Takes a name for a new column. A second of one name is `name.2`, so whatever covers the first covers it too. */
export function claimName(taken: Set<string>, wanted: string): string {
  let name = wanted;
  for (let use = 2; taken.has(name); use++) name = `${wanted}.${use}`;
  taken.add(name);
  return name;
}
