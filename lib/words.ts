/** A formatter that is made on first use, because loading locale data slows a command's start. */
function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat('en-US', options);
    return format.format(value);
  };
}

/** "240,000". */
export const whole = numberFormat({ maximumFractionDigits: 0 });
const rounded = numberFormat({ maximumSignificantDigits: 3 });
const short = numberFormat({ notation: 'compact', maximumSignificantDigits: 3 });
const twoDigits = numberFormat({ maximumSignificantDigits: 2 });

/** "1 row", "240,000 rows". */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${Math.round(count) === 1 ? '' : 's'}`;
}

/** A measurement, to no more digits than an estimate deserves: "0.25", "1,250", "891,000", "8.4M". */
export function amount(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 1e-6 && size > 0)) return value.toExponential(2);
  if (size >= 1e6) return short(value);
  return size >= 100 && size < 1e4 ? whole(value) : rounded(value);
}

/** "0.04%", "12%". Only all of them is "100%". */
export function percent(share: number): string {
  if (share > 0.99 && share < 1) return `${Math.floor(share * 1000) / 10}%`;
  return `${twoDigits(share * 100)}%`;
}

/** "99.95%": for a share that was counted or configured, and not estimated. */
export function exactPercent(share: number): string {
  return share > 0 && share < 0.0001 ? '<0.01%' : `${Number((100 * share).toFixed(2))}%`;
}

/** "97% below", "30% above" or "100 times", to stand before "the usual". */
export function comparedWith(value: number, usual: number): string {
  const ratio = value / usual;
  if (!Number.isFinite(ratio) || ratio < 0) return 'against';
  if (ratio >= 2) return `${twoDigits(ratio)} times`;
  return ratio < 1 ? `${percent(1 - ratio)} below` : `${percent(ratio - 1)} above`;
}

/** A user's value on one line, with its spaces visible. */
export function quoted(value: string): string {
  return JSON.stringify(value);
}

export function named(column: string): string {
  return `\`${column}\``;
}

/** "a, b, c and 4 more". */
export function listed(items: string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
