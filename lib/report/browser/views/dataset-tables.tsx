import type { VNode } from 'preact';
import { sum } from 'simple-statistics';
import type { Grain } from '../../../partition/period.js';
import type { RuleCount } from '../../../rules/rule.js';
import { counted, whole } from '../../../words.js';
import type { PartitionDetail, SchemaChange } from '../../model.js';
import { failuresOfRule } from '../charts/cause.js';
import { Timeline } from '../charts/timeline.js';
import { bandText, share, span } from '../format.js';
import { Badge, Message, PartitionLink, Section, Table } from '../parts/common.js';

function ruleIn({ verdict }: PartitionDetail, name: string): RuleCount | undefined {
  return verdict.rules?.find((rule) => rule.name === name);
}

export function countCells({ passed, failed }: Pick<RuleCount, 'passed' | 'failed'>): (string | undefined)[] {
  return [whole(passed), whole(failed), passed + failed > 0 ? share(failed / (passed + failed)) : undefined];
}

export function RuleHistory({
  partitions,
  grain,
}: {
  partitions: PartitionDetail[];
  grain: Grain;
}): VNode | null {
  const names = new Set(partitions.flatMap(({ verdict }) => verdict.rules?.map(({ name }) => name) ?? []));
  if (names.size === 0) return null;
  const rules = [...names].map((name) => {
    const counts = partitions.flatMap((partition) => ruleIn(partition, name) ?? []);
    return {
      name,
      passed: sum(counts.map(({ passed }) => passed)),
      failed: sum(counts.map(({ failed }) => failed)),
      lastFailed: partitions.findLast((partition) => ruleIn(partition, name)?.failed),
    };
  });
  const rows = rules.map((rule) => [
    rule.name,
    ...countCells(rule),
    rule.lastFailed ? <PartitionLink to={rule.lastFailed.verdict} /> : 'never',
  ]);
  return (
    <Section title="Rules" note="A row rule counts rows; a rule on a metric counts partitions.">
      <div class="stack">
        <Table
          label="Counts of each rule"
          head={['Rule', 'Passed', 'Failed', 'Share failed', 'Last failed']}
          rows={rows}
        />
        <div class="pair">
          {rules
            .filter(({ failed }) => failed > 0)
            .map(({ name }) => (
              <Timeline {...failuresOfRule(name)} partitions={partitions} grain={grain} />
            ))}
        </div>
      </div>
    </Section>
  );
}

function changeText({ column, from, to }: SchemaChange['changes'][number]): string {
  if (from === undefined) return `\`${column}\` was added, as ${to}`;
  return to === undefined ? `\`${column}\` was dropped` : `\`${column}\` changed from ${from} to ${to}`;
}

export function SchemaHistory({
  dataset,
  history,
}: {
  dataset: string;
  history: SchemaChange[];
}): VNode | null {
  if (history.length === 0) return null;
  const rows = history.toReversed().map(({ partition, isFirst, changes }) => [
    <PartitionLink to={{ dataset, partition }} />,
    isFirst ? (
      <details open={changes.length <= 12}>
        <summary>First in this report, with {counted(changes.length, 'column')}</summary>
        <ul class="inline">
          {changes.map(({ column, to }) => (
            <li>
              <code>{column}</code> <span class="note">{to}</span>
            </li>
          ))}
        </ul>
      </details>
    ) : (
      changes.map((change) => (
        <p class="prose">
          <Message text={changeText(change)} />
        </p>
      ))
    ),
  ]);
  return (
    <Section title="Schema history">
      <Table label="Changes of the schema" head={['Partition', 'Change']} rows={rows} />
    </Section>
  );
}

export function PartitionTable({ partitions }: { partitions: PartitionDetail[] }): VNode {
  const rows = partitions.toReversed().map(({ verdict, rows, delay, isBackfill }) => {
    const notes = [
      verdict.change?.kind ?? (isBackfill && 'backfill'),
      verdict.ruling && `ruled ${verdict.ruling.as}`,
      verdict.findings[0]?.message,
    ];
    return [
      <PartitionLink to={verdict} />,
      <Badge status={verdict.status} />,
      rows && whole(rows.value),
      rows && bandText(rows, whole),
      delay && span(delay.value),
      <p class="prose">
        <Message text={notes.filter(Boolean).join(' · ')} />
      </p>,
    ];
  });
  return (
    <Section title="Partitions">
      <Table
        label="Verdicts, newest first"
        head={['Partition', 'Status', 'Rows', 'Expected', 'Delay', 'Notes']}
        rows={rows}
      />
    </Section>
  );
}
