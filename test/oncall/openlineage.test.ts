import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { april } from '../support/workspace.js';
import { bad, day, good, parquet, refs, World } from './world.js';

const READS = { openlineage: { read: 's3://lake/runs' } };

function touch(name: string, side: 'input' | 'output', number?: number) {
  const condition = { type: 'partition', partitions: [{ dimensions: { dt: april(number ?? 0) } }] };
  const facets = number && { [`${side}Facets`]: { subset: { [`${side}Condition`]: condition } } };
  return { namespace: 's3://lake', name, ...facets };
}

/** A run that has just ended, as two lines of one file. */
function run(world: World, inputs: object[], outputs: object[], { minutes = 10, facets = {} } = {}) {
  const runId = randomUUID();
  const event = (eventType, time) =>
    JSON.stringify({ eventType, eventTime: new Date(time), run: { runId, facets }, inputs, outputs });
  const lines = [event('COMPLETE', world.now), event('START', world.now - minutes * 60_000)];
  return world.put(`s3://lake/runs/${runId}.json`, lines.join('\r\n'));
}

describe('run events that are read', () => {
  it('add an edge, but never a cycle', async () => {
    const world = await World.start({ report: {}, orders: {} }, READS);
    await run(world, [touch('orders', 'input')], [touch('report', 'output')]);
    await run(world, [touch('report', 'input')], [touch('orders', 'output')]);
    for (const name of ['orders', 'report']) await world.land(name, day(5), bad());
    expect(world.pages()).toEqual([`orders ${day(5)}`]);
    expect((await world.status('orders')).upstream).toEqual([]);
  });

  it('name the exact inputs, upstream and downstream', async () => {
    const world = await World.start({ report: {}, orders: {} }, READS);
    for (const number of [3, 5]) {
      await run(world, [touch('orders', 'input', number - 2)], [touch('report', 'output', number)]);
    }
    await world.land('orders', day(3), bad());
    await world.land('report', day(3), good());
    await world.land('report', day(5), bad());
    expect(world.pages()).toEqual([`orders ${day(3)}`]);
    expect(refs(world.events({ page: true })[0].affects)).toEqual([`report ${day(5)}`]);
    await world.land('orders', day(3), good());
    expect(refs(world.events({ type: 'incident.resolved' })[0].rerun)).toEqual([`report ${day(5)}`]);
  });

  it('mark a backfill, which is not late and ends in one digest', async () => {
    const world = await World.start({ orders: { freshness: { within: '2h' } } }, READS);
    for (const number of [1, 2, 3]) {
      await run(world, [], [touch('orders', 'output', number)], {
        facets: { airflow: { run_kind: 'backfill' } },
      });
      expect((await world.land('orders', day(number), good())).status).toBe('pass');
    }
    await world.pass('30m');
    expect(world.events({ type: 'digest' })).toMatchObject([{ partitionCount: 3 }]);
  });

  it("give a job's run time a baseline", async () => {
    const world = await World.start({ orders: { freshness: { within: '9h' } } }, READS, '2026-04-01T12:00Z');
    for (const [index, minutes] of [20, 22, 19, 21, 20, 23, 18, 24, 75].entries()) {
      await world.pass(`${april(index + 2)}T02:00Z`);
      await run(world, [], [touch('orders', 'output', index + 1)], { minutes });
      await world.land('orders', day(index + 1), good());
    }
    expect(world.events({ type: 'warning.raised' }).map(({ title }) => title)).toEqual([
      `Warning: orders ${day(9)}: its job ran for 1 h 15 min, against the usual 21 min`,
    ]);
  });

  it('are reported when they are none, and hold up nothing', async () => {
    const world = await World.start({ orders: {} }, READS);
    await world.put('s3://lake/runs/broken.json', '{"eventTime": ');
    expect(world.mishaps).toEqual([expect.stringContaining('broken.json')]);
    expect((await world.land('orders', day(5), good())).status).toBe('pass');
  });
});

describe('run events that are written', () => {
  it('carry each verdict as a run with metrics and assertions', async () => {
    const world = await World.start({ orders: {} });
    await world.land('orders', day(4), parquet({ id: ['a', 'b', 'c', 'd'], amount: [1.5, 2.5, null, 4.5] }));
    await world.land('orders', day(5), bad());
    const [start, complete, , failed] = world.runEvents;
    expect(start).toMatchObject({ eventType: 'START', run: complete.run });
    expect(complete).toMatchObject({
      eventType: 'COMPLETE',
      schemaURL: 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent',
      run: { runId: expect.stringMatching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/) },
      job: { namespace: 'lakegate', name: 'check.orders' },
      inputs: [{ namespace: 's3://lake', name: 'orders' }],
    });
    const { subset, dataQualityMetrics } = complete.inputs[0].inputFacets;
    expect(subset.inputCondition.partitions).toEqual([{ identifier: day(4), dimensions: { dt: april(4) } }]);
    expect(dataQualityMetrics).toMatchObject({
      rowCount: 4,
      columnMetrics: { amount: { nullCount: 1, distinctCount: 3, min: 1.5, max: 4.5 } },
    });
    expect(failed.inputs[0].inputFacets.dataQualityAssertions.assertions).toContainEqual(
      expect.objectContaining({ success: false, severity: 'error' }),
    );
  });

  it('wake nobody while their endpoint is down, warn once after an hour, and arrive later', async () => {
    const world = await World.start({ orders: {} });
    const { lineageSink } = world.context;
    world.context.lineageSink = { write: () => Promise.reject(new Error('it answered 503')) };
    const warnings = () => world.events({ type: 'warning.raised' });
    await world.land('orders', day(5), good());
    await world.pass(`${april(6)}T01:30Z`);
    expect(warnings()).toEqual([]);
    await world.pass(`${april(6)}T02:30Z`);
    await world.pass(`${april(6)}T03:30Z`);
    expect(warnings()).toMatchObject([{ page: false, lines: ['it answered 503'] }]);
    expect(world.problems).toEqual([]);

    world.context.lineageSink = lineageSink;
    await world.pass(`${april(6)}T04:00Z`);
    expect(world.runEvents.map(({ eventType }) => eventType)).toEqual(['START', 'COMPLETE']);
  });

  it('claim the signals that were judged, and only those', async () => {
    const world = await World.start({ orders: { holidays: [april(3)] } });
    const held = () => {
      const { assertions } = world.runEvents.at(-1).inputs[0].inputFacets.dataQualityAssertions;
      return assertions.filter(({ success }) => success).map(({ assertion }) => assertion);
    };
    await world.land('orders', day(3), parquet({ id: ['a', 'b'] }));
    await world.land('orders', day(4), parquet({ id: ['c', 'd'] }));
    expect(held()).not.toContain('volume');
    await world.land('orders', day(5), parquet({ id: ['e', 'f'], note: ['x', 'y'] }));
    expect(held()).toEqual(['volume', 'distribution']);
  });

  it('claim no success for a partition that was not read', async () => {
    const world = await World.start({ orders: {} });
    await world.land('orders', day(5), good().slice(0, 99));
    const { inputFacets } = world.runEvents[1].inputs[0];
    expect(inputFacets.dataQualityAssertions.assertions).toMatchObject([
      { assertion: 'readable', success: false },
    ]);
    expect(inputFacets.dataQualityMetrics).toBeUndefined();
  });
});
