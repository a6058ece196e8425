import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isReadable, isTrouble } from '../../../oncall/verdict.js';
import { counted } from '../../../words.js';
import type { DatasetSummary } from '../../model.js';
import { TimelineLegend } from '../charts/timeline.js';
import { overview } from '../data.js';
import { timeText } from '../format.js';
import { Badge, Section } from '../parts/common.js';
import { HealthFacts } from '../parts/health.js';
import { IncidentCard, OPEN_INCIDENTS, type Owned, rootOf } from '../parts/incident.js';
import { Strip, StripLegend } from '../parts/strip.js';
import { linkTo } from '../route.js';

/** With fewer datasets than this, the eye finds one faster than a filter does. */
const FILTER_FROM = 8;
/** Each chart unpacks a dataset, so only the first incidents get one. */
const MOST_CHARTS = 4;

export function OverviewView(): VNode {
  const { datasets } = overview;
  const roots = OPEN_INCIDENTS.filter((incident) => !rootOf(incident)).sort(newestPageFirst);
  const followers = OPEN_INCIDENTS.length - roots.length;
  const readable = datasets.filter(({ status }) => status && isReadable(status)).length;
  return (
    <>
      <header class="heading">
        <h1>
          {roots.length === 0 ? 'No incident is open' : counted(OPEN_INCIDENTS.length, 'open incident')}
        </h1>
        <p>
          {followers > 0 &&
            `${followers} of them ${followers === 1 ? 'follows' : 'follow'} from a failure upstream. `}
          The newest partition is good to read in {readable} of {counted(datasets.length, 'dataset')}.
        </p>
      </header>
      {roots.length > 0 && (
        <section class="stack">
          <h2 class="unseen">Open incidents</h2>
          {roots.map((owned, index) => (
            <IncidentCard {...owned} hasChart={index < MOST_CHARTS} />
          ))}
          <TimelineLegend />
        </section>
      )}
      <Datasets />
    </>
  );
}

function newestPageFirst({ incident: a }: Owned, { incident: b }: Owned): number {
  return Number(b.paged) - Number(a.paged) || b.openedAt.localeCompare(a.openedAt);
}

function urgencyOf({ incidents, status }: DatasetSummary): number {
  if (incidents.length > 0 || (status && isTrouble(status))) return 2;
  return status === 'pass' ? 0 : 1;
}

function Datasets(): VNode {
  const [filter, setFilter] = useState('');
  const shown = overview.datasets
    .filter(({ dataset, owner }) =>
      `${dataset} ${owner ?? ''}`.toLowerCase().includes(filter.trim().toLowerCase()),
    )
    .sort((a, b) => urgencyOf(b) - urgencyOf(a));
  return (
    <Section title="Datasets" control={<StripLegend />}>
      {overview.datasets.length >= FILTER_FROM && (
        <label class="picker filter">
          Filter by name or owner
          <input type="search" value={filter} onInput={(event) => setFilter(event.currentTarget.value)} />
        </label>
      )}
      <ul class="card rows">
        {shown.map((dataset) => (
          <DatasetRow key={dataset.dataset} dataset={dataset} />
        ))}
        {shown.length === 0 && <li class="note">No dataset matches.</li>}
      </ul>
    </Section>
  );
}

function DatasetRow({ dataset }: { dataset: DatasetSummary }): VNode {
  const { owner, muted, incidents, timezone } = dataset;
  const notes = [
    owner,
    incidents.length > 0 && counted(incidents.length, 'open incident'),
    muted && `muted until ${timeText(muted.until, timezone)}`,
  ];
  return (
    <li class="dataset-row">
      <div>
        <h3>
          <a href={linkTo({ dataset: dataset.dataset })}>{dataset.dataset}</a>{' '}
          <Badge status={dataset.status} />
        </h3>
        <small>{notes.filter(Boolean).join(' · ')}</small>
      </div>
      <Strip dataset={dataset} />
      <dl class="facts">
        <HealthFacts dataset={dataset} />
      </dl>
    </li>
  );
}
