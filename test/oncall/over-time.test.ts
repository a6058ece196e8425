// What becomes of incidents and rulings on a deployed stack, as days pass and settings or access change.
import { expect, it } from 'vitest';
import { openReplay } from '../../lib/flows/replay/job.js';
import { datesUpTo } from '../rig/orders.js';
import { bad, day, good, World } from './world.js';

it('retention closes an incident, however often verdicts come', async () => {
  const world = await World.deploy({ orders: { retention: '3d' } });
  await world.write('orders', day(5), bad());
  for (let number = 6; number <= 10; number++) {
    await world.pass('1435m');
    await world.write('orders', day(number), good());
  }
  expect(world.story('orders')).toEqual(['opened PAGE', 'resolved']);
});

it.each([
  ['incident', good, 'fail'],
  ['one-off', bad, 'pass'],
])('a ruling as %s outlives a denied listing', async (as, content, status) => {
  const world = await World.deploy({ orders: {} });
  await world.write('orders', day(5), content());
  await world.pass('1h');
  await world.accept('orders', day(5), as);

  world.lake.unlistable = `s3://lake/orders/${day(5)}`;
  const range = { from: '2026-04-05', to: '2026-04-05' };
  await openReplay(world.context, world.context.config.datasets.get('orders'), range);
  await world.pass('10m');
  expect((await world.status('orders')).status).toBe('error');
  world.lake.unlistable = undefined;
  await world.pass('5h');
  expect(await world.verdict('orders', day(5))).toMatchObject({ status, ruling: { as } });
});

it('a denial on a day when nothing ever comes leaves no incident', async () => {
  const workingDays = datesUpTo('2026-04-10', 33).filter((date) => new Date(date).getUTCDay() % 6 !== 0);
  const files = workingDays.map((date) => [`s3://lake/orders/dt=${date}/part-0.parquet`, `${date}T23:59Z`]);
  const orders = { freshness: { within: '6h' } };
  const world = await World.deploy({ orders }, Object.fromEntries(files), '2026-04-11T23:00Z');
  world.lake.unlistable = 's3://lake/orders';
  await world.pass('70m');
  world.lake.unlistable = undefined;
  await world.pass('40h');
  expect(world.story('orders')).toEqual([]);
  expect(world.problems).not.toEqual([]);
});

it('an incident that opened with alerts off is announced when they are switched on', async () => {
  const world = await World.deploy({ orders: { alert: 'off' } });
  await world.write('orders', day(5), bad());
  await world.pass('1h');
  expect(world.story('orders')).toEqual([]);
  await world.reconfigure({ orders: {} });
  expect(world.story('orders')).toEqual(['opened PAGE']);
});
