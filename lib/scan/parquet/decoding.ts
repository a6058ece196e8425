import { messageOf, UnreadableFile } from '../../errors.js';

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/**
 * Runs a decoder on bytes that are already in memory, so that whatever it throws is their fault. Reads and
 * consumers stay outside, and keep their own errors.
 */
export function decoding<Result>(place: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    const verb = cause instanceof UnreadableFile ? "can't be read" : 'is damaged';
    throw new UnreadableFile(`${place} ${verb}: ${messageOf(cause)}`, { cause });
  }
}
