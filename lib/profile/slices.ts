import type { SliceStatistics } from './statistics.js';

const MAX_SEGMENTS = 256;

/** The rows of one file, or of one value of a segment column. */
export interface Slice {
  name: string;
  rows: number;
  nulls: Map<string, number>;
}

export function emptySlice(name: string): Slice {
  return { name, rows: 0, nulls: new Map() };
}

export function addNulls(slice: Slice, column: string, nulls: number): void {
  if (nulls > 0) slice.nulls.set(column, (slice.nulls.get(column) ?? 0) + nulls);
}

export function mergeSlice(into: Slice, other: Slice): void {
  into.rows += other.rows;
  for (const [column, nulls] of other.nulls) addNulls(into, column, nulls);
}

export function plainSlice({ name, rows, nulls }: Slice): SliceStatistics {
  return { name, rows, nulls: Object.fromEntries(nulls) };
}

export function restoreSlice({ name, rows, nulls }: SliceStatistics): Slice {
  return { name, rows, nulls: new Map(Object.entries(nulls)) };
}

/**
 * The slices of one segment column, by the hash of their value. Past the cap the lowest hashes stay, so the
 * same values are tracked, with exact counts, however the rows are ordered or split.
 */
export class Segments {
  readonly slices = new Map<number, Slice>();
  /** The lowest key that was dropped. */
  ceiling: number | undefined;

  admits(key: number): boolean {
    return this.ceiling === undefined || key < this.ceiling;
  }

  /** Starts a slice. It may be the one that the cap drops. */
  open(key: number, name: string): Slice {
    const slice = emptySlice(name);
    this.slices.set(key, slice);
    if (this.slices.size > MAX_SEGMENTS) this.lowerCeiling(Math.max(...this.slices.keys()));
    return slice;
  }

  merge(other: Segments): void {
    if (other.ceiling !== undefined && this.admits(other.ceiling)) this.lowerCeiling(other.ceiling);
    for (const [key, slice] of other.slices) {
      if (this.admits(key)) mergeSlice(this.slices.get(key) ?? this.open(key, slice.name), slice);
    }
  }

  private lowerCeiling(ceiling: number): void {
    this.ceiling = ceiling;
    for (const key of this.slices.keys()) if (key >= ceiling) this.slices.delete(key);
  }
}
