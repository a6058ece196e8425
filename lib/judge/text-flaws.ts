import { flawPlace, flawText } from '../profile/flaws.js';
import type { Flaw } from '../profile/statistics.js';
import { counted, named, percent, quoted } from '../words.js';
import { type Reading, SHARE } from './band.js';
import type { Bench } from './bench.js';
import type { CheckName } from './check-names.js';
import { type ColumnMetrics, compact, filled } from './column-metrics.js';
import type { Finding, Severity } from './finding.js';
import { ALWAYS, each, type Gauge, shareOf } from './gauge.js';
import { againstUsual, type ColumnGauge } from './gauges/rates.js';
import type { Metrics } from './metrics.js';

const CHECKS: Record<Flaw['kind'], CheckName> = {
  ragged: 'ragged_rows',
  invalid_json: 'invalid_json',
  invalid_text: 'invalid_text',
  empty: 'empty_rows',
};
const RISE = {
  signal: 'read',
  unit: SHARE,
  watch: 'rise',
  least: 0.01,
  leastEarly: 0.03,
  isPlain: ALWAYS,
} as const;
/** A flaw in this share of the healthy partitions is a habit of the feed, and no news. */
const HABIT = 0.25;
/** Rows that can't be read in full are not checked in full, so this many warn however usual they are. */
const SHARE_TO_WARN_OF = 0.01;

/** Judges what is badly written in CSV and JSON Lines. A rise is an alarm; what is returned is the rest. */
export function judgeTextFlaws(bench: Bench): Finding[] {
  const { rows, columns } = bench.baseline.subject.metrics;
  if (rows === 0 || !columns.some(({ inferred }) => inferred)) return [];
  return [
    ...(Object.keys(CHECKS) as Flaw['kind'][]).flatMap((kind) => judgeRows(bench, kind)),
    ...columns.flatMap((column) => judgeMisfits(bench, column)),
  ];
}

function judgeRows(bench: Bench, kind: Flaw['kind']): Finding[] {
  const { metrics } = bench.baseline.subject;
  const check = CHECKS[kind];
  const flawIn = ({ flaws }: Metrics): Flaw | undefined => flaws?.find((flaw) => flaw.kind === kind);
  const shareIn = (of: Metrics): Reading | undefined => {
    const flawed = flawIn(of)?.rows ?? 0;
    return shareOf(flawed, kind === 'empty' ? of.rows + flawed : of.rows);
  };
  const flaw = flawIn(metrics);
  const share = shareIn(metrics)?.value ?? 0;
  const told = flaw
    ? `${counted(flaw.rows, 'row')} ${flawText(flaw)}, ${flawPlace(flaw)}: ${percent(share)} of all`
    : '';
  const gauge: Gauge<Metrics> = {
    ...RISE,
    check,
    read: each(shareIn),
    tell: (_, usual) => `${told}, ${againstUsual(usual)}`,
  };
  const past = bench.baseline.teachers({ check, column: null }).map((teacher) => teacher.metrics);
  if (raisesAlarm(bench, gauge, null, metrics, past) || !flaw) return [];

  const isUnchecked = kind !== 'empty' && share >= SHARE_TO_WARN_OF;
  return [note(check, null, isUnchecked || !isHabit(past, flawIn) ? 'warn' : 'info', share, told)];
}

function judgeMisfits(bench: Bench, column: ColumnMetrics): Finding[] {
  const { name, mostly } = column;
  if (!mostly) return [];
  const check = 'invalid_values';
  const past = bench.baseline
    .teachers({ check, column: name })
    .flatMap(({ metrics }) => metrics.columns.find((other) => other.name === name) ?? [])
    .filter((other) => filled(other) > 0);
  // Codes, some of them all digits, have no values that are wrong.
  const typed = (past.length > 0 ? past : [column]).filter(({ kind }) => kind !== 'text');
  if (typed.length === 0 || typed.length < past.length / 2) return [];

  const share = mostly.misfits / filled(column);
  const example = mostly.example === undefined ? '' : `, such as ${quoted(mostly.example)},`;
  const told = `${counted(mostly.misfits, 'value')} of ${named(name)}${example} can't be read as a ${mostly.family}: ${percent(share)} of all`;
  const gauge: ColumnGauge = {
    ...RISE,
    check,
    read: each((of) => shareOf(of.mostly?.misfits ?? (of.kind === 'text' ? filled(of) : 0), filled(of))),
    tell: (_, usual) => `${told}, ${againstUsual(usual)}`,
  };
  if (raisesAlarm(bench, gauge, name, column, past) || mostly.misfits === 0) return [];
  return isHabit(past, (other) => other.mostly?.misfits) ? [] : [note(check, name, 'warn', share, told)];
}

function raisesAlarm<Source>(
  bench: Bench,
  gauge: Gauge<Source>,
  column: string | null,
  subject: Source,
  past: Source[],
): boolean {
  const before = bench.sheet.alarms.length;
  bench.run(gauge, column, subject, past);
  return bench.sheet.alarms.length > before;
}

function isHabit<Source>(past: Source[], flawIn: (source: Source) => unknown): boolean {
  return past.length > 0 && past.filter(flawIn).length >= HABIT * past.length;
}

function note(
  check: CheckName,
  column: string | null,
  severity: Severity,
  share: number,
  message: string,
): Finding {
  return {
    signal: 'read',
    check,
    column,
    severity,
    observed: compact(share),
    expected: { low: null, high: 0 },
    message,
  };
}
