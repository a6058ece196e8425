// Checks three days of orders against lakegate.yaml, then reads one day without its quarantined rows.
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { cliIn } from '../run-cli.js';

const ROWS = 2000;

const WITHOUT_QUARANTINED = `
  SELECT * EXCLUDE (filename, file_row_number)
  FROM read_parquet($files, filename = true, file_row_number = true) AS data
  ANTI JOIN (
    SELECT file, unnest(rows) AS row
    FROM read_json($quarantine, format = 'newline_delimited', columns = {file: 'VARCHAR', rows: 'BIGINT[]'})
  ) AS bad ON bad.file = data.filename AND bad.row = data.file_row_number`;

interface Orders {
  order_id: bigint[];
  email: string[];
  age: number[];
  status: string[];
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lakegate-rules-')));

function writeDay(day: number, spoil: (orders: Orders) => void = () => {}): void {
  const rows = [...Array(ROWS).keys()];
  const orders: Orders = {
    order_id: rows.map((row) => BigInt(day * ROWS + row)),
    email: rows.map((row) => `buyer${(row * 7 + day) % 900}@example.com`),
    age: rows.map((row) => 18 + ((row * 13 + day) % 60)),
    status: rows.map((row) => (row % 40 === day ? 'refunded' : 'paid')),
  };
  spoil(orders);
  const columnData = Object.entries(orders).map(([name, data]) => ({ name, data }));
  const partition = join(folder, `orders/dt=2026-04-0${day}`);
  mkdirSync(partition, { recursive: true });
  writeFileSync(join(partition, 'part-0.parquet'), new Uint8Array(parquetWriteBuffer({ columnData })));
}

const { run, show } = cliIn(folder, '2026-04-04T03:00:00Z');

try {
  copyFileSync(new URL('lakegate.yaml', import.meta.url), join(folder, 'lakegate.yaml'));
  writeDay(1);
  writeDay(2, ({ email }) => email.fill('unknown', 17, 20));
  writeDay(3, ({ age, order_id }) => {
    age.fill(150, 0, 12);
    order_id[1999] = 6042n;
  });
  show('check');

  const { quarantine } = JSON.parse(run('gate', 'orders', 'dt=2026-04-02', '--json'));
  const duckdb = await (await DuckDBInstance.create(':memory:')).connect();
  const files = join(folder, 'orders/dt=2026-04-02/*.parquet');
  const clean = await duckdb.runAndReadAll(WITHOUT_QUARANTINED, { files, quarantine });
  console.log(`\nDuckDB reads ${clean.currentRowCount} of the ${ROWS} rows of dt=2026-04-02.`);
} finally {
  rmSync(folder, { recursive: true });
}
