// biome-ignore-all lint/style/noNonNullAssertion: typed arrays are indexed within their bounds
import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from '../../profile/batch.js';
import { PARQUET_LIMITS, requireWithin } from '../limits.js';
import { endsEarly } from './hybrid.js';

// hyparquet's delta decoders make a BigInt or an array for every value, and trust the page's counts.

interface Reader {
  view: DataView;
  offset: number;
}

export interface DeltaIntegers {
  /** One word a value, or two with the low word first. */
  words: Int32Array;
  /** The bytes that follow. */
  rest: Uint8Array;
}

/** Decodes DELTA_BINARY_PACKED. Sums wrap, as they did in the writer. */
export function readDeltaIntegers(bytes: Uint8Array, maxCount: number, wordsEach: number): DeltaIntegers {
  const reader = { view: viewOf(bytes), offset: 0 };
  const blockSize = readVarInt(reader);
  const miniblocks = readVarInt(reader);
  const count = readVarInt(reader);
  const miniblockSize = blockSize / miniblocks;
  if (!(miniblocks > 0 && miniblockSize > 0 && miniblockSize % 8 === 0 && count >= 0 && count <= maxCount)) {
    throw new Error("a page's delta header is not valid");
  }
  requireWithin("a decoded page's size in bytes", 4 * wordsEach * count, PARQUET_LIMITS.pageBytes);
  const words = new Int32Array(wordsEach * count);
  let [low, high] = readZigZag64(reader);
  if (count > 0) words.set([low, high].slice(0, wordsEach));

  for (let index = 1; index < count; ) {
    const [minLow, minHigh] = readZigZag64(reader);
    const widthsAt = reader.offset;
    reader.offset += miniblocks;
    for (let miniblock = 0; miniblock < miniblocks && index < count; miniblock++) {
      const width = reader.view.getUint8(widthsAt + miniblock);
      const end = Math.min(count, index + miniblockSize);
      let bit = 8 * reader.offset;
      if (width > 64 || bit + (end - index) * width > 8 * bytes.length) throw endsEarly();
      for (; index < end; index++, bit += width) {
        const sum = (low >>> 0) + (minLow >>> 0) + (bitsAt(bytes, bit, Math.min(32, width)) >>> 0);
        low = sum | 0;
        words[index * wordsEach] = low;
        if (wordsEach === 1) continue;
        const deltaHigh = width > 32 ? bitsAt(bytes, bit + 32, width - 32) : 0;
        high = (high + minHigh + deltaHigh + Math.floor(sum / 2 ** 32)) | 0;
        words[2 * index + 1] = high;
      }
      reader.offset += (miniblockSize * width) / 8;
    }
  }
  return { words, rest: bytes.subarray(reader.offset) };
}

/** Turns DELTA_BYTE_ARRAY, or DELTA_LENGTH_BYTE_ARRAY if not `sharesPrefixes`, into PLAIN. */
export function deltaBytesToPlain(
  bytes: Uint8Array,
  maxCount: number,
  width: number,
  sharesPrefixes: boolean,
): Uint8Array {
  const prefixes = sharesPrefixes ? readDeltaIntegers(bytes, maxCount, 1) : undefined;
  const { words: suffixes, rest } = readDeltaIntegers(prefixes?.rest ?? bytes, maxCount, 1);
  const shared = prefixes?.words ?? new Int32Array(suffixes.length);
  const lengthBytes = width === 0 ? 4 : 0;
  const plain = new Uint8Array(
    checkedSize(shared, suffixes, rest.length, width) + lengthBytes * suffixes.length,
  );
  const view = viewOf(plain);
  for (let i = 0, from = 0, to = 0, previous = 0; i < suffixes.length; i++) {
    const prefix = shared[i]!;
    const suffix = suffixes[i]!;
    if (width === 0) view.setInt32(to, prefix + suffix, true);
    to += lengthBytes;
    for (let k = 0; k < prefix; k++) plain[to + k] = plain[previous + k]!;
    previous = to;
    to += prefix;
    for (let k = 0; k < suffix; k++) plain[to++] = rest[from++]!;
  }
  return plain;
}

function checkedSize(prefixes: Int32Array, suffixes: Int32Array, available: number, width: number): number {
  let size = 0;
  let stored = 0;
  let length = 0;
  if (prefixes.length !== suffixes.length) throw endsEarly();
  for (let i = 0; i < suffixes.length; i++) {
    const isValid = prefixes[i]! >= 0 && prefixes[i]! <= length && suffixes[i]! >= 0;
    length = prefixes[i]! + suffixes[i]!;
    if (!isValid || (width > 0 && length !== width))
      throw new Error('a page has a value of an impossible length');
    size += length;
    stored += suffixes[i]!;
  }
  if (stored > available) throw endsEarly();
  requireWithin("a decoded page's size in bytes", size, PARQUET_LIMITS.pageBytes);
  return size;
}

/** Up to 32 bits, lowest first. */
function bitsAt(bytes: Uint8Array, bit: number, width: number): number {
  if (width === 0) return 0;
  let at = bit >>> 3;
  let value = bytes[at]! >>> (bit & 7);
  for (let held = 8 - (bit & 7); held < width; held += 8) value |= bytes[++at]! << held;
  return value & (-1 >>> (32 - width));
}

function readZigZag64(reader: Reader): [low: number, high: number] {
  let low = 0;
  let high = 0;
  for (let shift = 0; shift < 70; shift += 7) {
    const byte = reader.view.getUint8(reader.offset++);
    const bits = byte & 0x7f;
    if (shift < 32) low |= bits << shift;
    if (shift >= 28) high |= shift === 28 ? bits >>> 4 : bits << (shift - 32);
    if (byte < 0x80) {
      const sign = -(low & 1);
      return [((low >>> 1) | (high << 31)) ^ sign, (high >>> 1) ^ sign];
    }
  }
  throw new Error('a page has a number of more than 64 bits');
}
