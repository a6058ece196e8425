import type { VNode } from 'preact';
import { median, sum } from 'simple-statistics';
import type { SegmentStatistics, SliceStatistics } from '../../../profile/statistics.js';
import { whole } from '../../../words.js';
import type { PartitionDetail } from '../../model.js';
import { chosenColumn, columnIn } from '../baseline.js';
import { Distribution } from '../charts/distribution.js';
import { bandText, isOutside, METRICS, share, timeText } from '../format.js';
import { Badge, Fact, Message, Picker, Section, Table } from '../parts/common.js';
import { choose } from '../route.js';

interface Compared {
  partition: PartitionDetail;
  baseline: PartitionDetail[];
}

export function ColumnComparison({
  partition,
  baseline,
  wanted,
}: Compared & { wanted?: string }): VNode | null {
  const names = partition.columns.map(({ name }) => name);
  const column = columnIn(partition, chosenColumn(names, wanted, [partition]));
  if (!column) return null;
  const usual = baseline.flatMap((other) => columnIn(other, column.name) ?? []);
  const earlier = columnIn(partition.earlier, column.name);
  const rows = METRICS.flatMap(({ name, label, format }) => {
    const reading = column.readings[name];
    if (!reading) return [];
    const past = usual.flatMap(({ readings }) => readings[name]?.value ?? []);
    const before = earlier?.readings[name];
    const value = isOutside(reading) ? (
      <b class="outside">{format(reading.value)} (outside)</b>
    ) : (
      format(reading.value)
    );
    const cells = [
      label,
      value,
      past.length > 0 ? format(median(past)) : undefined,
      bandText(reading, format),
    ];
    return [earlier ? [...cells, before && format(before.value)] : cells];
  });
  return (
    <Section
      title="Against the baseline"
      note={
        usual.length === 0 ? 'This report holds no earlier healthy partition with this column.' : undefined
      }
      control={
        <Picker
          label="Column"
          names={names}
          chosen={column.name}
          onChoose={(name) => choose({ column: name })}
        />
      }
    >
      <div class="pair">
        <Distribution column={column} usual={usual} earlier={earlier} />
        <Table
          label={`Metrics of ${column.name}`}
          head={['Metric', 'Here', 'Usual', 'Expected', ...(earlier ? ['Earlier version'] : [])]}
          rows={rows}
        />
      </div>
    </Section>
  );
}

export function Segments({ partition, baseline }: Compared): VNode | null {
  if (partition.segments.length === 0) return null;
  const isCapped = partition.segments.some(({ capped }) => capped);
  return (
    <Section
      title="Segments"
      note={`Largest change in rows first.${isCapped ? ' Not every value is tracked.' : ''}`}
    >
      <div class="stack">
        {partition.segments.map((segment) => {
          const past = baseline.flatMap(({ segments }) =>
            segments.filter(({ column }) => column === segment.column),
          );
          return <SegmentTable key={segment.column} segment={segment} past={past} />;
        })}
      </div>
    </Section>
  );
}

function SegmentTable({ segment, past }: { segment: SegmentStatistics; past: SegmentStatistics[] }): VNode {
  const byName = ({ values }: SegmentStatistics): Map<string, SliceStatistics> =>
    new Map(values.map((slice) => [slice.name, slice]));
  const own = byName(segment);
  const earlier = past.map(byName);
  const total = sum(segment.values.map(({ rows }) => rows));
  // Where values are capped, one that is not tracked may still have rows.
  const names = new Set((segment.capped ? [own] : [own, ...earlier]).flatMap((slices) => [...slices.keys()]));
  const rows = [...names]
    .map((name) => {
      const counts = earlier.flatMap(
        (slices, index) => slices.get(name)?.rows ?? (past[index]?.capped ? [] : 0),
      );
      return { name, count: own.get(name)?.rows ?? 0, usual: counts.length > 0 ? median(counts) : undefined };
    })
    .filter(({ count, usual }) => count > 0 || usual)
    .sort((a, b) => Math.abs(b.count - (b.usual ?? 0)) - Math.abs(a.count - (a.usual ?? 0)))
    .map(({ name, count, usual }) => [
      name || '(empty)',
      whole(count),
      usual === undefined ? undefined : whole(usual),
      usual === undefined ? undefined : changeText(count, usual),
      total > 0 ? share(count / total) : undefined,
      mostNulls(own.get(name)),
    ]);
  const head = [segment.column, 'Rows', 'Usual', 'Change', 'Share', 'Most nulls'];
  return <Table label={`Rows by ${segment.column}`} head={head} rows={rows} limit={6} />;
}

function changeText(count: number, usual: number): string {
  if (usual === 0) return 'new';
  if (count === 0) return 'gone';
  return `${count < usual ? '−' : '+'}${whole(100 * Math.abs(count / usual - 1))}%`;
}

function mostNulls(slice: SliceStatistics | undefined): string | undefined {
  const [worst] = Object.entries(slice?.nulls ?? {}).sort(([, a], [, b]) => b - a);
  return slice && worst && `${worst[0]}, ${share(worst[1] / slice.rows)}`;
}

const CHANGES = {
  backfill: 'These files replaced earlier ones.',
  repair: 'These files replaced a version that was missing or did not pass.',
  'late-data': 'More files came after the first verdict.',
  compaction: 'The same rows were written again in other files.',
};

export function EarlierVersion({
  partition,
  timezone,
}: {
  partition: PartitionDetail;
  timezone: string;
}): VNode | null {
  const { earlier, verdict } = partition;
  const { change } = verdict;
  if (!earlier && !change) return null;
  return (
    <Section title="Earlier version" note={change && CHANGES[change.kind]}>
      {earlier && (
        <dl class="card padded facts spread">
          <Fact label="Last good version">
            <Badge status={earlier.verdict.status} />
            {earlier.verdict.judgedAt && <small>judged {timeText(earlier.verdict.judgedAt, timezone)}</small>}
          </Fact>
          <Fact label="Rows">
            <b>{whole(earlier.rows?.value ?? 0)}</b> then, <b>{whole(verdict.rows ?? 0)}</b> now
          </Fact>
          {change && change.summary.length > 0 && (
            <Fact label="What changed">
              {change.summary.map((line) => (
                <p>
                  <Message text={line} />
                </p>
              ))}
            </Fact>
          )}
        </dl>
      )}
    </Section>
  );
}
