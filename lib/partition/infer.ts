import { Template } from './template.js';

export type Inference = { template: string } | { problem: string };

/** How many of a location's first files its layout is inferred from. */
export const PATHS_TO_INFER_FROM = 5000;
export const DATED_NAME = /(19|20)\d\d[-_.]?\d\d[-_.]?\d\d/;
export const SEVERAL_A_PERIOD =
  'the names of its files hold more than a date: a partition must be one folder or one file';

const YEAR = '(?:19|20)\\d\\d';
const ONE_TO_12 = '(?:0[1-9]|1[0-2])';
const ONE_TO_31 = '(?:0[1-9]|[12]\\d|3[01])';
const HOUR_OF_DAY = '(?:[01]\\d|2[0-3])';
/** What may stand between two parts of a date: nothing, a dash, a slash and a Hive name. */
const GAP = '([-_.]?|/(?:\\w+=)?)';
const HOUR_GAP = '([-_.T ]?|/(?:(?:h|hh|hr|hour|\\w+_hour)=)?)';

/** Spellings of a time, finest first, each with the placeholders that replace it. */
const SPELLINGS: [pattern: string, replacement: string][] = [
  [`${YEAR}${GAP}${ONE_TO_12}${GAP}${ONE_TO_31}${HOUR_GAP}${HOUR_OF_DAY}`, '{yyyy}$1{MM}$2{dd}$3{HH}'],
  [`${YEAR}${GAP}${ONE_TO_12}${GAP}${ONE_TO_31}`, '{yyyy}$1{MM}$2{dd}'],
  [`${ONE_TO_12}([-_.])${ONE_TO_31}([-_.])${YEAR}`, '{MM}$1{dd}$2{yyyy}'],
  [`${ONE_TO_31}([-_.])${ONE_TO_12}([-_.])${YEAR}`, '{dd}$1{MM}$2{yyyy}'],
  [`${YEAR}${GAP}${ONE_TO_12}`, '{yyyy}$1{MM}'],
  [`(year=)${YEAR}(/month=)\\d\\d?(/day=)\\d\\d?(/hour=)\\d\\d?`, '$1{yyyy}$2{M}$3{d}$4{H}'],
  [`(year=)${YEAR}(/month=)\\d\\d?(/day=)\\d\\d?`, '$1{yyyy}$2{M}$3{d}'],
  [`(year=)${YEAR}(/month=)\\d\\d?`, '$1{yyyy}$2{M}'],
];

/** Finds the partition template of some data files, given by their paths below the dataset. */
export function inferTemplate(paths: string[]): Inference {
  const examples = [paths[0], paths[paths.length >> 1], paths.at(-1)].filter((path) => path !== undefined);
  const candidates = [...new Set(examples.flatMap(candidatesFor))].flatMap((text) => scored(text, paths));
  const best = Math.max(0, ...candidates.map((candidate) => candidate.matches));
  if (best < paths.length / 2) return withoutTime(paths);

  // A few stray files must not make a coarser template win.
  const fitting = candidates.filter((candidate) => candidate.matches >= 0.95 * best);
  const [chosen, rival] = fitting.sort((a, b) => b.rank - a.rank || b.matches - a.matches);
  if (!chosen) return withoutTime(paths);
  if (rival && rival.matches === chosen.matches && rival.text === swapDayAndMonth(chosen.text)) {
    return { problem: `${paths[0]} could be ${chosen.text} or ${rival.text}` };
  }
  return { template: chosen.text };
}

function withoutTime(paths: string[]): Inference {
  const dated = paths.find((path) => new RegExp(`(^|[/=])${YEAR}[^/]*/`).test(path));
  if (dated) return { problem: `no one layout fits most of its files, such as ${dated}` };
  return spansDates(paths) ? { problem: SEVERAL_A_PERIOD } : { template: 'none' };
}

/** One job's files may straddle midnight, and a random name may look like a date, so it takes more to show a history. */
export function spansDates(paths: string[]): boolean {
  const dates = paths.flatMap((path) => DATED_NAME.exec(path)?.[0] ?? []);
  return new Set(dates).size >= 3 && dates.length > paths.length / 2;
}

function swapDayAndMonth(text: string): string {
  return text.replace(/\{MM\}|\{dd\}/g, (field) => (field === '{MM}' ? '{dd}' : '{MM}'));
}

function candidatesFor(path: string): string[] {
  const fileStart = path.lastIndexOf('/') + 1;
  const folders = spellingsOf(path.slice(0, fileStart));
  const files = spellingsOf(path.slice(fileStart));
  const ofFolders = folders.map((marked) => marked.slice(0, marked.indexOf('/', marked.lastIndexOf('}'))));
  const ofFiles = [path.slice(0, fileStart), ...folders].flatMap((folder) =>
    files.map((file) => folder + file),
  );
  return [...ofFolders, ...ofFiles].map((text) => text.split('/').map(asSeries).join('/'));
}

function spellingsOf(text: string): string[] {
  return SPELLINGS.map(([pattern, replacement]) =>
    text.replace(new RegExp(`(?<!\\d)${pattern}(?!\\d)`), replacement),
  ).filter((marked) => marked !== text);
}

function asSeries(segment: string): string {
  const hiveName = /^([A-Za-z]\w*)=[^{]*$/.exec(segment)?.[1];
  return hiveName ? `${hiveName}={${hiveName}}` : segment;
}

function scored(text: string, paths: string[]): { text: string; matches: number; rank: number }[] {
  let template: Template;
  try {
    template = new Template(text, 'UTC');
  } catch {
    return [];
  }
  const matches = paths.filter((path) => template.containing(path)).length;
  // Writers put times in file names too, so a folder of a day or an hour outranks any file.
  const ranks = template.namesFile ? { month: 0, day: 2, hour: 3 } : { month: 1, day: 4, hour: 5 };
  const hasFixedYear = new RegExp(`(^|[/=])${YEAR}(/|$)`).test(text);
  return hasFixedYear ? [] : [{ text, matches, rank: ranks[template.grain] }];
}
