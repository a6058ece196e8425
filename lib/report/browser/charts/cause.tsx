import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { whole } from '../../../words.js';
import type { DatasetSummary, PartitionDetail } from '../../model.js';
import { columnIn } from '../baseline.js';
import { detailOf } from '../data.js';
import { isOutside, METRICS, span } from '../format.js';
import { Timeline, type TimelineProps } from './timeline.js';

type Measure = Pick<TimelineProps, 'title' | 'read' | 'format' | 'column'>;

export const ROWS: Measure = { title: 'Rows', read: ({ rows }) => rows, format: whole };
export const DELAY: Measure = {
  title: 'Landing delay after the period',
  read: ({ delay }) => delay,
  format: span,
};

export function failuresOfRule(name: string): Measure {
  const read: Measure['read'] = ({ verdict }) => {
    const counts = verdict.rules?.find((rule) => rule.name === name);
    return counts && { value: counts.failed };
  };
  return { title: `Failed ${name}`, read, format: whole };
}

/** The metric that shows a partition's first finding, or else its rows. */
function measureOfCause(partition: PartitionDetail): Measure {
  const [cause] = partition.verdict.findings;
  if (cause?.check === 'late') return DELAY;
  if (cause?.signal === 'rule' && failuresOfRule(cause.check).read(partition))
    return failuresOfRule(cause.check);
  const column = columnIn(partition, cause?.column ?? undefined);
  const metric = METRICS.find(({ name }) => {
    const reading = column?.readings[name];
    return reading && (name === cause?.check || isOutside(reading));
  });
  if (!column || !metric) return ROWS;
  return {
    title: `${column.name}: ${metric.label.toLowerCase()}`,
    read: (other) => columnIn(other, column.name)?.readings[metric.name],
    format: metric.format,
    column: column.name,
  };
}

/** Shows since when a partition's fault is there. It is drawn after the rest of the page. */
export function CauseChart({
  dataset,
  partition,
}: {
  dataset: DatasetSummary;
  partition: string;
}): VNode | null {
  const [all, setAll] = useState<PartitionDetail[]>([]);
  useEffect(() => {
    detailOf(dataset).then(({ partitions }) => setAll(partitions));
  }, [dataset]);
  const subject = all.find(({ verdict }) => verdict.partition === partition);
  if (!subject || subject.isOlder) return null;
  const partitions = all.filter(({ series, isOlder }) => series === subject.series && !isOlder);
  return <Timeline {...measureOfCause(subject)} partitions={partitions} grain={dataset.grain} />;
}
