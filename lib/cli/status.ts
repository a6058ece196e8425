import { type DatasetStatus, type OpenIncident, readStatus } from '../flows/status.js';
import { refText } from '../oncall/incident-events.js';
import { spanText } from '../partition/time-text.js';
import { counted, exactPercent, listed } from '../words.js';
import { withHistory } from './flags.js';
import type { SharedFlags } from './program.js';
import { printTable } from './table.js';
import { coloured, EXIT, print, printable, printJson } from './terminal.js';

export function run([name]: string[], flags: SharedFlags): Promise<number> {
  return withHistory(flags, async (session) => {
    const wanted = name ? [session.dataset(name)] : session.requireDatasets();
    const all = await readStatus(session.context);
    const statuses = all.filter((status) => wanted.some((dataset) => dataset.name === status.dataset));
    if (flags.json) statuses.forEach(printJson);
    else printStatuses(statuses, session.context.clock.now());
    return EXIT.good;
  });
}

function printStatuses(statuses: DatasetStatus[], now: number): void {
  const incidents = statuses.flatMap((status) => status.incidents);
  print(
    incidents.length === 0
      ? 'No incident is open.'
      : `${counted(incidents.length, 'open incident')}, most upstream first:`,
  );
  for (const incident of incidents) {
    print(`  ${printable(incident.title)}`);
    print(`    ${printable(incidentFacts(incident, now))}`);
  }
  print();
  printTable(
    ['dataset', 'newest partition', 'status', 'on time, 30 days', 'confirmed : dismissed', 'fails with'],
    statuses.map(statusRow),
  );
  for (const { dataset, muted } of statuses) {
    if (muted) print(printable(`${dataset} is muted until ${muted.until} by ${muted.by}: ${muted.why}`));
  }
}

function incidentFacts({ id, openedAt, paged, quiet, partitions, chain }: OpenIncident, now: number): string {
  const [root] = chain ?? [];
  const silence = root
    ? `no page: ${refText(root)} upstream covers it`
    : `no page${quiet ? ` (${quiet})` : ''}`;
  const extent =
    partitions.length > 1 ? `${counted(partitions.length, 'partition')} since ${partitions[0]}` : undefined;
  return [id, `open for ${spanText(now - Date.parse(openedAt))}`, extent, paged ? 'paged' : silence]
    .filter(Boolean)
    .join('; ');
}

function statusRow({ dataset, partition, status, slo, rulings, failsWith }: DatasetStatus): string[] {
  const budget =
    slo && slo.budgetLeft > 0 ? `${exactPercent(slo.budgetLeft)} of budget left` : 'budget spent';
  return [
    dataset,
    printable(partition ?? ''),
    status ? coloured(status) : 'no verdict yet',
    slo && slo.due > 0
      ? `${exactPercent(slo.onTime)}, ${budget}${slo.burning ? `, ${slo.burning} burn` : ''}`
      : '',
    `${rulings.confirmed} : ${rulings.dismissed}`,
    listed(
      failsWith.map((other) => `${other.dataset} (${other.times})`),
      2,
    ),
  ];
}
