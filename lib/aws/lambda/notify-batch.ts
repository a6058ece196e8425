import { ChangeMessageVisibilityCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
import type { Context as Invocation, SQSBatchResponse, SQSRecord } from 'aws-lambda';
import { forward } from '../../notify/forward.js';
import { eventIn } from '../../notify/topic-message.js';
import type { LakegateEvent } from '../../oncall/event.js';
import { BucketFiles } from '../files.js';
import { VARIABLES } from '../names.js';
import { makeSqsClient } from '../queue.js';
import { Secrets } from '../secrets.js';
import { DynamoState } from '../state.js';
import { clockOf, deployedConfig, variable } from './environment.js';
import { CloudWatchTelemetry } from './telemetry.js';

const LONGEST_SPREAD_SECONDS = 120;

const sqs = makeSqsClient();
const stack = variable(VARIABLES.stack);
const telemetry = new CloudWatchTelemetry(stack);
const ports = {
  stack,
  routes: deployedConfig().notify,
  secrets: new Secrets(),
  state: new DynamoState(variable(VARIABLES.table)),
  files: new BucketFiles(variable(VARIABLES.bucket)),
  logError,
};

/** Forwards each message, and names those that SQS must deliver again. */
export async function forwardBatch(records: SQSRecord[], invocation: Invocation): Promise<SQSBatchResponse> {
  telemetry.logger.addContext(invocation);
  const clock = clockOf(invocation);
  const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
  for (const record of records) {
    const event = await eventOrDeadLetter(record);
    if (!event) continue;
    const forwarder = { ...ports, clock, deadLetter: () => deadLetter(record) };
    const wait = await forward(forwarder, event, record.messageId);
    if (wait === undefined) continue;
    if (event.page) telemetry.pageWaited((clock.now() - Number(record.attributes.SentTimestamp)) / 1000);
    batchItemFailures.push({ itemIdentifier: record.messageId });
    await retryAfter(record, wait);
  }
  return { batchItemFailures };
}

// Not counted among the stack's problems, or an hour without Slack would page though only a warning waits.
function logError(message: string, error: unknown): void {
  telemetry.logger.error(message, { error });
}

async function eventOrDeadLetter(record: SQSRecord): Promise<LakegateEvent | undefined> {
  try {
    return eventIn(record.body, stack);
  } catch (error) {
    logError(`cannot understand message ${record.messageId}`, error);
    await deadLetter(record);
    return undefined;
  }
}

async function deadLetter({ body }: SQSRecord): Promise<void> {
  await sqs.send(
    new SendMessageCommand({ QueueUrl: variable(VARIABLES.notifyDeadLetters), MessageBody: body }),
  );
}

// The spread keeps waiting messages from all coming back in the same second.
async function retryAfter(record: SQSRecord, wait: number): Promise<void> {
  const spread = Math.min(2 ** Number(record.attributes.ApproximateReceiveCount), LONGEST_SPREAD_SECONDS);
  const command = new ChangeMessageVisibilityCommand({
    QueueUrl: variable(VARIABLES.notifyQueue),
    ReceiptHandle: record.receiptHandle,
    VisibilityTimeout: Math.ceil(wait / 1000 + Math.random() * spread),
  });
  await sqs.send(command).catch((error) => logError('cannot set the time of a retry', error));
}
