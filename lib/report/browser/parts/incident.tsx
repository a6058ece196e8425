import type { VNode } from 'preact';
import type { PartitionRef } from '../../../oncall/verdict.js';
import { MINUTE } from '../../../partition/period.js';
import { spanText } from '../../../partition/time-text.js';
import { counted } from '../../../words.js';
import type { DatasetSummary, IncidentSummary } from '../../model.js';
import { CauseChart } from '../charts/cause.js';
import { downstreamOf, overview, upstreamOf } from '../data.js';
import { timeText } from '../format.js';
import { linkTo } from '../route.js';
import { Badge, DatasetList, Fact, Message, PartitionLink } from './common.js';

export interface Owned {
  dataset: DatasetSummary;
  incident: IncidentSummary;
}

export const OPEN_INCIDENTS: Owned[] = overview.datasets.flatMap((dataset) =>
  dataset.incidents.map((incident) => ({ dataset, incident })),
);

function holderOfRoot({ incident }: Owned): Owned | undefined {
  const [root] = incident.chain ?? [];
  return OPEN_INCIDENTS.find(
    (other) =>
      other.incident !== incident &&
      other.dataset.dataset === root?.dataset &&
      other.incident.partitions.includes(root.partition),
  );
}

/** The open incident upstream that explains this one, and has no such explanation itself. */
export function rootOf(owned: Owned): Owned | undefined {
  const root = holderOfRoot(owned);
  return root && !holderOfRoot(root) ? root : undefined;
}

/** The partition upstream in which the trouble began. */
export function originOf(owned: Owned): PartitionRef | undefined {
  const root = rootOf(owned);
  return root ? firstOf(root) : owned.incident.chain?.[0];
}

export function firstOf({ dataset, incident }: Owned): PartitionRef {
  return { dataset: dataset.dataset, partition: incident.partitions[0] ?? '' };
}

const MOST_LINES = 3;
const WHY_QUIET = {
  upstream: 'the incident upstream covers it',
  muted: 'the dataset is muted',
  storm: 'part of a storm',
  notify: 'the dataset only notifies',
  burn: 'the budget is not burning fast',
};

export function IncidentCard({ dataset, incident, hasChart }: Owned & { hasChart?: boolean }): VNode {
  const { partitions, lines, openedAt, paged, quiet } = incident;
  const first = firstOf({ dataset, incident });
  const followers = OPEN_INCIDENTS.filter((other) => rootOf(other)?.incident === incident);
  const age = overview.writtenAt - Date.parse(openedAt);
  const downstream = downstreamOf(dataset);
  return (
    <article class="card incident">
      <header>
        <Badge status={incident.status} />
        <h3>
          <PartitionLink to={first} withDataset />
        </h3>
        <span class="note">
          {paged ? 'Paged' : `No page${quiet ? `: ${WHY_QUIET[quiet]}` : ''}`}
          {dataset.owner && ` · owner ${dataset.owner}`} · {incident.id}
        </span>
      </header>
      <div class={hasChart ? 'charted' : undefined}>
        <dl class="answers">
          <Fact label="What broke">
            {lines.slice(0, MOST_LINES).map((line, index) => (
              <p class={index === 0 ? 'cause' : undefined}>
                <Message text={line} />
              </p>
            ))}
            {lines.length > MOST_LINES && <a href={linkTo(first)}>and {lines.length - MOST_LINES} more</a>}
          </Fact>
          <Fact label="Since when">
            <p class="cause">
              {incident.date ?? first.partition}, {counted(partitions.length, 'partition')}
            </p>
            <p>Opened {timeText(openedAt, dataset.timezone)}</p>
            {age >= MINUTE && <p>Open for {spanText(age)}</p>}
          </Fact>
          <Fact label="Is it upstream?">
            <Origin dataset={dataset} incident={incident} />
          </Fact>
        </dl>
        {hasChart && <CauseChart dataset={dataset} partition={first.partition} />}
      </div>
      {followers.length > 0 && <Followers followers={followers} />}
      {followers.length === 0 && downstream.length > 0 && (
        <footer>
          <span class="note">Downstream on that day</span>
          <DatasetList datasets={downstream} date={incident.date} />
        </footer>
      )}
    </article>
  );
}

function Origin({ dataset, incident }: Owned): VNode {
  const root = originOf({ dataset, incident });
  if (root) {
    return (
      <>
        <p class="cause">
          Yes: <PartitionLink to={root} withDataset />
        </p>
        <p>{incident.chain?.map((link) => link.dataset).join(' → ')}</p>
      </>
    );
  }
  const upstream = upstreamOf(dataset);
  if (upstream.length === 0) {
    return (
      <>
        <p class="cause">No, it starts here</p>
        <p>No dataset is known to feed it</p>
      </>
    );
  }
  return (
    <>
      <p class="cause">No failure upstream explains it</p>
      <DatasetList datasets={upstream} date={incident.date} />
    </>
  );
}

function Followers({ followers }: { followers: Owned[] }): VNode {
  return (
    <footer>
      <span class="note">Broken downstream by this</span>
      <ul class="followers">
        {followers.map(({ dataset, incident }) => (
          <li>
            <Badge status={incident.status} />{' '}
            <PartitionLink to={firstOf({ dataset, incident })} withDataset />{' '}
            <Message text={incident.lines[0]} />
          </li>
        ))}
      </ul>
    </footer>
  );
}
