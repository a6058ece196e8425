// Lays out real flights as a daily table, damages one day, removes another, and lets lakegate find both.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { cliIn } from '../run-cli.js';
import { damage, flightDays, writeDay } from './lay-out.js';
import { routesOf } from './routes.js';

const FOLDER = fileURLToPath(new URL('../../demo', import.meta.url));
const DAYS = 42;
const DAMAGED = '2001-02-06';
const REMOVED = '2001-02-09';
const NOW = '2001-02-12T09:00:00Z';
const HOUR = 3_600_000;

const CONFIG = `defaults:
  freshness: { within: 3h, since: 2001-01-01 }
datasets:
  flights:
    location: flights
  routes:
    location: routes
    upstream: [flights]
`;

async function layOut(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  writeFileSync(`${FOLDER}/lakegate.yaml`, CONFIG);
  for (const day of await flightDays(DAYS)) {
    if (day.date === REMOVED) continue;
    const rows = day.date === DAMAGED ? damage(day.rows) : day.rows;
    writeDay(`${FOLDER}/flights`, { ...day, rows }, new Date(Date.parse(day.date) + 26 * HOUR));
    writeDay(
      `${FOLDER}/routes`,
      { ...day, rows: routesOf(rows) },
      new Date(Date.parse(day.date) + 26.5 * HOUR),
    );
  }
}

const { run, show } = cliIn(FOLDER, NOW);

function statusOf(date: string): string {
  return JSON.parse(run('gate', 'flights', `dt=${date}`, '--json')).status;
}

console.log(
  `Laying out ${DAYS} days of US flights in ./demo, with ${DAMAGED} damaged and ${REMOVED} removed.`,
);
await layOut();
show('check', 'flights');
// A second table is built from the first. It inherits both faults, and pages for neither.
run('check', 'routes');
show('sweep');
show('events', '--type', 'incident');
show('status');
show('report', '--out', 'report.html');

const caughtBoth = statusOf(DAMAGED) === 'fail' && statusOf(REMOVED) === 'missing';
console.log(
  caughtBoth ? `\nCaught both: ${DAMAGED} failed and ${REMOVED} is missing.` : '\nlakegate missed a fault.',
);
console.log(`Open the report: ${pathToFileURL(`${FOLDER}/report.html`)}`);
process.exitCode = caughtBoth ? 0 : 1;
