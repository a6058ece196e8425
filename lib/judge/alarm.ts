import type { Limits } from './band.js';
import type { CheckName } from './check-names.js';
import type { Band } from './evidence.js';
import type { Severity, Signal, Skipped } from './finding.js';
import type { Topic } from './lessons.js';

/** A reading outside its band, before the history of such readings has had its say. */
export interface Alarm extends Topic, Limits {
  signal: Signal;
  part: string;
  value: number;
  severity: Severity;
  /** Plain breakage, which only a person can make normal. */
  plain: boolean;
  /** Judged against a short history. */
  early: boolean;
  /** How far past its band the reading is: 1 at the edge. */
  excess: number;
  message: string;
  culprits?: string[];
}

/** What the checks have found so far. */
export class Sheet {
  alarms: Alarm[] = [];
  readonly bands: Band[] = [];
  private readonly skips = new Map<string, Skipped>();
  private readonly read = new Map<string | null, Set<string>>();

  /** Notes a check that could not run, or by its signal all of one kind. */
  skip(check: CheckName | Signal, column: string | null, reason: string): void {
    this.skips.set(JSON.stringify([check, column]), { check, column, reason });
  }

  get skipped(): Skipped[] {
    return [...this.skips.values()];
  }

  markRead({ check, column }: Topic): void {
    this.read.set(column, (this.read.get(column) ?? new Set()).add(check));
  }

  wasRead({ check, column }: Topic): boolean {
    return this.read.get(column)?.has(check) ?? false;
  }
}
