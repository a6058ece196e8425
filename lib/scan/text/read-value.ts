import type { Reading } from '../../profile/guess.js';
import type { PlainNumber } from './number-marks.js';

const SHORT_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;
/** No number, time, boolean or placeholder starts so. */
const PLAINLY_WORDS = /^[^\s\d+\-.#tfni]/i;
const INTEGER = /^[+-]?\d+$/;
const PADDED = /^\+|^-?0\d/;
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?$/i;
const NOT_FINITE = /^([+-]?)(inf|infinity|nan)$/i;
const BOOLEAN = /^(true|false)$/i;
const PLACEHOLDER = /^(|-|#?n\/?a|null|none)$/i;
const ISO_TIME =
  /^\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::([0-5]\d)(?:\.(\d{1,9}))?)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?)?$/;
const DATE_LENGTH = '2026-04-05'.length;
/** No longer text is a number or a time. */
const LONGEST = 48;
const ZERO = '0'.charCodeAt(0);
const calendar = new Date(0);
const INT64_END = 2n ** 63n;

/** What a text stands for. `number` counts as a batch does, but dates are in microseconds like timestamps. */
export interface Value {
  reading: Reading;
  number: number;
  /** What the double fails to hold: of an integer, or in nanoseconds of a time. */
  remainder?: number;
}

export const WORDS: Value = { reading: 'words', number: 0 };
const NO_VALUE: Value = { reading: 'placeholder', number: 0 };

/** Reads a CSV field, which may be anything. */
export function readField(field: string, plainNumber: PlainNumber): Value {
  if (SHORT_INTEGER.test(field)) return { reading: 'int64', number: Number(field) };
  if (PLAINLY_WORDS.test(field)) return WORDS;
  const text = field.trim();
  if (text.length > LONGEST) return WORDS;
  const value = readTime(text) ?? readNumber(plainNumber(text));
  if (value) return value;
  if (BOOLEAN.test(text)) return { reading: 'boolean', number: Number(text.length === 'true'.length) };
  return PLACEHOLDER.test(text) ? NO_VALUE : WORDS;
}

export function readNumber(text: string): Value | undefined {
  if (INTEGER.test(text)) return readInteger(text);
  if (DECIMAL.test(text)) return { reading: 'double', number: Number(text) + 0 };
  const [, sign, word] = NOT_FINITE.exec(text) ?? [];
  if (!word) return undefined;
  return { reading: 'double', number: /nan/i.test(word) ? Number.NaN : Number(`${sign}Infinity`) };
}

function readInteger(text: string): Value {
  const number = Number(text) + 0;
  if (PADDED.test(text)) return { reading: 'digits', number };
  if (Number.isSafeInteger(number)) return { reading: 'int64', number };
  const exact = BigInt(text);
  if (exact >= INT64_END || exact < -INT64_END) return { reading: 'digits', number };
  return { reading: 'int64', number, remainder: Number(exact - BigInt(number)) };
}

/** Only ISO 8601, since 01/02/2026 has two meanings. A time without a zone counts as UTC, as in Parquet. */
export function readTime(text: string): Value | undefined {
  const match = text[4] === '-' && ISO_TIME.exec(text);
  const midnight = match ? midnightOf(text) : undefined;
  if (!match || midnight === undefined) return undefined;
  if (text.length === DATE_LENGTH) return { reading: 'date', number: midnight * 1000 };

  const [, second, fraction, sign, zoneHour, zoneMinute] = match;
  const offset = sign ? Number(`${sign}1`) * (60 * Number(zoneHour) + Number(zoneMinute ?? 0)) : 0;
  const minutes = 60 * twoDigitsAt(text, 11) + twoDigitsAt(text, 14) - offset;
  const millis = midnight + 1000 * (60 * minutes + (second ? twoDigitsAt(text, 17) : 0));
  const micros = fraction ? Number(fraction.padEnd(6, '0').slice(0, 6)) : 0;
  const number = millis * 1000 + micros;
  if (Number.isSafeInteger(number)) return { reading: 'timestamp', number };
  // Such as 9999-12-31 23:59:59.999999, the usual end of time.
  const remainder = Number(BigInt(millis) * 1000n + BigInt(micros) - BigInt(number)) * 1000;
  return { reading: 'timestamp', number, remainder };
}

/** Of the date that starts a text, unless the calendar has no such day. */
function midnightOf(text: string): number | undefined {
  const year = 100 * twoDigitsAt(text, 0) + twoDigitsAt(text, 2);
  const month = twoDigitsAt(text, 5) - 1;
  const midnight = calendar.setUTCFullYear(year, month, twoDigitsAt(text, 8));
  return calendar.getUTCMonth() === month ? midnight : undefined;
}

function twoDigitsAt(text: string, at: number): number {
  return 10 * (text.charCodeAt(at) - ZERO) + text.charCodeAt(at + 1) - ZERO;
}
