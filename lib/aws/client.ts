import { messageOf, UsageError } from '../errors.js';

/** Settings for every SDK client. Left alone, the SDK waits for ever on a silent connection. */
export const CLIENT_SETTINGS = {
  maxAttempts: 5,
  requestHandler: { connectionTimeout: 5_000, socketTimeout: 30_000 },
};

/** The service's error code, such as `NoSuchKey`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error ? error.name : undefined;
}

/** What to tell a person whose shell gives the SDK no region or no credentials. */
export function setupMistakeIn(error: unknown): UsageError | undefined {
  const message = messageOf(error);
  if (message === 'Region is missing') {
    return new UsageError('no AWS region is set; set AWS_REGION, or choose a profile with AWS_PROFILE');
  }
  if (codeOf(error) !== 'CredentialsProviderError') return undefined;
  return new UsageError(
    `no AWS credentials were found; log in, or choose a profile with AWS_PROFILE (${message})`,
  );
}

export function inBatches<Entry>(entries: Entry[], size: number): Entry[][] {
  const count = Math.ceil(entries.length / size);
  return Array.from({ length: count }, (_, index) => entries.slice(index * size, (index + 1) * size));
}
