import type { MessageAttributeValue } from '@aws-sdk/client-sns';
import { cut } from '../notify/text.js';
import type { LakegateEvent } from '../oncall/event.js';

const SUBJECT_LENGTH = 99;
const ATTRIBUTE_LENGTH = 256;
// SNS takes 256 KiB, attributes included. An SQS subscriber gets the body escaped once more.
const BODY_BYTES = 120 * 1024;

/** One line of under 100 characters. SNS's older rule, ASCII only, is kept too. */
export function subjectOf(event: LakegateEvent): string {
  const ascii = `lakegate: ${event.title}`
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Dash}/gu, '-')
    .replaceAll('→', '->')
    .replaceAll('×', 'x')
    .replace(/[^ -~]/gu, '?')
    .trim();
  return ascii.length <= SUBJECT_LENGTH ? ascii : `${ascii.slice(0, SUBJECT_LENGTH - 3)}...`;
}

/** What subscriptions filter on. SNS refuses an empty value, so an absent field has no attribute. */
export function attributesOf(event: LakegateEvent): Record<string, MessageAttributeValue> {
  const { type, dataset, owner, status } = event;
  const values = { type, dataset, owner, status, page: `${event.page}`, paged: `${event.paged ?? false}` };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [[name, { DataType: 'String', StringValue: cut(value, ATTRIBUTE_LENGTH) }]] : [],
    ),
  );
}

/** JSON without the two characters for which SQS refuses a message, and SNS would then drop it. */
export function bodyOf(event: LakegateEvent): string {
  return JSON.stringify(event).replaceAll('\ufffe', '\\ufffe').replaceAll('\uffff', '\\uffff');
}

/** The event itself or, if SNS would refuse its size, with long texts and lists cut until it fits. */
export function fitted(event: LakegateEvent): LakegateEvent {
  let candidate = event;
  for (let entries = 32; Buffer.byteLength(bodyOf(candidate)) > BODY_BYTES; entries /= 2) {
    const shorten = (_: string, value: unknown): unknown => {
      if (typeof value === 'string') return cut(value, 1024);
      return Array.isArray(value) ? value.slice(0, entries) : value;
    };
    candidate = JSON.parse(JSON.stringify({ ...event, truncated: true }, shorten));
    if (entries < 1) break;
  }
  return candidate;
}
