import { digestOf } from '../../digest.js';
import { commandLine } from '../../oncall/command-line.js';
import { type LakegateEvent, LIST_LIMIT } from '../../oncall/event.js';
import { MINUTE } from '../../partition/period.js';
import { iso } from '../../partition/time-text.js';
import { counted } from '../../words.js';
import type { Context } from '../ports.js';
import { STORM_KEY } from '../records/keys.js';
import { updateRecord } from '../records/store.js';
import { flushOutbox, type Outbox } from './outbox.js';

const WINDOW = 10 * MINUTE;

interface Claim {
  incident: string;
  title: string;
  at: number;
}

/** The pages of all datasets in the last ten minutes. */
interface Weather {
  pages: Claim[];
  storm?: { id: string; startedAt: number; held: Claim[] };
  outbox: Outbox;
  eventsEver: number;
}

function dueAtOf({ outbox, storm }: Weather): number | undefined {
  if (outbox[0]) return Date.parse(outbox[0].event.at);
  if (!storm) return undefined;
  // A storm that never lets up still gets a digest, and then a new page, every hour.
  return Math.min((storm.held.at(-1)?.at ?? 0) + WINDOW, storm.startedAt + 6 * WINDOW);
}

async function changeWeather(context: Context, change: (weather: Weather) => void): Promise<void> {
  const written = await updateRecord<Weather>(context, STORM_KEY, (current) => {
    const weather = structuredClone(current?.value ?? { pages: [], outbox: [], eventsEver: 0 });
    endStormIfDue(context, weather);
    change(weather);
    return { value: weather, dueAt: dueAtOf(weather) };
  });
  await flushOutbox(context, STORM_KEY, written?.value.outbox ?? [], dueAtOf);
}

/** Whether an incident may have a page of its own. Asking again gives the same answer. */
export async function claimPage(context: Context, incident: string, title: string): Promise<boolean> {
  const claim = { incident, title: title.slice(0, 200), at: context.clock.now() };
  let isGranted = false;
  await changeWeather(context, (weather) => {
    const isMine = (other: Claim): boolean => other.incident === incident;
    weather.pages = weather.pages.filter((page) => page.at > claim.at - WINDOW);
    const hasRoom = !weather.storm && weather.pages.length < context.config.oncall.stormAfter;
    isGranted = hasRoom || weather.pages.some(isMine);
    if (isGranted) {
      weather.pages = [...weather.pages.filter((page) => !isMine(page)), claim];
      return;
    }
    weather.storm ??= startStorm(context, weather, claim);
    if (!weather.storm.held.some(isMine)) weather.storm.held.push(claim);
  });
  return isGranted;
}

export function tendStorm(context: Context): Promise<void> {
  return changeWeather(context, () => {});
}

function startStorm(context: Context, weather: Weather, claim: Claim): NonNullable<Weather['storm']> {
  const id = `storm-${digestOf(claim.incident, claim.at).slice(0, 8)}`;
  post(context, weather, {
    type: 'storm.started',
    incident: id,
    seq: 1,
    page: true,
    title: `Storm: over ${counted(weather.pages.length, 'new incident')} in ten minutes; this page covers the rest`,
    lines: [...weather.pages, claim].slice(-LIST_LIMIT).map(({ title }) => title),
  });
  return { id, startedAt: claim.at, held: [] };
}

function endStormIfDue(context: Context, weather: Weather): void {
  const { storm } = weather;
  if (!storm || context.clock.now() < (dueAtOf({ ...weather, outbox: [] }) ?? 0)) return;
  post(context, weather, {
    type: 'digest',
    incident: storm.id,
    seq: 2,
    page: false,
    title: `The storm's page is closed; it covered ${counted(storm.held.length, 'incident')}, which may still be open`,
    lines: storm.held.slice(0, 100).map(({ title }) => title),
  });
  weather.storm = undefined;
}

function post(
  context: Context,
  weather: Weather,
  content: Pick<LakegateEvent, 'type' | 'incident' | 'seq' | 'page' | 'title' | 'lines'>,
): void {
  const event: LakegateEvent = {
    id: digestOf(content.incident, content.seq),
    ...content,
    at: iso(context.clock.now()),
    dataset: null,
    partition: null,
    paged: true,
    owner: null,
    status: 'fail',
    nextSteps: [
      `Look for one cause behind them, most upstream first: ${commandLine(['status'], context.stack)}`,
    ],
  };
  weather.outbox.push({ event, order: ++weather.eventsEver });
}
