import { render, type VNode } from 'preact';
import { counted } from '../../words.js';
import { datasetNamed, detailOf, overview } from './data.js';
import { timeText } from './format.js';
import { currentRoute, linkTo, type Route } from './route.js';
import { DatasetView } from './views/dataset.js';
import { LineageView } from './views/lineage.js';
import { OverviewView } from './views/overview.js';
import { PartitionView } from './views/partition.js';

async function viewOf(route: Route): Promise<VNode> {
  if (route.view === 'lineage') return <LineageView />;
  if (route.dataset === undefined) return <OverviewView />;
  const dataset = datasetNamed(route.dataset);
  if (!dataset) return <Absent name={route.dataset} />;
  const detail = await detailOf(dataset);
  if (route.partition === undefined) return <DatasetView dataset={dataset} detail={detail} route={route} />;
  const partition = detail.partitions.find(({ verdict }) => verdict.partition === route.partition);
  if (!partition) return <Absent name={`${route.dataset} ${route.partition}`} />;
  return (
    <PartitionView dataset={dataset} all={detail.partitions} partition={partition} column={route.column} />
  );
}

function Absent({ name }: { name: string }): VNode {
  return (
    <header class="heading">
      <h1>{name} is not in this report</h1>
      <p>
        The report holds each dataset's newest {counted(overview.days, 'day')}. Write it again, with{' '}
        <code>--days</code> to reach further back, or <a href={linkTo({})}>go to the overview</a>.
      </p>
    </header>
  );
}

function Page({ route, place, view }: { route: Route; place: string; view: VNode }): VNode {
  const isLineage = route.view === 'lineage';
  return (
    <>
      <header class="bar">
        <span class="brand">lakegate</span>
        <nav aria-label="Views">
          <a href={linkTo({})} aria-current={!isLineage && !route.dataset && 'page'}>
            Overview
          </a>
          <a href={linkTo({ view: 'lineage' })} aria-current={isLineage && 'page'}>
            Lineage
          </a>
        </nav>
        <span class="written">
          {overview.stack && `${overview.stack} · `}as of {timeText(overview.writtenAt, 'UTC')}
        </span>
      </header>
      <main key={place} tabIndex={-1}>
        {view}
      </main>
    </>
  );
}

let shownPlace: string | undefined;

async function show(): Promise<void> {
  const { hash } = location;
  const route = currentRoute();
  const view = await viewOf(route);
  if (location.hash !== hash) return;
  const place = [route.view, route.dataset, route.partition].filter(Boolean).join(' ');
  render(<Page route={route} place={place} view={view} />, document.getElementById('app') as HTMLElement);
  document.title = `${place || 'overview'} · lakegate report`;
  // A new view starts at its top, for eyes and keyboards alike. A choice within a view moves nothing.
  if (shownPlace !== undefined && shownPlace !== place) {
    document.querySelector('main')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  if (shownPlace !== place && route.column) document.getElementById('column-metrics')?.scrollIntoView();
  shownPlace = place;
}

addEventListener('hashchange', show);
show();
