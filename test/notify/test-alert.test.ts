import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Workspace } from '../support/workspace.js';
import { startPagerDuty, startSlack } from './receivers.js';

async function serveSecrets(secrets: Record<string, string>) {
  const server = createServer(async (request, response) => {
    const SecretString = secrets[(await json(request)).SecretId];
    const body = SecretString
      ? { SecretString }
      : { __type: 'ResourceNotFoundException', message: 'not found' };
    response.writeHead(SecretString ? 200 : 400).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
}

it('tests each route from a laptop, and names what no route takes', async () => {
  const [slack, pagerDuty] = await Promise.all([startSlack(Date.now), startPagerDuty()]);
  onTestFinished(slack.stop);
  onTestFinished(pagerDuty.stop);
  await serveSecrets({ hook: slack.webhook('growth'), key: 'K'.repeat(32) });
  const owner = 'growth';
  const workspace = new Workspace({
    datasets: { orders: { location: 'orders', owner }, refunds: { location: 'refunds' } },
    notify: [
      { slack: 'hook', owner },
      { slack: 'absent', owner },
      { pagerduty: 'key', owner, endpoint: pagerDuty.endpoint },
    ],
  });

  const { code, stdout, stderr } = await workspace.run('test-alert');
  expect(stdout.trim().split('\n')).toEqual([
    'slack hook: delivered',
    'slack absent: FAILED: cannot read the secret absent in us-east-1: not found',
    'pagerduty key: delivered',
  ]);
  expect(stderr).toContain('no route takes the alerts of refunds');
  expect(code).toBe(1);
  expect(slack.textsIn('growth')).toEqual([expect.stringContaining('Test alert')]);
  expect(pagerDuty.actions()).toEqual(['trigger', 'resolve']);
});
