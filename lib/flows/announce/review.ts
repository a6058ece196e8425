import type { Dataset } from '../../config/config.js';
import { release } from '../../oncall/apply-verdict.js';
import type { Member } from '../../oncall/incident.js';
import { closingEvent } from '../../oncall/incident-events.js';
import { type Ledger, post } from '../../oncall/ledger.js';
import { backfillDigest, sloEvent } from '../../oncall/notices.js';
import { isBurning, isSmouldering, SLO_WINDOW, type Slo, sloOf } from '../../oncall/slo.js';
import { anchorOf, isOnCalendar } from '../../partition/calendar.js';
import { DAY, MINUTE, periodsBetween } from '../../partition/period.js';
import { Graph } from '../lineage/graph.js';
import type { Context } from '../ports.js';
import { allSeries } from '../records/verdicts.js';
import { BACKFILL_QUIET, changeLedger } from './change-ledger.js';
import { type Desk, deskOf, refocus, reviewIncident } from './incidents.js';

const SLO_POLL = 5 * MINUTE;

/** Does what time alone has made due in a ledger. `backfillIsOver` is for a run that has seen all there is. */
export async function reviewLedger(
  context: Context,
  dataset: Dataset,
  backfillIsOver = false,
): Promise<void> {
  const graph = await Graph.read(context);
  await changeLedger(context, dataset.name, async (ledger) => {
    const desk = deskOf(context, dataset, graph, ledger);
    expireMembers(desk);
    for (const incident of ledger.incidents) {
      await refocus(desk, incident);
      const isDue = incident.reviewAt !== undefined && incident.reviewAt <= desk.now;
      const isUntold = incident.seq === 0 || incident.waitingSince !== undefined;
      if (isDue || isUntold) await reviewIncident(desk, incident, false);
    }
    await reviewSlo(desk, false);
    const { backfill } = ledger;
    if (backfill && (backfillIsOver || backfill.lastAt + BACKFILL_QUIET <= desk.now)) {
      const isBatch = Object.keys(backfill.results).length > 1;
      if (isBatch && dataset.alert !== 'off') post(ledger, backfillDigest(desk, backfill));
      ledger.backfill = undefined;
    }
  });
}

/** Lets go of partitions that no verdict will ever repair. */
function expireMembers(desk: Desk): void {
  const { ledger, dataset, now } = desk;
  const { retention = Infinity, template } = dataset;
  const letGo = (isGone: (member: Member) => boolean, reason: string): void => {
    for (const incident of ledger.incidents) {
      release(ledger, incident, isGone);
      if (incident.members.length === 0 && incident.seq > 0)
        post(ledger, closingEvent(desk, incident, reason));
    }
  };
  letGo(({ start }) => start + retention <= now, 'it is past its retention');
  letGo(({ partition }) => !template.parse(partition), "the dataset's template no longer names it");
}

export async function sloFor(context: Context, dataset: Dataset, ledger: Ledger): Promise<Slo | undefined> {
  const { freshness, template } = dataset;
  if (!freshness) return undefined;
  const now = context.clock.now();
  const allowed = freshness.within ?? 0;
  const due = periodsBetween(now - SLO_WINDOW - allowed, now, template.grain, dataset.timezone).filter(
    (period) => {
      const deadline = anchorOf(dataset, period) + allowed;
      return deadline > now - SLO_WINDOW && deadline <= now && isOnCalendar(dataset, period);
    },
  );
  let count = 0;
  for (const { firstStart } of await allSeries(context, dataset)) {
    count += due.filter((period) => period.start >= firstStart).length;
  }
  return sloOf(ledger.overdue, count, freshness.objective, now);
}

/** Warns once on each slow burn and each spent budget, and sets the ledger's next review. */
export async function reviewSlo(desk: Desk, silently: boolean): Promise<void> {
  const { context, dataset, ledger, now } = desk;
  const slo = ledger.overdue.length > 0 ? await sloFor(context, dataset, ledger) : undefined;
  const holding: ('slow-burn' | 'budget-spent')[] = [];
  const goesOn = slo && ledger.sloWarnings.includes('slow-burn') && isSmouldering(slo);
  if (goesOn || (slo && isBurning('slow', ledger.overdue, slo.objective, now))) holding.push('slow-burn');
  if (slo && slo.late > 0 && slo.budgetLeft <= 0) holding.push('budget-spent');
  for (const warning of holding.filter((name) => !ledger.sloWarnings.includes(name))) {
    if (slo && !silently && dataset.alert !== 'off') post(ledger, sloEvent(desk, warning, slo));
  }
  ledger.sloWarnings = holding;

  const mayStartBurning =
    !holding.includes('slow-burn') && ledger.overdue.some(({ until }) => until === undefined);
  const mayExpire = dataset.retention !== undefined && ledger.incidents.length > 0;
  // A fixed time, which frequent verdicts can't put off for ever.
  const nextMidnight = (Math.floor(now / DAY) + 1) * DAY;
  if (slo && mayStartBurning) ledger.reviewAt = now + SLO_POLL;
  else ledger.reviewAt = mayExpire ? nextMidnight : undefined;
  ledger.overdue = ledger.overdue.filter(({ from }) => from > now - SLO_WINDOW);
}
