import type { Dataset } from '../../config/config.js';
import { shortened, type Turn } from '../../oncall/apply-verdict.js';
import { type Incident, type Member, newestMember } from '../../oncall/incident.js';
import {
  failureEvent,
  failureTitle,
  refText,
  repairEvent,
  type Voice,
} from '../../oncall/incident-events.js';
import { type Ledger, post } from '../../oncall/ledger.js';
import { decidePaging, owesDecision } from '../../oncall/paging.js';
import { isReadable, isTrouble, type PartitionRef, type Verdict } from '../../oncall/verdict.js';
import { type Graph, type Node, refOf } from '../lineage/graph.js';
import { type Ancestor, ancestorsOf, coincidences, viewUpstream } from '../lineage/upstream.js';
import type { Context } from '../ports.js';
import { verdictKey } from '../records/keys.js';
import { readRecords } from '../records/store.js';
import { readVerdict, type VerdictRecord, verdictOf } from '../records/verdicts.js';
import { claimPage } from './storm.js';

/** One dataset's ledger while it is being changed. */
export interface Desk extends Voice {
  context: Context;
  graph: Graph;
  ledger: Ledger;
}

export function deskOf(context: Context, dataset: Dataset, graph: Graph, ledger: Ledger): Desk {
  return { context, dataset, graph, ledger, now: context.clock.now(), stack: context.stack };
}

function nodesOf({ dataset, graph }: Desk, members: Member[]): Node[] {
  return members.flatMap(({ partition }) => graph.nodeOf({ dataset: dataset.name, partition }) ?? []);
}

/** Decides whether an incident pages, and says so if that or `hasNews` is worth a message. */
export async function reviewIncident(desk: Desk, incident: Incident, hasNews: boolean): Promise<void> {
  const { context, dataset, graph, ledger } = desk;
  incident.reviewAt = undefined;
  if (incident.replayed || dataset.alert === 'off') return;

  const node = graph.nodeOf(incident.latest);
  const wasWaitingForRepair = incident.cover?.repairedAt === undefined;
  const earlierRoot = rootOf(incident);
  const ancestors = node ? await ancestorsOf(context, graph, node) : [];
  const action = owesDecision(incident) ? await decide(desk, incident, ancestors) : 'quiet';
  const isAnnounced = incident.seq > 0;
  // The root's all-clear goes to the root's owner, so this dataset's owner needs word of their own.
  const mayRerunNow = wasWaitingForRepair && incident.cover?.repairedAt !== undefined;
  const hasNewRoot = rootOf(incident) !== undefined && rootOf(incident) !== earlierRoot;
  const isWorthTelling = isAnnounced ? hasNews || mayRerunNow || hasNewRoot : action !== 'wait';
  if (action !== 'page' && !isWorthTelling) return;

  const affects = node ? await graph.descendantsOf([node]) : [];
  const notes = {
    page: action === 'page',
    affects: affects.map(refOf),
    coincided: coincidences(ancestors),
    mute: ledger.mute,
  };
  post(ledger, failureEvent(desk, incident, notes));
}

function rootOf({ cover }: Incident): string | undefined {
  return cover?.chain[0] && refText(cover.chain[0]);
}

async function decide(
  desk: Desk,
  incident: Incident,
  ancestors: Ancestor[],
): Promise<'page' | 'quiet' | 'wait'> {
  const { context, dataset, graph, ledger, now } = desk;
  const upstream = await viewUpstream(context, graph, incident, ancestors);
  const decision = decidePaging(incident, { dataset, ledger, upstream, oncall: context.config.oncall }, now);
  incident.quiet = decision.quiet;
  incident.cover = decision.cover;
  incident.waitingSince = decision.waitingSince;
  incident.reviewAt = decision.reviewAt;
  if (decision.action !== 'page') return decision.action;

  incident.paged = await claimPage(context, incident.id, failureTitle(incident.latest));
  if (!incident.paged) incident.quiet = 'storm';
  return incident.paged ? 'page' : 'quiet';
}

/** Makes an incident speak of a partition that is still in it, once the one that it spoke of has left. */
export async function refocus(desk: Desk, incident: Incident): Promise<void> {
  if (incident.members.some(({ partition }) => partition === incident.latest.partition)) return;
  const [node] = nodesOf(desk, [newestMember(incident) ?? []].flat());
  const record = node && (await readVerdict(desk.context, desk.dataset.name, node.partition));
  const verdict = record && verdictOf(record.value);
  if (verdict && isTrouble(verdict.status)) incident.latest = shortened(verdict);
}

/** Tells of a partition that left an incident. With `inBulk`, only the all-clear is worth a message. */
export async function tellRepair(
  desk: Desk,
  { incident, was }: Turn,
  verdict: Verdict,
  inBulk: boolean,
): Promise<void> {
  const isOver = incident.members.length === 0;
  if (!isOver && inBulk) return;
  if (incident.seq === 0) {
    const wasHeldBack = !incident.replayed && desk.dataset.alert !== 'off';
    // A failure that was mended while it waited on its parent is still announced, just never paged.
    if (wasHeldBack)
      post(desk.ledger, failureEvent(desk, incident, { page: false, affects: [], coincided: [] }));
    else if (!isOver || inBulk || desk.dataset.alert === 'off') return;
  }
  const isMended = isOver && !isTrouble(verdict.status);
  // Data that a person accepted as it is gives what passed downstream no reason to run again.
  const rerun = isMended ? await rerunsAfter(desk, incident.repaired, verdict.ruling !== undefined) : [];
  post(desk.ledger, repairEvent(desk, incident, { verdict, was, rerun }));
}

/** Downstream partitions that were built, or missed, while the incident was open. */
async function rerunsAfter(desk: Desk, repaired: Member[], onlyFailed: boolean): Promise<PartitionRef[]> {
  const descendants = await desk.graph.descendantsOf(nodesOf(desk, repaired));
  const keys = descendants.map(({ dataset, partition }) => verdictKey(dataset.name, partition));
  const records = await readRecords<VerdictRecord>(desk.context, keys);
  const stale = records
    .map(({ value }) => value.judged)
    .filter(({ status }) => !onlyFailed || !isReadable(status));
  const names = new Set(stale.map(refText));
  return descendants.map(refOf).filter((ref) => names.has(refText(ref)));
}
