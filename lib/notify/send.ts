import { isSafeEndpoint, type Route } from '../config/routes.js';
import { messageOf } from '../errors.js';
import type { LakegateEvent } from '../oncall/event.js';
import { pagerDutyEvents } from './pagerduty.js';
import { slackMessage } from './slack.js';
import { cut, oneLine } from './text.js';

const ANSWER_TIMEOUT = 10_000;
/** PagerDuty's advice. It also serves where Slack names no time. */
const DEFAULT_WAIT = 30_000;
const LONGEST_WAIT = 60 * 60_000;

export interface Sender {
  secrets: { get(id: string): Promise<string> };
  stack?: string;
}

/** A reason never holds the secret. */
export type Attempt =
  { kind: 'sent' } | { kind: 'refused'; reason: string } | { kind: 'later'; reason: string; wait: number };

/** One try to send an event down a route. */
export async function send(sender: Sender, route: Route, event: LakegateEvent): Promise<Attempt> {
  let secret: string;
  try {
    secret = await sender.secrets.get(route.secret);
  } catch (error) {
    return { kind: 'later', reason: messageOf(error), wait: DEFAULT_WAIT };
  }
  if (route.service === 'slack') {
    if (!isSafeEndpoint(secret)) return wrongSecret("the webhook's https URL");
    return post(secret, slackMessage(event), new URL(secret).pathname);
  }
  if (!/^\w{32}$/.test(secret)) return wrongSecret('an Events API v2 routing key of 32 characters');
  for (const body of pagerDutyEvents(event, sender.stack)) {
    const attempt = await post(route.endpoint, { routing_key: secret, ...body }, secret);
    if (attempt.kind !== 'sent') return attempt;
  }
  return { kind: 'sent' };
}

function wrongSecret(wanted: string): Attempt {
  return {
    kind: 'refused',
    reason: `its secret must hold only ${wanted}, as plain text or as one JSON pair`,
  };
}

async function post(url: string, body: object, secret: string): Promise<Attempt> {
  const told = (what: string): string =>
    cut(oneLine(`${new URL(url).host} ${what.replaceAll(secret, '…')}`), 300);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      // Slack redirects a malformed webhook URL to a web page, whose 200 would hide the loss.
      redirect: 'manual',
      signal: AbortSignal.timeout(ANSWER_TIMEOUT),
    });
    const { ok, status, headers } = response;
    const reason = told(`answered ${status}: ${await response.text().catch(() => '')}`);
    if (ok) return { kind: 'sent' };
    if (status < 500 && status !== 429 && status !== 408) return { kind: 'refused', reason };
    const asked = Number(headers.get('retry-after')) * 1000;
    return { kind: 'later', reason, wait: asked > 0 ? Math.min(asked, LONGEST_WAIT) : DEFAULT_WAIT };
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return { kind: 'later', reason: told(`did not answer: ${messageOf(cause)}`), wait: DEFAULT_WAIT };
  }
}
