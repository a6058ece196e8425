import type { Context as Invocation, SQSEvent } from 'aws-lambda';
import { contextFor } from '../lib/aws/lambda/context.js';
import { runTasks } from '../lib/aws/lambda/task-batch.js';
import { startReplay } from '../lib/flows/replay/request.js';

/** Takes tasks from its queue, or `{dataset, from, to, dryRun?}` from a direct invoke. */
export async function handler(event: unknown, invocation: Invocation): Promise<object> {
  const context = contextFor(invocation);
  return isFromQueue(event) ? runTasks(context, event) : startReplay(context, event);
}

function isFromQueue(event: unknown): event is SQSEvent {
  return typeof event === 'object' && event !== null && 'Records' in event;
}
