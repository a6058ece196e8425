import type { CheckName } from './check-names.js';

export interface SchemaColumn {
  /** A JSON key that was absent with good reason, which holds even once the history has forgotten it. */
  unseen?: true;
  name: string;
  type: string;
  nullable: boolean;
}

/** What a baseline is kept for: one check of one column, or of the whole partition. */
export interface Topic {
  check: CheckName;
  column: string | null;
}

/** A failed reading, with the band that it broke, so that the next partition can be held to the same. */
export interface Fault extends Topic {
  /** Tells apart the readings of one check, such as its percentiles. */
  part: string;
  value: number;
  usual: number;
  low: number | null;
  high: number | null;
  /** How many partitions in a row have failed this way, and when the first of them began. */
  run: number;
  since: number;
  /** Plain breakage, or what comes of it. */
  plain?: true;
  /** A person ruled one partition of the run an incident. */
  confirmed?: true;
  /** It was raised against a short history, which may not have seen all that is normal. */
  early?: true;
  /** This partition gave no reading, and only hands the fault on. */
  unread?: true;
  /** The values or shapes at fault. */
  culprits?: string[];
}

/** A baseline begins anew at `from`. Without a check, all of the column's baselines do. */
export interface Restart {
  check: CheckName | null;
  column: string | null;
  from: number;
  /** For rows: earlier partitions still teach the weekly pattern, once multiplied by this. */
  factor?: number;
  /** Present when nobody ruled: a shift held from `from` until this period. Nothing is forgotten then. */
  heldUntil?: number;
}

export interface AcceptedSchema {
  /** The start of the period from which it holds. */
  from: number;
  columns: SchemaColumn[];
}

/** What a judgement stores beside the metrics for later ones. An empty object is valid. */
export interface Lessons {
  faults?: Fault[];
  /** Kept so that a `new-normal` ruling knows what it is about. */
  warned?: Topic[];
  restarts?: Restart[];
  /** Slow changes that have had their one warning. */
  drifts?: Topic[];
  /** Present when the accepted schema is not this partition's own. */
  schema?: AcceptedSchema;
}

export function sameTopic(a: Topic, b: Topic): boolean {
  return a.check === b.check && a.column === b.column;
}
