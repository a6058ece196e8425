import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, UnreadableFile } from '../../errors.js';
import { MIB, overLimit, requireWithin, TEXT_LIMITS } from '../limits.js';
import type { DataFile } from '../source.js';

const READ_BYTES = 4 * MIB;
const CHUNK_BYTES = 2 ** 16;
/** Gzip can't shrink anything further than this. */
const GREATEST_GZIP_RATIO = 1032;

/** A file's text, unzipped and without its byte order mark. Invalid bytes become U+FFFD. */
export async function* textChunks(file: DataFile, encoding = 'utf-8'): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  let isStart = true;
  let openLine = 0;
  for await (const bytes of contentOf(file)) {
    const text = decoder.decode(bytes, { stream: true });
    if (isStart) requireText(text, encoding);
    isStart = false;
    openLine = requireShortLines(openLine, text);
    yield text;
  }
  yield decoder.decode();
}

/** Takes and gives the length of the line that has not ended yet. */
function requireShortLines(openLine: number, text: string): number {
  const firstBreak = text.search(/[\r\n]/);
  const length = openLine + (firstBreak < 0 ? text.length : firstBreak);
  if (length > TEXT_LIMITS.rowLength) {
    const advice = 'each row needs a line of its own, and Firehose its newline delimiter switched on';
    throw overLimit(TEXT_LIMITS.rowLength, 'characters in a line', advice);
  }
  if (firstBreak < 0) return length;
  const rest = text.slice(text.lastIndexOf('\n') + 1);
  return rest.length - rest.lastIndexOf('\r') - 1;
}

function requireText(start: string, encoding: string): void {
  if (start.slice(0, 100).includes('\0')) {
    throw new UnreadableFile(
      `it is not ${encoding.toUpperCase()} text, plain or gzipped; for UTF-16, set \`format.encoding\``,
    );
  }
}

async function* contentOf(file: DataFile): AsyncGenerator<Uint8Array> {
  requireWithin('the size of a text file in bytes', file.size, TEXT_LIMITS.fileBytes);
  if (file.size === 0) return;
  const first = await file.read(0, Math.min(READ_BYTES, file.size));
  if (first[0] !== 0x1f || first[1] !== 0x8b) return yield* storedChunks(file, first);
  if (file.size * GREATEST_GZIP_RATIO > TEXT_LIMITS.fileBytes) await requireUnzipsWithinLimit(file, first);
  yield* unzipped(file, first);
}

/** Unzipping is cheap beside parsing, so a file that is too large is found out first. Its trailer can't tell. */
async function requireUnzipsWithinLimit(file: DataFile, first: Uint8Array): Promise<void> {
  let size = 0;
  for await (const bytes of unzipped(file, first)) {
    size += bytes.length;
    if (size > TEXT_LIMITS.fileBytes)
      throw overLimit(TEXT_LIMITS.fileBytes, 'bytes once unzipped', 'split it');
  }
}

async function* unzipped(file: DataFile, first: Uint8Array): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  try {
    // A failure on either side reaches the reader of the last stream.
    yield* pipeline(Readable.from(storedChunks(file, first)), gunzip, () => {});
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith?.('Z_')) throw cause;
    throw new UnreadableFile(`its gzip data is cut short or damaged: ${messageOf(cause)}`, { cause });
  }
  // At a zero byte between two members, zlib stops without a word.
  if (gunzip.bytesWritten < file.size) {
    throw new UnreadableFile(
      `its gzip data is damaged: it ends at byte ${gunzip.bytesWritten} of ${file.size}`,
    );
  }
}

async function* storedChunks(file: DataFile, first: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < file.size; start += READ_BYTES) {
    const bytes = start === 0 ? first : await file.read(start, Math.min(start + READ_BYTES, file.size));
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
}
