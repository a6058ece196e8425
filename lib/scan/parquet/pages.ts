import { crc32 } from 'node:zlib';
import type { PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { viewOf } from '../../profile/batch.js';
import { PARQUET_LIMITS, requireWithin } from '../limits.js';
import { decoding, isCount } from './decoding.js';
import type { RangeStream } from './windows.js';

const USUAL_HEADER_BYTES = 1024;

export interface StoredPage {
  header: PageHeader;
  /** Still compressed. */
  body: Uint8Array;
}

/** The next page, with its sizes and its checksum verified. `place` names the column in errors. */
export async function readPage(stream: RangeStream, place: string): Promise<StoredPage> {
  const header = await readHeader(stream, place);
  decoding(place, () => checkSizes(header, stream.remaining));
  const body = await stream.peek(header.compressed_page_size);
  stream.skip(body.length);
  decoding(place, () => {
    if (header.crc !== undefined && header.crc >>> 0 !== crc32(body))
      throw new Error('a page fails its checksum');
  });
  return { header, body };
}

/** A header does not give its own length, and statistics can make it long. */
async function readHeader(stream: RangeStream, place: string): Promise<PageHeader> {
  for (let length = USUAL_HEADER_BYTES; ; length *= 128) {
    const reader = { view: viewOf(await stream.peek(length)), offset: 0 };
    const isLastTry = length >= Math.min(stream.remaining, PARQUET_LIMITS.pageHeaderBytes);
    const header = decoding(place, () => {
      if (stream.remaining === 0) throw new Error('its pages hold fewer values than the footer says');
      try {
        return parquetHeader(reader);
      } catch (cause) {
        if (isLastTry) throw new Error("a page's header is not valid", { cause });
        return undefined;
      }
    });
    if (!header) continue;
    stream.skip(reader.offset);
    return header;
  }
}

function checkSizes(header: PageHeader, remaining: number): void {
  const { compressed_page_size: stored, uncompressed_page_size: whole } = header;
  if (!isCount(stored) || !isCount(whole)) throw new Error("a page's header gives no size");
  if (stored > remaining) throw new Error('a page runs past the end of the column');
  requireWithin("a page's size in bytes", Math.max(stored, whole), PARQUET_LIMITS.pageBytes);
}
