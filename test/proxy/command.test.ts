import path from 'node:path';
import { expect } from 'chai';
import { greeting, warnings } from '../../src/lib/proxy/greeting.js';
import { resolveSettings } from '../../src/lib/proxy/settings.js';
import { createSandbox, readJsonLines, repositoryRoot } from '../support/sandbox.js';
import { closeAll, open, replyTo, spawnProxy } from './support/gateway.js';
import { startProvider } from './support/provider.js';

const settingsFor = (flags = {}, env = {}) => resolveSettings(flags, env, () => {});

describe("the proxy's settings", () => {
  it("default to safe trimming on loopback, with thrift-memory 0.0.7's rate limits", () => {
    expect(settingsFor()).to.include({ trim: 'safe', budgetTokens: undefined, maxResultTokens: 16_000 });
    expect(settingsFor()).to.include({ host: '127.0.0.1', port: 8787 });
    expect(settingsFor()).to.include({ maxConcurrency: 5, maxRetries: 5, backoffBaseMs: 1000, maxBackoffMs: 60_000 });
    expect(warnings(settingsFor())).to.deep.equal([]);
  });

  it('come from a flag before a variable, and a budget selects hard', () => {
    const env = { THRIFT_PROXY_BUDGET: '700', THRIFT_MAX_RETRIES: '0', THRIFT_PROXY_PORT: '' };
    expect(settingsFor({}, env)).to.include({ trim: 'hard', budgetTokens: 700, maxRetries: 0, port: 8787 });
    expect(settingsFor({ budget: '900' }, env)).to.include({ trim: 'hard', budgetTokens: 900 });
    expect(settingsFor({ trim: 'safe' }, env)).to.include({ trim: 'safe', budgetTokens: undefined });
    expect(settingsFor({ trim: 'hard' })).to.include({ budgetTokens: 4000 });
  });

  it('are refused by the name under which they were given', () => {
    expect(() => settingsFor({}, { THRIFT_MAX_CONCURRENCY: '0' })).to.throw(
      /^THRIFT_MAX_CONCURRENCY must .* 1 or more/,
    );
    expect(() => settingsFor({ budget: '4k' })).to.throw(/^--budget must .*"4k"/);
    expect(() => settingsFor({ upstream: 'localhost:80' })).to.throw(/^--upstream must be an http/);
    expect(() => settingsFor({ upstream: 'http://me:secret@localhost' })).to.throw(/^(?!.*secret).*password/);
  });

  it('bring a warning when they expose keys', () => {
    expect(warnings(settingsFor({ host: '0.0.0.0' })).join()).to.contain('open to other machines');
    expect(warnings(settingsFor({ upstream: 'http://example.invalid' })).join()).to.contain('unencrypted');
  });

  it("never suggest sending one provider's key to the other", () => {
    const lines = (upstream, platform = 'linux') => greeting('http://127.0.0.1:1', settingsFor({ upstream }), platform);
    expect(lines(undefined)).to.contain('ANTHROPIC_BASE_URL').and.not.contain('OPENAI_BASE_URL');
    expect(lines('https://api.openai.com/v1'))
      .to.match(/OPENAI_BASE_URL=http:\S+:1\/v1$/)
      .and.not.contain('ANTHROPIC');
    expect(lines('https://example.invalid/api', 'win32')).to.contain('$env:OPENAI_BASE_URL = "http://127.0.0.1:1"');
  });
});

describe('thrift proxy', () => {
  let provider: Awaited<ReturnType<typeof startProvider>>;
  before(async () => {
    provider = await startProvider();
  });
  after(() => provider.close());
  afterEach(closeAll);

  it('prints the lines to copy, serves, logs no key or prompt, and stops cleanly', async () => {
    const sandbox = createSandbox();
    const { url, output, close } = await spawnProxy(sandbox, provider.url);
    expect((await replyTo(open(url, { headers: { 'x-api-key': 'secret-key' } }))).status).to.equal(200);
    expect(await close()).to.equal(process.platform === 'win32' ? null : 0);
    expect(output.stdout).to.contain(url).and.contain('ANTHROPIC_BASE_URL').and.contain(`${url}/v1`);
    expect(output.stdout).to.not.match(/secret-key|Hello/);
    expect(output.stderr).to.equal('');
    expect(readJsonLines(sandbox.meterPath)).to.have.length(1);
  });

  it('runs as thrift-proxy with the older flags, and warns what a budget can cost', async () => {
    const sandbox = createSandbox();
    const bin = path.join(repositoryRoot, 'bin', 'thrift-proxy.cjs');
    const args = ['--budget=4000', '--meter-path=~/m.jsonl', '--json'];
    const { url, output, close } = await spawnProxy(sandbox, provider.url, args, { bin });
    await replyTo(open(url));
    await close();
    expect(JSON.parse(output.stdout)).to.include({ url, trim: 'hard', budget: 4000 });
    expect(output.stderr).to.contain('can cost more than it saves');
    expect(readJsonLines(path.join(sandbox.home, 'm.jsonl'))).to.have.length(1);
  });

  it('goes on when nobody reads its notices any more', async () => {
    const { url, child } = await spawnProxy(createSandbox(), provider.url, ['--budget', '1']);
    child.stderr.destroy();
    for (const _request of [1, 2]) expect((await replyTo(open(url))).status).to.equal(200);
  });

  it('explains a busy port', async () => {
    const { code, stderr } = await createSandbox().run([
      'proxy',
      '--upstream',
      provider.url,
      '--port',
      new URL(provider.url).port,
    ]);
    expect(code).to.equal(1);
    expect(stderr).to.match(/is in use.*--port/);
  });
});
