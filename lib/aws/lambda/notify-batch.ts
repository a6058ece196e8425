import { ChangeMessageVisibilityCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
import type { Context as Invocation, SQSBatchResponse, SQSRecord } from 'aws-lambda';
import { type Forwarder, forward } from '../../notify/forward.js';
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
const ports = {
  stack,
  routes: deployedConfig().notify,
  secrets: new Secrets(),
  state: new DynamoState(variable(VARIABLES.table)),
  files: new BucketFiles(variable(VARIABLES.bucket)),
  telemetry: new CloudWatchTelemetry(stack),
};

/** Forwards each message, and names those that SQS must deliver again. */
export async function forwardBatch(records: SQSRecord[], invocation: Invocation): Promise<SQSBatchResponse> {
  ports.telemetry.logger.addContext(invocation);
  const clock = clockOf(invocation);
  const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
  for (const record of records) {
    const wait = await forwardRecord({ ...ports, clock, deadLetter: () => deadLetter(record) }, record);
    if (wait === undefined) continue;
    batchItemFailures.push({ itemIdentifier: record.messageId });
    await retryAfter(record, wait);
  }
  return { batchItemFailures };
}

async function forwardRecord(forwarder: Forwarder, record: SQSRecord): Promise<number | undefined> {
  let event: LakegateEvent | undefined;
  try {
    event = eventIn(record.body, stack);
  } catch (error) {
    forwarder.telemetry.problem(`cannot understand message ${record.messageId}`, error);
    await forwarder.deadLetter();
  }
  return event && forward(forwarder, event, record.messageId);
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
  await sqs.send(command).catch((error) => ports.telemetry.problem('cannot set the time of a retry', error));
}
