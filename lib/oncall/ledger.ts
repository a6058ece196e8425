import type { LakegateEvent } from './event.js';
import type { Incident } from './incident.js';
import type { Overdue } from './slo.js';
import type { Status } from './verdict.js';

export interface Mute {
  until: number;
  why: string;
  by: string;
}

/** A producer's backfill, as far as it has come. */
export interface BackfillTally {
  lastAt: number;
  /** By partition: its status, and a line on its first finding or change. */
  results: Record<string, { status: Status; line?: string }>;
}

/** All that the people on call have been, or are still to be, told of one dataset. */
export interface Ledger {
  incidents: Incident[];
  incidentsEver: number;
  /** Recorded and not yet published, each with its place in the dataset's log. */
  outbox: { event: LakegateEvent; order: number }[];
  eventsEver: number;
  /** The newest warnings that were published. */
  warned: string[];
  overdue: Overdue[];
  /** The SLO warnings that hold at present. */
  sloWarnings: string[];
  /** The newest failed periods, repaired or not, to tell which datasets fail together. */
  failures: { partition: string; start: number; end: number }[];
  /** By incident, the newest few: whether a person confirmed it or dismissed it. */
  rulings: { confirmed: number; dismissed: number; recent: Record<string, 'confirmed' | 'dismissed'> };
  /** When to look again at the SLO, and at partitions that pass their retention. */
  reviewAt?: number;
  backfill?: BackfillTally;
  mute?: Mute;
}

export function emptyLedger(): Ledger {
  return {
    incidents: [],
    incidentsEver: 0,
    outbox: [],
    eventsEver: 0,
    warned: [],
    overdue: [],
    sloWarnings: [],
    failures: [],
    rulings: { confirmed: 0, dismissed: 0, recent: {} },
  };
}

export function post(ledger: Ledger, event: LakegateEvent): void {
  if (ledger.outbox.some((waiting) => waiting.event.id === event.id)) return;
  ledger.outbox.push({ event, order: ++ledger.eventsEver });
}

export function countRuling(ledger: Ledger, incident: string, outcome: 'confirmed' | 'dismissed'): void {
  const { rulings } = ledger;
  const earlier = rulings.recent[incident];
  // One confirmation settles an incident, whatever happens to its other partitions.
  if (earlier === outcome || earlier === 'confirmed') return;
  if (earlier) rulings[earlier]--;
  rulings[outcome]++;
  rulings.recent = Object.fromEntries([...Object.entries(rulings.recent).slice(-100), [incident, outcome]]);
}
