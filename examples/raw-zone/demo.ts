import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cliIn } from '../run-cli.js';
import { shipments, writeClicks, writeShipments } from './lay-out.js';

const folder = mkdtempSync(join(tmpdir(), 'lakegate-raw-zone-'));
const lake = join(folder, 'lake');
const { show } = cliIn(folder, '2026-04-24T03:00:00Z');

console.log('Twenty days of CSV, saved in three ways, and eight hours of gzipped JSON Lines.');
for (let day = 1; day <= 20; day++) writeShipments(lake, day);
for (let hour = 0; hour < 8; hour++) writeClicks(lake, hour);
show('init', 'lake');
console.log(`\n${readFileSync(join(folder, 'lakegate.yaml'), 'utf8')}`);

console.log(
  'Then rows lose their last fields, weights gain a unit, a header changes, and JSON is cut short.',
);
writeShipments(
  lake,
  21,
  shipments(21).map((row, index) => (index % 20 === 7 ? row.slice(0, 4) : row)),
);
writeShipments(
  lake,
  22,
  shipments(22).map((row, index) => (index % 8 === 3 ? row.with(3, `${row[3]} kg`) : row)),
);
writeShipments(lake, 23, shipments(23).with(0, ['shipment_id', 'country', 'sent_at', 'Weight (kg)', 'note']));
writeClicks(lake, 8, 30);
show('check');
console.log(`\nThe lake, its configuration and its state are in ${folder}.`);
