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

/** What is looked at in a column, and what its counts are shares of. */
interface Aspect {
  tallyOf(column: ColumnMetrics): Tally;
  sizeOf(column: ColumnMetrics): number;
}

const VALUES: Aspect = { tallyOf: ({ time, top }) => (time ? [] : top), sizeOf: ({ count }) => count };
/** Nulls are left out, or a sparse column that fills up would seem to be written anew. */
const SHAPES: Aspect = { tallyOf: ({ text }) => text?.shapes ?? [], sizeOf: filled };

/** What some partitions have held. */
class Vocabulary {
  /** Each value's largest share. */
  private readonly shares = new Map<string, number>();
  /** The first spelling of each value, by its form without case and outer spaces. */
  private readonly spellings = new Map<string, string>();
  /** The share that a value could have had in the last partition without being listed. */
  unlisted = 0;

  constructor(private readonly aspect: Aspect) {}

  learn(column: ColumnMetrics): this {
    const tally = this.aspect.tallyOf(column);
    const size = this.aspect.sizeOf(column);
    for (const [value, count] of tally) {
      const known = this.shares.get(value);
      if (known === undefined && !this.spellings.has(folded(value))) this.spellings.set(folded(value), value);
      this.shares.set(value, Math.max(known ?? 0, count / size));
    }
    const last = tally.at(-1)?.[1];
    if (last !== undefined) this.unlisted = Math.min(last, filled(column) - total(tally)) / size;
    return this;
  }

  strangersIn(column: ColumnMetrics): Tally {
    const size = this.aspect.sizeOf(column);
    return this.aspect
      .tallyOf(column)
      .filter(([value, count]) => count > 1 && count / size > SURGE * (this.shares.get(value) ?? 0));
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
  aspect: Aspect,
  counts: (value: string, share: number, known: Vocabulary) => boolean = ALWAYS,
): ColumnGauge['read'] {
  const { tallyOf, sizeOf } = aspect;
  const strangers = (column: ColumnMetrics, known: Vocabulary): Tally =>
    known.strangersIn(column).filter(([value, count]) => counts(value, count / sizeOf(column), known));

  const healthyOf = (past: ColumnMetrics[]): Reading[] => {
    const known = new Vocabulary(aspect);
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
      columns.reduce((known, column) => known.learn(column), new Vocabulary(aspect));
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

/** True for a category that still has every value of the partition before. */
export function keepsItsValues({ top, distinct }: ColumnMetrics, past: ColumnMetrics[]): boolean {
  const last = past.at(-1);
  if (!last || top.length !== distinct || last.top.length !== last.distinct) return false;
  return last.top.every(([value]) => top.some(([other]) => other === value));
}

const newShapes = novelty(SHAPES);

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
    `${percent(series.value)} of ${named(name)} is written in a new way, with the shape ${culpritsOf(series)} (9 stands for digits, A and a for letters)`,
};

/** Placeholders, and known values in another case or with stray spaces, are never mere newcomers. */
export const GARBLED_VALUES: ColumnGauge = {
  check: 'garbled_values',
  unit: SHARE,
  watch: 'rise',
  least: 0.05,
  leastEarly: 0.15,
  read: novelty(VALUES, (value, _, known) => PLACEHOLDER.test(value) || known.isRespelling(value)),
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
  read: novelty(VALUES, (_, share, known) => share > PAST_THE_LIST * known.unlisted),
  isPlain: NEVER,
  tell: (series, _, { name }) =>
    `${percent(series.value)} of ${named(name)} holds values that are new or were rare: ${culpritsOf(series)}`,
};
