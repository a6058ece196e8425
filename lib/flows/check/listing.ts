import type { Dataset } from '../../config/config.js';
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
