import { listed, named, percent, quoted } from '../../words.js';
import { type Reading, SHARE } from '../band.js';
import { type ColumnMetrics, filled, type Tally, total } from '../column-metrics.js';
import { ALWAYS, NEVER, type Series } from '../gauge.js';
import type { ColumnGauge } from './rates.js';

/** A value counts as new when it is this many times commoner than it ever was. */
const SURGE = 10;
/** A value too rare to be listed before may have been there, so it must be this many times past the list's end. */
const PAST_THE_LIST = 2;
/** The first partitions only fill the vocabulary: all that they hold is new. */
const FILLING = 7;
/** What programs write when they have no value. */
const PLACEHOLDER =
  /^\W*$|^\W*(n\/?a|nan|nil|none|null|undefined|unknown|missing|default|error|tbd)\W*$|^-1$|^-?9{3,}$/i;

type TallyOf = (column: ColumnMetrics) => Tally;

/** What some partitions have held. */
class Vocabulary {
  /** Each value's largest share. */
  private readonly shares = new Map<string, number>();
  /** The first spelling of each value, by its form without case and outer spaces. */
  private readonly spellings = new Map<string, string>();
  /** The share that a value could have had in the last partition without being listed. */
  unlisted = 0;

  constructor(private readonly tallyOf: TallyOf) {}

  learn(column: ColumnMetrics): this {
    const tally = this.tallyOf(column);
    for (const [value, count] of tally) {
      const known = this.shares.get(value);
      if (known === undefined && !this.spellings.has(folded(value))) this.spellings.set(folded(value), value);
      if (count / column.count > (known ?? 0)) this.shares.set(value, count / column.count);
    }
    const last = tally.at(-1)?.[1];
    if (last !== undefined) this.unlisted = Math.min(last, filled(column) - total(tally)) / column.count;
    return this;
  }

  strangersIn(column: ColumnMetrics): Tally {
    return this.tallyOf(column).filter(
      ([value, count]) => count > 1 && count / column.count > SURGE * (this.shares.get(value) ?? 0),
    );
  }

  isRespelling(value: string): boolean {
    return (this.spellings.get(folded(value)) ?? value) !== value;
  }
}

function folded(value: string): string {
  return value.trim().toLowerCase();
}

/** The share of values that no healthy partition before held, and the same for each of those. */
function novelty(
  tallyOf: TallyOf,
  counts: (value: string, share: number, known: Vocabulary) => boolean = ALWAYS,
): ColumnGauge['read'] {
  const strangers = (column: ColumnMetrics, known: Vocabulary): Tally =>
    known.strangersIn(column).filter(([value, count]) => counts(value, count / column.count, known));

  const healthyOf = (past: ColumnMetrics[]): Reading[] => {
    const known = new Vocabulary(tallyOf);
    const readings: Reading[] = [];
    for (const [index, column] of past.entries()) {
      const size = column.count;
      if (size > 0 && index >= Math.min(FILLING, past.length / 3)) {
        readings.push({ value: total(strangers(column, known)) / size, size });
      }
      known.learn(column);
    }
    return readings;
  };

  const newIn = (subject: ColumnMetrics, past: ColumnMetrics[]): Tally => {
    const vocabularyOf = (columns: ColumnMetrics[]): Vocabulary =>
      columns.reduce((known, column) => known.learn(column), new Vocabulary(tallyOf));
    // The last few partitions usually hold every value, which spares reading the rest.
    const isFamiliar = vocabularyOf(past.slice(-FILLING)).strangersIn(subject).length === 0;
    return isFamiliar ? [] : strangers(subject, vocabularyOf(past));
  };

  return (subject, past, held) => {
    if (tallyOf(subject).length === 0) return undefined;
    const found = held ? tallyOf(subject).filter(([value]) => held.includes(value)) : newIn(subject, past);
    return {
      value: total(found) / subject.count,
      size: subject.count,
      healthy: () => healthyOf(past),
      culprits: found.map(([value]) => value),
    };
  };
}

function culpritsOf({ culprits = [] }: Series): string {
  return listed(culprits.map(quoted));
}

/** The shapes and lengths of known values move only with their mix, which has its own check. */
export function holdsOnlyKnownValues({ top, distinct }: ColumnMetrics, past: ColumnMetrics[]): boolean {
  const isKnown = (value: string): boolean =>
    past.some((other) => other.top.some(([known]) => known === value));
  return top.length === distinct && top.every(([value]) => isKnown(value));
}

const newShapes = novelty((column) => column.text?.shapes ?? []);

export const TEXT_SHAPE: ColumnGauge = {
  check: 'text_shape',
  unit: SHARE,
  watch: 'rise',
  least: 0.1,
  leastEarly: 0.25,
  read: (subject, past, held) => {
    const series = newShapes(subject, past, held);
    return series?.value && holdsOnlyKnownValues(subject, past) ? { ...series, value: 0 } : series;
  },
  isPlain: ALWAYS,
  tell: (series, _, { name }) =>
    `${percent(series.value)} of ${named(name)} is written in a new way, with the shape ${culpritsOf(series)}`,
};

/** Placeholders, and known values in another case or with stray spaces, are never mere newcomers. */
export const GARBLED_VALUES: ColumnGauge = {
  check: 'garbled_values',
  unit: SHARE,
  watch: 'rise',
  least: 0.05,
  leastEarly: 0.15,
  read: novelty(
    (column) => column.top,
    (value, _, known) => PLACEHOLDER.test(value) || known.isRespelling(value),
  ),
  isPlain: ALWAYS,
  tell: (series, _, { name }) =>
    `${percent(series.value)} of ${named(name)} is ${culpritsOf(series)}: a placeholder, or a known value misspelt?`,
};

export const NEW_VALUES: ColumnGauge = {
  check: 'new_values',
  unit: SHARE,
  watch: 'rise',
  least: 0.1,
  leastEarly: 0.5,
  read: novelty(
    (column) => (column.time ? [] : column.top),
    (_, share, known) => share > PAST_THE_LIST * known.unlisted,
  ),
  isPlain: NEVER,
  tell: (series, _, { name }) =>
    `${percent(series.value)} of ${named(name)} holds values that are new or were rare: ${culpritsOf(series)}`,
};
