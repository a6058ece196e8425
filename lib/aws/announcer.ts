import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import type { Announcer } from '../flows/ports.js';
import { type LakegateEvent, plainText } from '../oncall/event.js';
import { CLIENT_SETTINGS } from './client.js';
import { attributesOf, bodyOf, fitted, subjectOf } from './sns-message.js';

/**
 * Publishes JSON to one topic and plain text to another. One topic with a body for each protocol
 * won't do: SNS sends no attributes with such a message, and subscriptions filter on them.
 */
export class SnsAnnouncer implements Announcer {
  private readonly client = new SNSClient(CLIENT_SETTINGS);

  constructor(
    private readonly topic: string,
    private readonly textTopic: string,
  ) {}

  async publish(whole: LakegateEvent): Promise<void> {
    const event = fitted(whole);
    const shared = { Subject: subjectOf(event), MessageAttributes: attributesOf(event) };
    await this.client.send(new PublishCommand({ ...shared, TopicArn: this.topic, Message: bodyOf(event) }));
    // Passes are for jobs to start from. No person wants a mail for each.
    if (event.type === 'partition.passed') return;
    await this.client.send(
      new PublishCommand({ ...shared, TopicArn: this.textTopic, Message: plainText(event) }),
    );
  }
}
