import { digestOf } from '../digest.js';
import type { Finding } from '../judge/finding.js';
import type { Partition } from '../partition/template.js';
import { LIST_LIMIT } from './event.js';
import {
  causesOf,
  type HealthyBounds,
  type Incident,
  incidentHolding,
  incidentToJoin,
  type Member,
} from './incident.js';
import { countRuling, type Ledger } from './ledger.js';
import { SLO_WINDOW } from './slo.js';
import { isTrouble, type Verdict } from './verdict.js';

/** What brought a verdict about. All but a live one are one of many, and are told of together. */
export type Origin = 'live' | 'replay' | 'backfill' | 'ruling';

/** A partition's present verdict, and what is around it. */
export interface News {
  verdict: Verdict;
  partition: Partition;
  origin: Origin;
  healthy: HealthyBounds;
  /** The findings of the partition before it. */
  earlierFindings: Finding[];
  /** True for the files of a table overwritten whole, where a good snapshot replaces every earlier one. */
  replacesEarlier: boolean;
}

/** What a verdict did to an incident. */
export interface Turn {
  kind: 'failed' | 'repaired';
  incident: Incident;
  /** The status that the partition had in the incident before. */
  was?: Member['status'];
}

const MOST_REMEMBERED = 300;

/** Brings the ledger's incidents in line with a verdict. Applying it twice changes nothing. */
export function applyVerdict(ledger: Ledger, news: News, now: number): Turn[] {
  const { verdict } = news;
  const holder = incidentHolding(ledger.incidents, verdict.partition);
  const member = holder?.members.find(({ partition }) => partition === verdict.partition);
  noteOverdue(ledger, verdict, now);
  if (news.replacesEarlier) endEarlierSpells(ledger, Date.parse(verdict.landedAt ?? ''));
  if (holder && verdict.ruling) {
    countRuling(ledger, holder.id, verdict.ruling.as === 'incident' ? 'confirmed' : 'dismissed');
  }

  if (!isTrouble(verdict.status)) {
    const isCleared = (candidate: Member): boolean =>
      candidate === member || (news.replacesEarlier && candidate.start < news.partition.period.start);
    return ledger.incidents.flatMap((incident) => release(ledger, incident, isCleared));
  }
  if (!holder || !member) return [fail(ledger, news, now)];
  if (member.status === verdict.status && member.fingerprint === verdict.fingerprint) {
    if (holder.latest.partition === verdict.partition) holder.latest = shortened(verdict);
    return [];
  }
  // An absence is over once files come, even bad ones. Any other failure goes on until it is mended.
  if (member.status === 'missing') {
    return [...release(ledger, holder, (candidate) => candidate === member), fail(ledger, news, now)];
  }
  return [fail(ledger, news, now, holder)];
}

/** Takes members out of an incident, and closes it when none is left. */
export function release(ledger: Ledger, incident: Incident, isCleared: (member: Member) => boolean): Turn[] {
  const cleared = incident.members.filter(isCleared);
  if (cleared.length === 0) return [];
  incident.members = incident.members.filter((member) => !isCleared(member));
  incident.repaired = [...incident.repaired, ...cleared].slice(-MOST_REMEMBERED);
  if (incident.members.length === 0) ledger.incidents = ledger.incidents.filter((open) => open !== incident);
  return [{ kind: 'repaired', incident, was: cleared.at(-1)?.status }];
}

function fail(ledger: Ledger, news: News, now: number, holder?: Incident): Turn {
  const { verdict, healthy } = news;
  const { period, series, name: partition } = news.partition;
  const backfill = news.origin === 'backfill';
  const incident =
    holder ??
    incidentToJoin(ledger.incidents, { verdict, period, series, healthy, backfill }, now) ??
    open(ledger, news, now);

  const { start, end } = period;
  const isOther = (entry: { partition: string }): boolean => entry.partition !== partition;
  const was = incident.members.find((member) => !isOther(member))?.status;
  const member = { partition, series, start, end, status: verdict.status, fingerprint: verdict.fingerprint };
  incident.members = [...incident.members.filter(isOther), member];
  incident.repaired = incident.repaired.filter(isOther);
  incident.latest = shortened(verdict);
  incident.failedAt = now;
  if (news.origin !== 'replay') {
    incident.replayed = undefined;
    // A new failure must earn its own silence: an old upstream fault no longer explains it.
    incident.cover = undefined;
  }
  if (verdict.ruling) countRuling(ledger, incident.id, 'confirmed');
  ledger.failures = [...ledger.failures.filter(isOther), { partition, start, end }].slice(-MOST_REMEMBERED);
  return { kind: 'failed', incident, was };
}

function open(ledger: Ledger, { verdict, origin }: News, now: number): Incident {
  const suffix = digestOf(
    verdict.dataset,
    verdict.partition,
    verdict.fingerprint,
    ++ledger.incidentsEver,
  ).slice(0, 8);
  const incident: Incident = {
    id: `${verdict.dataset}-${suffix}`,
    seq: 0,
    openedAt: now,
    failedAt: now,
    causes: causesOf(verdict).slice(0, LIST_LIMIT),
    members: [],
    repaired: [],
    latest: verdict,
    paged: false,
    replayed: origin === 'replay' || undefined,
    backfill: origin === 'backfill' || undefined,
  };
  ledger.incidents.push(incident);
  return incident;
}

export function shortened(verdict: Verdict): Verdict {
  return { ...verdict, findings: verdict.findings.slice(0, LIST_LIMIT), skipped: [] };
}

function noteOverdue(ledger: Ledger, verdict: Verdict, now: number): void {
  const { partition, deadline, landedAt, secondsLate, ruling } = verdict;
  const isAbsent = verdict.findings.some((finding) => finding.check === 'missing');
  const others = ledger.overdue.filter(
    (spell) => spell.partition !== partition && spell.from > now - SLO_WINDOW,
  );
  ledger.overdue = others;
  if (!deadline || Date.parse(deadline) <= now - SLO_WINDOW) return;
  if (!isAbsent && (secondsLate ?? 0) <= 0) return;
  const acceptedAt = ruling && ruling.as !== 'incident' ? ruling.at : undefined;
  const until = isAbsent ? acceptedAt : landedAt;
  others.push({ partition, from: Date.parse(deadline), until: until ? Date.parse(until) : undefined });
}

/** A day that a whole table missed can never land, so it is overdue only until the next one does. */
function endEarlierSpells(ledger: Ledger, landedAt: number): void {
  for (const spell of ledger.overdue.filter(({ from }) => from < landedAt)) spell.until ??= landedAt;
}

/** The warnings that neither the partition before had nor were published for this one. */
export function takeNewWarnings(ledger: Ledger, { verdict, earlierFindings }: News): Finding[] {
  const isSame = (a: Finding, b: Finding): boolean => a.check === b.check && a.column === b.column;
  const fresh = verdict.findings.filter(
    (finding) =>
      finding.severity === 'warn' &&
      !earlierFindings.some((earlier) => earlier.severity !== 'info' && isSame(earlier, finding)),
  );
  return fresh.filter((finding) =>
    isFirstWarning(ledger, [verdict.partition, finding.check, finding.column]),
  );
}

/** Remembers a warning, and tells whether it is new. */
export function isFirstWarning(ledger: Ledger, identity: unknown[]): boolean {
  const name = digestOf(identity).slice(0, 10);
  if (ledger.warned.includes(name)) return false;
  ledger.warned = [...ledger.warned, name].slice(-MOST_REMEMBERED);
  return true;
}
