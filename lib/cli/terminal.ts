import { styleText } from 'node:util';
import { isTrouble, type Status } from '../oncall/verdict.js';

export const EXIT = { good: 0, bad: 1, misuse: 2, undecided: 3 };

export function exitCodeOf(statuses: Status[]): number {
  if (statuses.some(isTrouble)) return EXIT.bad;
  return statuses.some((status) => status === 'pending' || status === 'stale') ? EXIT.undecided : EXIT.good;
}

/** Data must not be able to send commands to a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '�');
}

export function print(line = ''): void {
  clearProgress();
  process.stdout.write(`${line}\n`);
}

/** Tells of a problem on stderr, where it can't spoil JSON. */
export function complain(text: string): void {
  clearProgress();
  for (const line of text.split('\n')) console.error(`lakegate: ${printable(line)}`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

const COLOURS = {
  pass: 'green',
  warn: 'yellow',
  fail: 'red',
  error: 'red',
  missing: 'red',
  pending: 'cyan',
  stale: 'cyan',
} as const;

export function coloured(status: Status, text: string = status): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(COLOURS[status], text) : text;
}

/** A log gets a line this often; a terminal gets one line that is redrawn. */
const LOG_EVERY_MS = 10_000;
let lastLogged = performance.now();
let isShowing = false;

export function showProgress(what: string, done: number, total: number): void {
  const text = `${printable(what)}: ${done} of ${total}`;
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[K${text}`);
    isShowing = true;
    if (done >= total) clearProgress();
  } else if (performance.now() - lastLogged > LOG_EVERY_MS) {
    process.stderr.write(`${text}\n`);
    lastLogged = performance.now();
  }
}

function clearProgress(): void {
  if (isShowing) process.stderr.write('\r\x1b[K');
  isShowing = false;
}
