import { expect, test, vi } from 'vitest';
import { UnreadableFile } from '../../lib/errors.js';
import { decodeProfile, encodeProfile } from '../../lib/profile/codec.js';
import { emptyProfile } from '../../lib/profile/profile.js';
import { summarize } from '../../lib/profile/summarize.js';
import { columnsOf, duckdbFile, profileOf, statisticsOf, writtenFile } from '../scan/files.js';

const statisticsOfQuery = async (select, settings) => statisticsOf(await duckdbFile(select), settings);
const hashOf = async (select) => (await statisticsOfQuery(select)).rowHashes.hash;
const range = (length, make) => Array.from({ length }, (_, i) => make(i));

test("a profile too long for a string is its file's fault, and is not tried again", () => {
  const stringify = vi.spyOn(JSON, 'stringify').mockImplementationOnce(() => 'x'.repeat(2 ** 40));
  expect(() => encodeProfile(emptyProfile())).toThrow(UnreadableFile);
  stringify.mockRestore();
});

test('no files are no rows', () => {
  expect(summarize(decodeProfile(encodeProfile(emptyProfile())))).toMatchObject({
    rows: 0,
    files: 0,
    columns: [],
  });
});

test('frequent values are complete up to 256', async () => {
  const { few, more } = columnsOf(
    await statisticsOfQuery('SELECT i % 256 AS few, i % 257 AS more FROM range(2560) t(i)'),
  );
  expect(few.frequentIsComplete).toBe(true);
  expect(few.frequent.map(({ count }) => count)).toEqual(range(256, () => 10));
  expect(more.frequentIsComplete).toBe(false);
});

test('a heavy hitter that comes late among unique values is found, with a close lower bound', async () => {
  const select =
    'SELECT CASE WHEN i >= 200000 AND i % 20 = 0 THEN -1 ELSE i END AS x FROM range(400000) t(i)';
  const [top] = (await statisticsOfQuery(select)).columns[0].frequent;
  expect(top.value).toBe('-1');
  expect(top.count).toBeGreaterThan(9000);
  expect(top.count).toBeLessThanOrEqual(10_000);
});

test('shapes tell case, digits and other scripts apart', async () => {
  const data = ['Route 66', 'Lane 1', 'ROUTE 66', 'route', 'Zürich', '', 'a-'.repeat(20)];
  const { text } = (await statisticsOf(writtenFile([{ name: 'x', data }]))).columns[0];
  expect(text).toMatchObject({ minLength: 0, maxLength: 40, empty: 1 });
  expect(Object.fromEntries(text.shapes.map(({ value, count }) => [value, count]))).toEqual({
    'Aa 9': 2,
    'A 9': 1,
    a: 1,
    Aéa: 1,
    '': 1,
    [`${'a-'.repeat(8)}…`]: 1,
  });
});

test('the row hash ignores order, but not which values share a row or a column', async () => {
  const hash = await hashOf('FROM (VALUES (1, 2), (3, 4)) t(a, b)');
  expect(await hashOf('FROM (VALUES (4, 3), (2, 1)) t(b, a)')).toBe(hash);
  expect(await hashOf('FROM (VALUES (1, 4), (3, 2)) t(a, b)')).not.toBe(hash);
  expect(await hashOf('FROM (VALUES (2, 1), (4, 3)) t(a, b)')).not.toBe(hash);
});

test('lists that differ only in layout are not duplicates', async () => {
  const lists = [
    'NULL',
    '[]',
    '[NULL]',
    '[[]]',
    '[[NULL]]',
    '[[1, 2]]',
    '[[2, 1]]',
    '[[1], [2]]',
    '[[1, 2]]',
  ];
  const { rowHashes } = await statisticsOfQuery(`FROM (VALUES ${lists.map((list) => `(${list})`)}) t(x)`);
  expect(rowHashes).toMatchObject({ duplicates: 1, duplicatesAreExact: true });
  expect(rowHashes.multiplicities).toEqual([
    [1, lists.length - 2],
    [2, 1],
  ]);
});

test.each([
  ['none', 'i', 0],
  ['spread out', 'i % 270000', 30_000],
  ['all one row', 'greatest(i, 100000)', 100_000],
])('duplicates among many rows are estimated: %s', async (_, value, truth) => {
  const { rowHashes } = await statisticsOfQuery(`SELECT ${value} AS x FROM range(300000) t(i)`);
  expect(rowHashes.duplicatesAreExact).toBe(false);
  expect(Math.abs(rowHashes.duplicates - truth)).toBeLessThanOrEqual(0.06 * truth);
});

test('segments and files count their rows and nulls, whatever the names', async () => {
  const select = `FROM (VALUES ('constructor', NULL), ('constructor', 1), (NULL, NULL)) t(region, "__proto__")`;
  const { segments, byFile } = summarize(
    decodeProfile(encodeProfile(await profileOf(await duckdbFile(select), { segments: ['Region'] }))),
  );
  const flat = ({ name, rows, nulls }) => [name, rows, ...Object.entries(nulls).flat()];
  expect(segments[0].values.map(flat)).toEqual([
    ['constructor', 2, '__proto__', 1],
    ['(null)', 1, 'region', 1, '__proto__', 1],
  ]);
  expect(byFile.map(flat)).toEqual([['part-0', 3, 'region', 1, '__proto__', 2]]);
});

test('past the cap, the same segments are kept however the rows are split', async () => {
  const data = range(3000, (i) => `shop ${i % 1000}`);
  const segmentsOf = async (parts) =>
    (
      await statisticsOf(
        parts.map((part) => writtenFile([{ name: 'x', data: part }])),
        { segments: ['x'] },
      )
    ).segments;
  const [whole] = await segmentsOf([data]);
  expect(whole.capped).toBe(true);
  expect(whole.values.map(({ rows }) => rows)).toEqual(range(256, () => 3));
  expect(await segmentsOf([data.slice(2900), data.slice(0, 700), data.slice(700, 2900)])).toEqual([whole]);
});

test('files that disagree are reported, but an empty file has no say', async () => {
  const statistics = await statisticsOf([
    await duckdbFile('SELECT i AS x, 1 AS y FROM range(5) t(i)', { path: 'a' }),
    await duckdbFile("SELECT 'text' AS x", { path: 'b' }),
    await duckdbFile('SELECT true AS z WHERE false', { path: 'c' }),
  ]);
  expect(statistics.columns).toMatchObject([
    { name: 'x', type: 'int64', count: 6, nulls: 0 },
    { name: 'y', count: 6, nulls: 1 },
  ]);
  expect(statistics.schemaConflicts).toMatchObject([
    { column: 'x', variants: [{ type: 'int64' }, { type: 'string', files: 1, example: 'b' }] },
    { column: 'y', variants: [{ type: 'int32' }, { type: null, files: 1, example: 'b' }] },
  ]);
});

test('2,000 small files keep quantiles within 1% of rank', async () => {
  const files = range(2000, (file) =>
    writtenFile([{ name: 'x', type: 'DOUBLE', data: range(50, (i) => ((file * 50 + i) * 7919) % 100_000) }], {
      path: `${file}`,
    }),
  );
  const { columns, files: count } = await statisticsOf(files);
  expect(count).toBe(2000);
  for (const [percent, value] of columns[0].numeric.percentiles.entries()) {
    expect(Math.abs(value / 1000 - percent)).toBeLessThan(1);
  }
});
