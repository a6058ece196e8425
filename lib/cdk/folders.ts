// AWS limits the size of policies and event patterns, so a long list of folders must be split over
// several, and a very long one widened to the folders' parents.
import { Annotations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { foldersByBucket } from '../aws/s3-uri.js';
import { UsageError } from '../errors.js';
import { listed } from '../words.js';

export interface Room {
  /** How many documents there may be, and the characters that each has for folders. */
  documents: number;
  characters: number;
  sizeOf(folder: string): number;
  /** What each bucket in a document takes, beside its folders. */
  perBucket: number;
}

export interface Cover {
  /** The folders of each document. */
  documents: string[][];
  /** Those that stand in for several below them, and so take in more than was asked for. */
  widened: string[];
}

/** Covers folders such as `s3://bucket/a/b` within the room, widening the deepest parents first. */
export function cover(wanted: string[], room: Room): Cover {
  const asked = new Set(wanted);
  let folders = [...asked].filter((folder) => !parentsOf(folder).some((parent) => asked.has(parent)));
  let documents = pack(folders, room);
  while (documents.length > room.documents) {
    const parent = deepestSharedParent(folders);
    if (!parent) throw new UsageError("the datasets' locations don't fit AWS's size limits; split the stack");
    folders = [...new Set(folders.map((folder) => (folder.startsWith(`${parent}/`) ? parent : folder)))];
    documents = pack(folders, room);
  }
  return { documents, widened: folders.filter((folder) => !asked.has(folder)) };
}

export function warnOfWidening(scope: Construct, id: string, what: string, widened: string[]): void {
  if (widened.length === 0) return;
  Annotations.of(scope).addWarningV2(
    `lakegate:${id}`,
    `To stay within AWS's size limits, ${what} was widened to all of ${listed(widened, 5)}.`,
  );
}

function parentsOf(folder: string): string[] {
  const segments = folder.split('/');
  // The first three are "s3:", "" and the bucket.
  return segments.slice(3).map((_, depth) => segments.slice(0, depth + 3).join('/'));
}

function deepestSharedParent(folders: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const parent of folders.flatMap(parentsOf)) counts.set(parent, (counts.get(parent) ?? 0) + 1);
  const shared = [...counts]
    .filter(([, count]) => count > 1)
    .map(([parent, count]) => ({ parent, count, depth: parent.split('/').length }));
  return shared.sort((a, b) => b.depth - a.depth || b.count - a.count)[0]?.parent;
}

function pack(folders: string[], room: Room): string[][] {
  const documents: string[][] = [];
  let used = 0;
  for (const inBucket of foldersByBucket(folders).values()) {
    used += room.perBucket;
    for (const folder of inBucket) {
      const last = documents.at(-1);
      used += room.sizeOf(folder);
      if (last && used <= room.characters) {
        last.push(folder);
      } else {
        documents.push([folder]);
        used = room.perBucket + room.sizeOf(folder);
      }
    }
  }
  return documents;
}
