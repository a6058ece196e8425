import type { Dataset } from '../config/config.js';
import { UsageError } from '../errors.js';
import { partitionNamed } from '../flows/gate.js';
import type { Context } from '../flows/ports.js';
import type { Partition } from '../partition/template.js';

/** The partition that a person means. A table overwritten whole takes a day, or nothing for its present snapshot. */
export async function partitionMeant(
  context: Context,
  dataset: Dataset,
  name: string | undefined,
): Promise<Partition> {
  if (!dataset.template.isWholeTable || name === undefined) return partitionNamed(context, dataset, name);
  const snapshot = dataset.template.parse(name);
  if (snapshot) return snapshot;
  throw new UsageError(
    `"${name}" is no partition of ${dataset.name}, which is overwritten whole; give a day as YYYY-MM-DD`,
  );
}
