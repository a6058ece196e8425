import { whole } from '../words.js';
import type { Status } from './verdict.js';

export type StatusCounts = Partial<Record<Status, number>>;

export function countStatus(counts: StatusCounts, status: Status): void {
  counts[status] = (counts[status] ?? 0) + 1;
}

export function countStatuses(verdicts: { status: Status }[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const { status } of verdicts) countStatus(counts, status);
  return counts;
}

export function totalOf(counts: StatusCounts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** "27 pass, 1 fail". */
export function countsText(counts: StatusCounts): string {
  return Object.entries(counts)
    .map(([status, count]) => `${whole(count)} ${status}`)
    .join(', ');
}
