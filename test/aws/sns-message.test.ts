// No emulator enforces SNS's rules, so they are tested here.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { attributesOf, bodyOf, fitted, subjectOf } from '../../lib/aws/sns-message.js';
import { plainText } from '../../lib/oncall/event.js';

const event = {
  id: 'e1',
  type: 'incident.opened',
  at: '2026-04-06T00:00:00Z',
  dataset: 'orders',
  partition: 'dt=2026-04-05',
  page: true,
  owner: null,
  status: 'fail',
  title: 'orders dt=2026-04-05 failed',
  lines: ['240,000 rows'],
  nextSteps: [],
};

it('makes a legal subject of any title', () => {
  const titles = fc.string({ unit: 'binary', maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(titles, (title) => /^[!-~][ -~]{0,98}$/.test(subjectOf({ ...event, title }))),
    { seed: 1 },
  );
});

it('keeps the subject readable', () => {
  expect(subjectOf({ ...event, title: 'région\r\nfailed — 100× more' })).toBe(
    'lakegate: region failed - 100x more',
  );
});

it('gives attributes to filter on, and none that is empty', () => {
  const values = Object.entries(attributesOf(event)).map(([name, { StringValue }]) => [name, StringValue]);
  expect(Object.fromEntries(values)).toEqual({
    type: 'incident.opened',
    dataset: 'orders',
    status: 'fail',
    page: 'true',
    paged: 'false',
  });
});

it('writes any value from the data in characters that SQS takes', () => {
  const odd = { ...event, lines: ['\ufffe', '\\\uffff', '\u0000', '\ud800', '😀'] };
  expect(bodyOf(odd)).toMatch(/^[ -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
  expect(JSON.parse(bodyOf(odd))).toEqual(odd);
});

it('leaves an ordinary event whole, and cuts a huge one to fit', () => {
  expect(fitted(event)).toBe(event);
  const lines = Array.from({ length: 500 }, () => '😀\u0001'.repeat(5000));
  const cut = fitted({ ...event, lines, findings: lines.map((message) => ({ message })) });
  expect(cut).toMatchObject({ ...event, lines: expect.any(Array), truncated: true });
  expect(cut.findings.length).toBeGreaterThan(0);
  expect(Buffer.byteLength(JSON.stringify(cut))).toBeLessThan(250 * 1024);
  expect(Buffer.byteLength(plainText(cut))).toBeLessThan(250 * 1024);
});
