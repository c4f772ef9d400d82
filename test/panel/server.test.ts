import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from 'chai';
import { requireSafeAccess } from '../../src/lib/panel/server/access.js';
import { serveDashboard } from '../../src/lib/panel/server/server.js';
import { startServer } from './serving.js';
import { panelOn } from './support.js';

const TOKEN = 'a-token-for-this-test';
const FIGURES = ['runs', 'injectedTokens', 'baselineTokens', 'savedTokens', 'savingsRatio'];

describe('the dashboard server', () => {
  let box: ReturnType<typeof panelOn>;
  let server: Awaited<ReturnType<typeof serveDashboard>>;

  async function serve(token?) {
    box = panelOn({ oldFiles: true });
    server = await serveDashboard(box.panel, { host: '127.0.0.1', port: 0, token });
  }
  afterEach(() => server.close());

  /** Through node:http, because fetch does not let a caller set Host. */
  const call = (method, path, body?, headers = {}) =>
    new Promise<[number, Record<string, never>]>((resolve, reject) => {
      const text = typeof body === 'object' ? JSON.stringify(body) : (body ?? '');
      const options = { method, headers: { 'content-length': Buffer.byteLength(text), ...headers } };
      const request = http.request(server.url + path, options, async (reply) =>
        resolve([reply.statusCode, await json(reply)]),
      );
      request.on('error', reject).end(text);
    });
  const refusal = async (...args: Parameters<typeof call>) => {
    const [status, { error }] = await call(...args);
    return `${status} ${error}`;
  };

  it("gives 0.0.7's dashboard fields", async () => {
    await serve();
    const [, data] = await call('GET', '/api/dashboard');
    expect(data.generatedAt).to.be.closeTo(Date.now(), 60_000);
    expect(data.paths).to.deep.equal({
      storePath: box.storePath,
      meterLogPath: box.meterPath,
      controlPath: box.controlPath,
    });
    expect(data.summary).to.include({ savedTokens: 157, agents: 5, memoryCount: 9, killSwitch: false });
    expect(data.agents.find(({ agentId }) => agentId === 'qa'))
      .to.include({ budget: 20, disabled: false, memoryCount: 1 })
      .and.include.keys(FIGURES);
    expect(data.trend[0]).to.include.keys('day', ...FIGURES);
    expect(data.memoryScopes).to.include({ org: 6, agent: 2, session: 1, unknown: 0 });
    expect(data.memories.map(({ pinned }) => pinned).lastIndexOf(true)).to.equal(1);
    expect(data.memories.every(({ tags }) => Array.isArray(tags))).to.equal(true);
    expect(data.recentEvents.map(({ agentId }) => agentId)).to.deep.equal([
      'proxy',
      'session-start',
      'scout',
      'qa',
      'dev',
    ]);
  });

  it("takes 0.0.7's changes from a script that sends no Origin", async () => {
    await serve();
    const { id } = (await call('GET', '/api/dashboard'))[1].memories[0];
    const exchanges = [
      ['POST', `/api/memory/${id}/pin`, undefined, { pinned: false }],
      ['POST', `/api/memory/${id}/pin`, undefined, { pinned: true }],
      ['POST', `/api/memory/${id}/pin`, { pinned: true }, { pinned: true }],
      ['POST', `/api/memory/${id}/disable`, undefined, { disabled: true }],
      ['DELETE', `/api/memory/${id}`, { confirm: true }, { pruned: id }],
      ['POST', '/api/agent/team%2Fa%20b/budget', { budget: 0 }, { budget: 0 }],
      ['POST', '/api/agent/qa/budget', {}, { budget: null }],
      ['POST', '/api/agent/scout/mute', { disabled: false }, { disabled: false }],
      ['POST', '/api/killswitch', { on: false }, { killSwitch: false }],
      ['POST', '/api/killswitch', { on: true, confirm: true }, { killSwitch: true }],
    ];
    for (const [method, path, body, reply] of exchanges) {
      expect(await call(method, path, body)).to.deep.equal([200, { ok: true, ...reply }]);
    }
    expect(box.controls()).to.deep.equal({ killSwitch: true, agentBudgets: { 'team/a b': 0 }, agentDisabled: {} });
    expect(box.open().summary().memoryCount).to.equal(8);
  });

  it('refuses bad requests by code, and changes nothing', async () => {
    await serve();
    const before = box.panel.revision();
    const refused = [
      ['POST', '/api/killswitch', { on: true }, '400 confirm_required'],
      ['DELETE', '/api/memory/110c7644', undefined, '400 confirm_required'],
      ['POST', '/api/killswitch', {}, '400 bad_request'],
      ['POST', '/api/agent/%E0/mute', { disabled: true }, '400 bad_request'],
      ['POST', '/api/agent/qa/budget', { budget: -1 }, '400 invalid_budget'],
      ['POST', '/api/agent/qa/budget', '{"budget":', '400 invalid_json'],
      ['POST', '/api/memory/ffff/pin', undefined, '404 not_found'],
      ['GET', '/package.json', undefined, '404 not_found'],
      ['GET', '/api/killswitch', undefined, '405 method_not_allowed'],
      ['POST', '/api/memory/110c7644/edit', { text: 'New', textHash: 'stale' }, '409 conflict'],
      ['POST', '/api/killswitch', '{}'.padEnd(64 * 1024), '400 bad_request'],
      ['POST', '/api/killswitch', '{}'.padEnd(64 * 1024 + 1), '413 payload_too_large'],
    ];
    for (const [method, path, body, expected] of refused)
      expect(await refusal(method, path, body), path).to.equal(expected);
    expect(box.panel.revision()).to.equal(before);
  });

  it('refuses a foreign Host and a write from another origin', async () => {
    await serve();
    const kill = (origin) => refusal('POST', '/api/killswitch', { on: true, confirm: true }, { origin });
    expect(await refusal('GET', '/api/dashboard', undefined, { host: 'other.example' })).to.equal('403 forbidden_host');
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1']) {
      expect(await kill(origin)).to.equal('403 forbidden_origin');
    }
    expect(box.controls().killSwitch).to.equal(false);
    await kill(server.url);
    expect(box.controls().killSwitch).to.equal(true);
  });

  it('serves the page under a content security policy', async () => {
    await serve();
    const page = await fetch(server.url);
    expect(page.headers.get('content-security-policy')).to.contain("default-src 'none'").and.not.contain('unsafe');
    expect(await page.text()).to.contain('/app.js');
  });

  it('needs a token beyond loopback, and then demands it of every request', async () => {
    expect(() => requireSafeAccess({ host: '0.0.0.0' })).to.throw('needs a token');
    expect(() => requireSafeAccess({ host: '0.0.0.0', token: '' })).to.throw('16 or more');
    await serve(TOKEN);
    const statusOf = async (path, headers = {}) => (await fetch(server.url + path, { headers })).status;
    expect([await statusOf('/'), await statusOf('/api/dashboard?token=wrong')]).to.deep.equal([401, 401]);
    expect(await statusOf('/api/dashboard', { authorization: `Bearer ${TOKEN}` })).to.equal(200);
    const [cookie] = (await fetch(`${server.url}/?token=${TOKEN}`)).headers.get('set-cookie').split(';');
    expect(await statusOf('/api/dashboard', { cookie })).to.equal(200);
  });

  it('never rewrites a damaged control file', async () => {
    await serve();
    fs.writeFileSync(box.controlPath, '{"killSwitch": tr');
    expect(await refusal('POST', '/api/agent/qa/mute', { disabled: true })).to.equal('500 damaged_controls');
    expect(fs.readFileSync(box.controlPath, 'utf8')).to.equal('{"killSwitch": tr');
  });

  it('names a busy port, and stops cleanly on a signal', async () => {
    await serve();
    const { port } = new URL(server.url);
    const { code, stderr } = await box.run(['panel', 'serve'], { env: { THRIFT_PANEL_PORT: port } });
    expect(code).to.equal(1);
    expect(stderr).to.contain(`Port ${port} on 127.0.0.1 is in use`);
    const [exitCode] = await (await startServer(box)).stop();
    if (process.platform !== 'win32') expect(exitCode).to.equal(0);
  });
});
