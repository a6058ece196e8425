// From a broken file in S3 to one page in PagerDuty, through the built bundles.
import { PublishCommand } from '@aws-sdk/client-sns';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { opened } from '../notify/events.js';
import { startPagerDuty, startSlack } from '../notify/receivers.js';
import { receive } from '../rig/poller.js';
import { Rig } from '../rig/rig.js';
import { orders, ordersFile } from '../support/orders.js';

// Four marts read the root, and four reports read each mart.
const marts = ['a', 'b', 'c', 'd'].map((letter) => `mart_${letter}`);
const parents = new Map([
  ...marts.map((mart) => [mart, 'root']),
  ...marts.flatMap((mart) => [1, 2, 3, 4].map((number) => [`${mart}_report_${number}`, mart])),
]);
const descendants = [...parents.keys()];
const datasets = Object.fromEntries([
  ['root', { location: 's3://lake/root', owner: 'platform' }],
  ...[...parents].map(([name, upstream]) => [
    name,
    { location: `s3://lake/${name}`, owner: 'growth', upstream },
  ]),
]);

const ROUTING_KEYS = { platform: 'P'.repeat(32), growth: 'G'.repeat(32) };

// Each step carries on from the one before it.
describe('one root with 20 descendants', { timeout: 300_000 }, () => {
  let rig: Rig;
  let slack: Awaited<ReturnType<typeof startSlack>>;
  let pagerDuty: Awaited<ReturnType<typeof startPagerDuty>>;

  const land = async (names, isBroken) => {
    for (const name of names) {
      await rig.lake.put(
        `s3://lake/${name}/dt=2026-04-05/part-0.parquet`,
        ordersFile(isBroken ? [] : orders(5)),
      );
      await rig.lake.put(`s3://lake/${name}/dt=2026-04-05/_SUCCESS`, new Uint8Array());
    }
    await rig.settle();
  };
  const publish = (message) =>
    rig.sns.send(
      new PublishCommand({
        TopicArn: rig.deployment.outputs.LakegateTopicArn,
        Message: JSON.stringify(message),
      }),
    );
  const testAlert = async () => {
    let result: Awaited<ReturnType<Rig['cli']>>;
    const running = rig.cli(['test-alert', '--json']).then((done) => {
      result = done;
    });
    while (!result) await Promise.all([rig.drain(), new Promise((resolve) => setTimeout(resolve, 200))]);
    await running;
    return result;
  };

  beforeAll(async () => {
    slack = await startSlack(() => rig.now);
    pagerDuty = await startPagerDuty();
    const { endpoint } = pagerDuty;
    const notify = [
      { slack: 'slack/data' },
      { pagerduty: 'pagerduty/platform', fallback: true, endpoint },
      { pagerduty: 'pagerduty/growth', owner: 'growth', endpoint },
    ];
    const defaults = { freshness: false };
    rig = await Rig.start({ defaults, datasets, notify }, { now: '2026-04-06T01:00Z' });
    rig.secrets.set('slack/data', slack.webhook('data'));
    for (const [team, key] of Object.entries(ROUTING_KEYS)) rig.secrets.set(`pagerduty/${team}`, key);
    await rig.settle();
  });
  afterEach(() => expect([...slack.violations, ...pagerDuty.violations]).toEqual([]));
  afterAll(async () => {
    slack.stop();
    pagerDuty.stop();
    await rig.stop();
  });

  it("pages the root's owner once, and tells Slack of all 21", async () => {
    await land([...descendants.toReversed(), 'root'], true);
    await rig.advanceTo('2026-04-06T02:00Z');

    expect(pagerDuty.events).toMatchObject([
      { event_action: 'trigger', routing_key: ROUTING_KEYS.platform, payload: { component: 'root' } },
    ]);
    const [page] = await rig.events({ page: true });
    expect(page.affects.map(({ dataset }) => dataset).sort()).toEqual(descendants.toSorted());
    expect(await rig.events({ type: 'incident.opened', quiet: 'upstream' })).toHaveLength(20);

    const ofIncidents = slack.messages.filter((message) => JSON.stringify(message).includes('Incident '));
    expect(ofIncidents).toHaveLength(21);
    expect(slack.textsIn('data').filter((text) => text.startsWith('🚨'))).toEqual([
      expect.stringContaining('root dt=2026-04-05 failed'),
    ]);
    expect(slack.throttled).toBeGreaterThan(0);
  });

  it('resolves that page once, and never pages for the reruns', async () => {
    await land(['root'], false);
    const [{ rerun }] = await rig.events({ type: 'incident.resolved' });
    expect(rerun.slice(0, 4).map(({ dataset }) => dataset)).toEqual(marts);
    await land(
      rerun.map(({ dataset }) => dataset),
      false,
    );
    await rig.advanceTo('2026-04-06T06:00Z');

    expect(await rig.events({ type: 'incident.resolved' })).toHaveLength(21);
    expect(pagerDuty.actions()).toEqual(['trigger', 'resolve']);
    expect(pagerDuty.open.size).toBe(0);
    expect(slack.textsIn('data').filter((text) => text.startsWith('✅'))).toHaveLength(21);
  });

  it('pages for an alarm on lakegate itself, though Slack is down', async () => {
    pagerDuty.events.length = 0;
    slack.messages.length = 0;
    slack.override = () => ({ status: 503 });
    const alarm = {
      AlarmName: 'Lakegate-Heartbeat',
      AlarmDescription: 'No sweep.',
      NewStateReason: 'No data',
    };
    await publish({
      ...alarm,
      OldStateValue: 'OK',
      NewStateValue: 'ALARM',
      StateChangeTime: '2026-04-06T06:10:00.000+0000',
    });
    await rig.tick();
    expect(pagerDuty.actions()).toEqual(['trigger']);

    slack.override = undefined;
    await rig.settle();
    await publish({
      ...alarm,
      OldStateValue: 'ALARM',
      NewStateValue: 'OK',
      StateChangeTime: '2026-04-06T06:20:00.000+0000',
    });
    await rig.settle();
    expect(pagerDuty.actions()).toEqual(['trigger', 'resolve']);
    expect(slack.textsIn('data')).toEqual([
      expect.stringContaining('No sweep.'),
      expect.stringContaining('Resolved'),
    ]);
  });

  it('sends a test down each route', async () => {
    const { code, json } = await testAlert();
    expect(json.map(({ delivered }) => delivered)).toEqual([true, true, true]);
    expect(code).toBe(0);
    expect(slack.textsIn('data').at(-1)).toContain('Test alert');
    expect(pagerDuty.open.size).toBe(0);
  });

  it('sets a refused message aside at once, and keeps the secret out of the logs', async () => {
    slack.override = () => ({ status: 410, body: 'channel_is_archived' });
    const before = slack.requests;
    const { code, json } = await testAlert();
    await publish(opened({ type: 'warning.raised', incident: undefined, page: false, paged: false }));
    await rig.settle();

    expect(code).toBe(1);
    expect(json[0]).toMatchObject({
      delivered: false,
      problem: expect.stringContaining('channel_is_archived'),
    });
    expect(slack.requests - before).toBe(2);
    const letters = await receive(rig.sqs, rig.deployment.outputs.LakegateDeadLettersNotify);
    expect(letters.map(({ Body }) => JSON.parse(Body).type)).toEqual(['warning.raised']);
    expect(JSON.stringify(rig.functions.Notify.log)).not.toMatch(/services\/T0|PPPP|GGGG/);
  });
});
