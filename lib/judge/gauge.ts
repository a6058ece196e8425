import { median } from 'simple-statistics';
import type { Reading, Tolerance, Unit } from './band.js';
import type { CheckName } from './check-names.js';
import type { Signal } from './finding.js';

/** The subject's reading, beside the same reading of healthy partitions. */
export interface Series extends Reading {
  healthy(): Reading[];
  noise?: Tolerance['noise'];
  culprits?: string[];
}

/** One number to watch in a column or a partition, and what it takes for a move in it to matter. */
export interface Gauge<Source> {
  check: CheckName;
  part?: string;
  signal?: Signal;
  unit: Unit;
  watch: 'rise' | 'fall' | 'both';
  /** The least move that matters: points for a share, else steps of the unit. */
  least: number;
  /** The same while the history is short. Absent where a short history proves nothing. */
  leastEarly?: number;
  /** The same where no healthy partition has shown a single case. */
  leastUnheard?: number;
  /** From this usual reading on, the metric is part of the mix, and gets the wider band even when plain. */
  mixFrom?: number;
  /** For a check that few columns or only whole rows have, which shares the budget with few others. */
  budget?: 'partition';
  /** The name under which its band is reported. */
  metric?: string;
  /** Why the check is listed as skipped when this gauge has no reading. */
  lacking?: string;
  /** True where leaving this usual reading can only warn. */
  isHarmless?(usual: number): boolean;
  /** `held` names the culprits of a fault that has outlasted the healthy history. */
  read(subject: Source, past: Source[], held?: string[]): Series | undefined;
  isPlain(series: Series, usual: number): boolean;
  tell(series: Series, usual: number, subject: Source): string;
}

export const ALWAYS = (): boolean => true;
export const NEVER = (): boolean => false;

/** For a gauge that reads each partition by itself. */
export function each<Source>(read: (source: Source) => Reading | undefined): Gauge<Source>['read'] {
  return (subject, past) => {
    const reading = read(subject);
    return reading && { value: reading.value, size: reading.size, healthy: () => readAll(past, read) };
  };
}

export function readAll<Source>(
  sources: Source[],
  read: (source: Source, index: number) => Reading | undefined,
): Reading[] {
  return sources.map(read).filter((reading) => reading !== undefined);
}

export function shareOf(count: number | undefined, size: number): Reading | undefined {
  return count === undefined || size <= 0 ? undefined : { value: count / size, size };
}

export function typicalSize(readings: Reading[]): number {
  return readings.length > 0 ? median(readings.map(({ size }) => size)) : 0;
}
