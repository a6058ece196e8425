import { counted, named, percent, whole } from '../words.js';
import { MAX_EXACT_KEYS } from './key-set.js';
import type { Outcome } from './outcome.js';
import { keyId } from './probes.js';
import { countsOf, type Measured } from './readings.js';
import type { RowRule, Tolerance, UniqueRule } from './rule.js';
import type { KeyResult } from './tally.js';
import { MAX_QUARANTINED } from './watcher.js';

const LONGEST_CONDITION = 200;

export function judgeRows(rule: RowRule, { statistics: { rows }, tally }: Measured): Outcome {
  const { failed, badValues, examples } = countsOf(tally, rule.condition);
  const counts = { passed: rows - failed, failed };
  const overflows = rule.action === 'quarantine' && failed > MAX_QUARANTINED;
  if (failed <= rowsTolerated(rule.tolerate, rows) && !overflows) return counts;

  const remarks = [
    badValues > 0 && `${counted(badValues, 'row')} had a value that it can't read`,
    overflows && `no more than ${counted(MAX_QUARANTINED, 'row')} can be quarantined`,
    rule.action === 'quarantine' && !overflows && 'quarantined',
  ];
  const what = `${failed === 1 ? 'fails' : 'fail'} ${named(oneLine(rule.condition))}${suchAs(examples)}`;
  const breach = breachOf(rule.tolerate, failed, rows, [what, ...remarks.filter(Boolean)].join('; '));
  return { ...counts, breach: { ...breach, ...(overflows && { severity: 'fail' }) } };
}

export function judgeUnique(rule: UniqueRule, { statistics: { rows }, tally }: Measured): Outcome {
  const { repeats, isComplete, examples } = tally.keys.get(keyId(rule.columns)) as KeyResult;
  const counts = { passed: isComplete ? rows - repeats : 0, failed: repeats };
  if (repeats > rowsTolerated(rule.tolerate, rows)) {
    const key = rule.columns.map(named).join(', ');
    const what = `${repeats === 1 ? 'repeats' : 'repeat'} an earlier ${key}${suchAs(examples)}`;
    const breach = breachOf(rule.tolerate, repeats, rows, what);
    return { ...counts, breach: { ...breach, message: `${isComplete ? '' : 'at least '}${breach.message}` } };
  }
  if (isComplete) return counts;
  return {
    ...counts,
    undecided: `it has more than the ${counted(MAX_EXACT_KEYS, 'key')} that are counted exactly`,
  };
}

function rowsTolerated(tolerance: Tolerance, rows: number): number {
  // Rounding keeps 29% of 100 rows from being 28.999….
  return 'rows' in tolerance ? tolerance.rows : Math.floor(Number((tolerance.share * rows).toPrecision(14)));
}

function breachOf(
  tolerance: Tolerance,
  failed: number,
  rows: number,
  what: string,
): Required<Outcome>['breach'] {
  const high = rowsTolerated(tolerance, rows);
  const allowance = high > 0 ? `; ${counted(high, 'row')} would be tolerated` : '';
  return {
    observed: failed,
    expected: { low: 0, high },
    message: `${whole(failed)} of ${counted(rows, 'row')} (${percent(failed / rows)}) ${what}${allowance}`,
  };
}

function suchAs(examples: string[]): string {
  const shown = examples.filter((example) => example !== '()');
  return shown.length > 0 ? `, such as ${shown.join(', ')}` : '';
}

function oneLine(sql: string): string {
  const line = sql.replace(/\s*\n\s*/g, ' ');
  return line.length > LONGEST_CONDITION ? `${line.slice(0, LONGEST_CONDITION)}…` : line;
}
