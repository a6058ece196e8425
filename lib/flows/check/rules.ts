import { digestOf } from '../../digest.js';
import type { Checked } from '../../judge/finding.js';
import type { Verdict } from '../../oncall/verdict.js';
import { judgeRules } from '../../rules/judge-rules.js';
import type { Measured } from '../../rules/readings.js';
import type { RowRule } from '../../rules/rule.js';
import type { Tally } from '../../rules/tally.js';
import type { Context } from '../ports.js';
import { FORMAT } from '../records/store.js';
import type { Subject } from './subject.js';

/** The rules' part of a verdict. */
export interface Ruled extends Checked {
  fields: Pick<Verdict, 'rules' | 'quarantine'>;
}

/** Query engines limit the length of a line. */
const ROWS_A_LINE = 10_000;

/** Judges a partition by its rules, and writes the list of its quarantined rows. */
export async function applyRules(
  context: Context,
  { dataset, partition, listing }: Subject,
  measured: Measured,
): Promise<Ruled> {
  const { findings, skipped, counts } = judgeRules(dataset, measured);
  const fields: Ruled['fields'] = { rules: counts.length > 0 ? counts : undefined, quarantine: undefined };
  const quarantining = dataset.rules.filter((rule): rule is RowRule => rule.action === 'quarantine');
  if (quarantining.length > 0) {
    const name = digestOf(dataset.location, partition.name, listing.fingerprint, quarantining);
    const path = `quarantine/v${FORMAT}/dataset=${dataset.name}/date=${partition.period.date}/${name}.jsonl`;
    // It is written even when empty, so that readers need only one query.
    await context.files.put(
      path,
      quarantining.flatMap((rule) => [...linesOf(rule, measured.tally)]).join(''),
    );
    fields.quarantine = context.files.uriOf(path);
  }
  return { findings, skipped, fields };
}

function* linesOf({ name, condition }: RowRule, tally: Tally): Iterable<string> {
  for (const { file, rows } of tally.conditions.get(condition)?.listed ?? []) {
    for (let start = 0; start < rows.length; start += ROWS_A_LINE) {
      yield `${JSON.stringify({ rule: name, file, rows: rows.slice(start, start + ROWS_A_LINE) })}\n`;
    }
  }
}

/** The same rows in other files may fare differently under a rule on files, bytes or types. */
export function rulesAgree(verdict: Verdict, { findings, fields }: Ruled): boolean {
  const gist = (found: Verdict['findings'], counts: Verdict['rules']): string => {
    const breaches = found.filter(({ signal }) => signal === 'rule');
    return JSON.stringify([counts, breaches.map(({ check, severity }) => `${check} ${severity}`).sort()]);
  };
  return gist(verdict.findings, verdict.rules) === gist(findings, fields.rules);
}
