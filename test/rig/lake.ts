import { DeleteObjectCommand, PutObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { SendMessageBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { parseS3Uri, type S3Place } from '../../lib/aws/s3-uri.js';
import type { Deployment } from './deployment.js';
import { parquet, type Row } from './orders.js';
import type { Json } from './synth.js';

/** How lakegate hears of a change. `lost`: not at all. */
export type Route = 'eventbridge' | 'direct' | 'sns' | 'lost';

/** The users' buckets. Each change is followed by the event that S3 would send. */
export class Lake {
  constructor(
    private readonly clients: { s3: S3Client; sqs: SQSClient; deployment: Deployment },
    private readonly backendSendsEvents: boolean,
  ) {}

  async put(uri: string, content: Uint8Array | string = '', route: Route = 'eventbridge'): Promise<void> {
    const place = parseS3Uri(uri);
    await this.clients.s3.send(
      new PutObjectCommand({ Bucket: place.bucket, Key: place.key, Body: Buffer.from(content) }),
    );
    await this.tell(place, true, route);
  }

  /** Deals rows out among so many files of a folder. */
  async putInFiles(folder: string, rows: Row[], files: number): Promise<void> {
    for (let file = 0; file < files; file++) {
      const share = rows.filter((_, index) => index % files === file);
      await this.put(`${folder}/part-${file}.parquet`, parquet(share));
    }
  }

  async delete(uri: string, route: Route = 'eventbridge'): Promise<void> {
    const place = parseS3Uri(uri);
    await this.clients.s3.send(new DeleteObjectCommand({ Bucket: place.bucket, Key: place.key }));
    await this.tell(place, false, route);
  }

  /** Puts up to ten texts of any kind on the intake queue. */
  async sendToIntake(...texts: string[]): Promise<void> {
    const { sqs, deployment } = this.clients;
    const QueueUrl = deployment.queueUrl(deployment.outputs.LakegateIntakeQueueArn);
    const Entries = texts.map((MessageBody, index) => ({ Id: String(index), MessageBody }));
    await sqs.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
  }

  private async tell(place: S3Place, isCreated: boolean, route: Route): Promise<void> {
    if (route === 'lost' || this.backendSendsEvents) return;
    if (route === 'eventbridge') {
      const event = eventBridgeEvent(place, isCreated);
      const rules = this.clients.deployment.resources('Events::Rule');
      if (rules.some(({ EventPattern }) => EventPattern && matches(EventPattern, event))) {
        await this.sendToIntake(JSON.stringify(event));
      }
      return;
    }
    const Message = JSON.stringify(directEvent(place, isCreated));
    await this.sendToIntake(route === 'sns' ? JSON.stringify({ Type: 'Notification', Message }) : Message);
  }
}

export function eventBridgeEvent({ bucket, key }: S3Place, isCreated = true): object {
  return {
    source: 'aws.s3',
    'detail-type': isCreated ? 'Object Created' : 'Object Deleted',
    detail: { bucket: { name: bucket }, object: { key } },
  };
}

function directEvent({ bucket, key }: S3Place, isCreated = true): object {
  const encoded = new URLSearchParams({ key }).toString().slice('key='.length).replaceAll('%2F', '/');
  const eventName = isCreated ? 'ObjectCreated:Put' : 'ObjectRemoved:Delete';
  const s3 = { bucket: { name: bucket }, object: { key: encoded } };
  return { Records: [{ eventSource: 'aws:s3', eventName, s3 }] };
}

/** EventBridge's matching, for exact values and prefixes. */
export function matches(pattern: Json, value: Json): boolean {
  if (Array.isArray(pattern)) {
    return pattern.some((choice) => (choice.prefix ? value?.startsWith(choice.prefix) : choice === value));
  }
  return Object.entries(pattern).every(([key, inner]) => matches(inner, value?.[key]));
}
