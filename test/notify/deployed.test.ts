// The Notify function's bundle, with its synthesised role.
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { MINUTE } from '../../lib/partition/period.js';
import { Rig } from '../rig/rig.js';
import { opened } from './events.js';
import { startSlack } from './receivers.js';

let rig: Rig;
let slack: Awaited<ReturnType<typeof startSlack>>;

beforeAll(async () => {
  const config = { datasets: { orders: { location: 's3://lake/orders' } }, notify: [{ slack: 'hook' }] };
  rig = await Rig.start(config, { now: '2026-04-06T01:00Z' });
  slack = await startSlack(() => rig.now);
}, 120_000);
beforeEach(() => {
  rig.now += 60 * MINUTE;
  rig.secrets.set('hook', slack.webhook('data'));
  slack.override = undefined;
});
afterAll(async () => {
  slack?.stop();
  await rig?.stop();
});

/** Hands the function a message that has been queued for 20 minutes, and gives the metrics it wrote. */
async function deliver(event) {
  const { Notify } = rig.functions;
  const before = Notify.log.length;
  const attributes = { SentTimestamp: String(rig.now - 20 * MINUTE), ApproximateReceiveCount: '9' };
  const record = { messageId: event.id, receiptHandle: 'stale', body: JSON.stringify(event), attributes };
  await Notify.invoke({ Records: [record] });
  return Notify.log.slice(before).filter((line) => line._aws);
}

it('raises an alarm for a page that a route has not taken, and none for a warning', async () => {
  const { MetricName, Threshold } = rig.deployment
    .resources('CloudWatch::Alarm')
    .find(({ AlarmName }) => AlarmName === 'Lakegate-UndeliveredPage');
  slack.override = () => ({ status: 503 });
  const warning = opened({ id: 'warning', type: 'warning.raised', incident: undefined, page: false });
  expect(await deliver(warning)).toEqual([]);

  const metrics = await deliver(opened());
  expect(metrics).toMatchObject([{ service: 'Lakegate', [MetricName]: 1200 }]);
  expect(Threshold).toBe(900);
});

it('uses a mended secret at once', async () => {
  rig.secrets.set('hook', 'no URL');
  await deliver(opened({ id: 'refused', incident: 'refused' }));
  rig.secrets.set('hook', slack.webhook('mended'));
  await deliver(opened({ id: 'taken', incident: 'taken' }));
  expect(slack.textsIn('mended')).toHaveLength(1);
});
