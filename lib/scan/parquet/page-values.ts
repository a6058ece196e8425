// biome-ignore-all lint/style/noNonNullAssertion: typed arrays are indexed within their bounds

import type { Encoding } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { UnreadableFile } from '../../errors.js';
import { MAX_RUN_LENGTH, type NumberValues, type Run, type Values, viewOf } from '../../profile/batch.js';
import { sharedArray } from '../../profile/kernels/kernels.js';
import { PARQUET_LIMITS, requireWithin } from '../limits.js';
import { deltaBytesToPlain, readDeltaIntegers } from './delta.js';
import { endsEarly, HybridDecoder } from './hybrid.js';
import type { Leaf } from './leaves.js';
import { PlainDecoder } from './plain.js';

/** Gives a page's next values, for one run. */
export type ValueReader = (count: number) => Pick<Run, 'values' | 'indices'>;

export interface EncodedValues {
  encoding: Encoding;
  bytes: Uint8Array;
  /** The page's slots, of which some may be null. */
  slots: number;
  countValues(): number;
}

const BOOLEANS: NumberValues = {
  form: 'numbers',
  count: 2,
  numbers: Float64Array.of(0, 1),
  remainders: undefined,
  wide: undefined,
};
const runIndices = sharedArray(Int32Array, MAX_RUN_LENGTH);

/** Dictionaries and PLAIN are read in place. The rarer encodings are turned into PLAIN first. */
export function valueReader(leaf: Leaf, page: EncodedValues, dictionary: Values | undefined): ValueReader {
  const { encoding, bytes } = page;
  if (leaf.storage === 'boolean') {
    if (encoding === 'PLAIN') return indexReader(HybridDecoder.ofBits(bytes), BOOLEANS);
    if (encoding === 'RLE') return indexReader(new HybridDecoder(bytes.subarray(4), 1, 2), BOOLEANS);
  }
  if (bytes.length > 0 && (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY')) {
    if (!dictionary) throw new Error('a page needs a dictionary, and there is none');
    return indexReader(new HybridDecoder(bytes.subarray(1), bytes[0]!, dictionary.count), dictionary);
  }
  const decoder = new PlainDecoder(leaf, bytes.length > 0 ? toPlain(leaf, page) : bytes);
  return (count) => ({ values: decoder.readRun(count), indices: undefined });
}

function indexReader(decoder: HybridDecoder, values: Values): ValueReader {
  return (count) => {
    decoder.read(runIndices, count);
    return { values, indices: runIndices };
  };
}

function toPlain({ element: { type }, width }: Leaf, page: EncodedValues): Uint8Array {
  const { encoding, bytes, slots } = page;
  const isBytes = type === 'BYTE_ARRAY' || type === 'FIXED_LEN_BYTE_ARRAY';
  if (encoding === 'PLAIN') return bytes;
  if (encoding === 'DELTA_BINARY_PACKED' && (type === 'INT32' || type === 'INT64')) {
    return new Uint8Array(readDeltaIntegers(bytes, slots, width / 4).words.buffer);
  }
  if (encoding === 'DELTA_BYTE_ARRAY' && isBytes) return deltaBytesToPlain(bytes, slots, width, true);
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && isBytes) return deltaBytesToPlain(bytes, slots, width, false);
  if (encoding === 'BYTE_STREAM_SPLIT' && width > 0) return joinStreams(bytes, page.countValues(), width);
  if (encoding === 'ALP' && (type === 'FLOAT' || type === 'DOUBLE')) {
    requireWithin("a decoded page's size in bytes", slots * width, PARQUET_LIMITS.pageBytes);
    const floats = alpDecode({ view: viewOf(bytes), offset: 0 }, page.countValues(), type);
    return new Uint8Array((floats as Float32Array | Float64Array).buffer);
  }
  throw new UnreadableFile(`${encoding ?? 'an unknown'} encoding is not supported for ${type}`);
}

function joinStreams(streams: Uint8Array, count: number, width: number): Uint8Array {
  if (streams.length !== count * width) throw endsEarly();
  const plain = new Uint8Array(streams.length);
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < count; i++) plain[i * width + byte] = streams[byte * count + i]!;
  }
  return plain;
}
