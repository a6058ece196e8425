import type { Dataset } from '../../config/config.js';
import { periodOfDataset } from '../../partition/calendar.js';
import type { Partition } from '../../partition/template.js';
import type { Objects } from '../ports.js';
import { type Listing, listLocation } from './place.js';

export function locationOf(dataset: Dataset, partition: Partition): string {
  return dataset.template.isWholeTable ? dataset.location : `${dataset.location}/${partition.name}`;
}

export function listPartition(objects: Objects, dataset: Dataset, partition: Partition): Promise<Listing> {
  const options = { marker: dataset.ready.marker, isFile: dataset.template.namesFile };
  return listLocation(objects, locationOf(dataset, partition), options);
}

/** A table overwritten whole is known by the day of its newest file; an empty one, by today. */
function snapshotOf(dataset: Dataset, listing: Listing, now: number): Partition {
  const time = listing.fingerprint === null ? now : listing.landedAt;
  return dataset.template.partitionFor(periodOfDataset(dataset, time), {});
}

/** Whether the files of a table overwritten whole are another day's, and so say nothing of this one. */
export function isOtherSnapshot(
  dataset: Dataset,
  partition: Partition,
  listing: Listing,
  now: number,
): boolean {
  return dataset.template.isWholeTable && snapshotOf(dataset, listing, now).name !== partition.name;
}

export async function currentSnapshot(objects: Objects, dataset: Dataset, now: number): Promise<Partition> {
  const options = { marker: dataset.ready.marker, isFile: false };
  return snapshotOf(dataset, await listLocation(objects, dataset.location, options), now);
}
