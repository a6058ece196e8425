import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { UnreadableFile } from '../../../lib/errors.js';
import { scanPiece } from '../../../lib/scan/scan.js';
import { fileOf, NO_SETTINGS, statisticsOf } from '../files.js';

// The real limits take minutes to reach.
vi.mock('../../../lib/scan/limits.js', async (original) => ({
  ...(await original()),
  TEXT_LIMITS: {
    fileBytes: 1_000_000,
    values: 1000,
    malformedRows: 200,
    rowLength: 100_000,
    columns: 20,
    nestingDepth: 64,
  },
}));

const file = (path, content) => fileOf(Buffer.from(content), path);
const names = (count) => Array.from({ length: count }, (_, n) => `c${n}`).join();

test.each([
  ['1,000 values', 'a.csv', (over) => `a,b\n${'1,2\n'.repeat(500 + over)}`],
  ['1,000 values', 'a.jsonl', (over) => `{"a":[${'1,'.repeat(999 + over)}1]}`],
  ['200 rows with more or fewer', 'a.csv', (over) => `a,b\n${'1,2\n'.repeat(99)}${'1\n'.repeat(200 + over)}`],
  ['200 lines that are not valid', 'a.jsonl', (over) => `{"a":1}\n${'{\n'.repeat(200 + over)}`],
  ['100,000 characters in a line', 'a.csv', (over) => `a\r${'x\r'.repeat(200)}${','.repeat(100_000 + over)}`],
  ['100,000 characters in a line', 'a.jsonl', (over) => `{"a":"${'x'.repeat(99_992 + over)}"}\n{}`],
  ['limit of 20', 'a.csv', (over) => `${names(20 + over)}\n`],
])('%s in %s', async (cause, path, contentOf) => {
  expect((await statisticsOf(file(path, contentOf(0)))).files).toBe(1);
  const error = await statisticsOf(file(path, contentOf(1))).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UnreadableFile);
  expect(error.message).toContain(cause);
});

test('a delimiter at the end of every row but the header makes no row malformed', async () => {
  expect((await statisticsOf(file('a.csv', `a,b\n${'1,2,\n'.repeat(300)}`))).rows).toBe(300);
});

test('a file that is too large is refused unread', async () => {
  const large = { ...file('a.csv', ''), size: 1_000_001 };
  await expect(statisticsOf(large)).rejects.toThrow('over the limit of 1,000,000');
  expect(large.reads).toEqual([]);
});

test('a file that is too large once unzipped is refused before a row is parsed', async () => {
  const member = gzipSync(`${'x'.repeat(999)}\n`.repeat(600));
  const watcher = { columns: [], onBatch: vi.fn() };
  const scan = scanPiece(file('a.csv.gz', Buffer.concat([member, member])), undefined, NO_SETTINGS, watcher);
  await expect(scan).rejects.toThrow('1,000,000 bytes once unzipped');
  expect(watcher.onBatch).not.toHaveBeenCalled();
});
