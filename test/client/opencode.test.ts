import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { MIGRATION_RULE, sandboxWith, slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { readJsonLines } from '../support/sandbox.js';
import { newestText, occurrences, runOpenCode } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';
const counts = ({ requests }, phrase) => requests.map((request) => occurrences(request, phrase));
const call = (name, input) => ({ tools: [{ name, input }] });
const slimmed = (facts = []) => slimmedSandbox(facts, { name: 'AGENTS.md', text: TRIGGERED_HANDBOOK });

async function wired(box) {
  await box.json(['init', '--client', 'opencode']);
  // It also builds the index, which a hook on a busy machine would leave for later.
  const { checks } = await box.json(['doctor']);
  expect(checks.find(({ name }) => name === 'OpenCode')).to.include({ status: 'ok' });
  return box;
}

describe('OpenCode', () => {
  it('gets a memory and a topic once, also through a resume, and can recall', async () => {
    const box = await wired(await slimmed([FACT]));
    const prompt = 'add a migration';
    const first = await runOpenCode(box, { prompt });
    const script = [call('thrift_recall', { task: 'who approves refunds', tokenBudget: 200 })];
    const resumed = await runOpenCode(box, { prompt, script, args: ['--continue'] });
    for (const run of [first, resumed])
      expect([counts(run, FACT)[0], counts(run, MIGRATION_RULE)[0]]).to.deep.equal([1, 1]);
    expect(newestText(resumed.requests[1])).to.include(FACT);
    const credits = readJsonLines(box.meterPath).filter(({ netItems }) => netItems?.slim);
    expect(credits.map(({ client }) => client)).to.deep.equal(['opencode']);
  });

  it('gets a topic with a patch', async () => {
    const script = [call('apply_patch', { patchText: '*** Begin Patch\n*** Add File: db/1.sql\n+x\n*** End Patch' })];
    const run = await runOpenCode(await wired(await slimmed()), { script, args: ['--model', 'mock/gpt-5.4'] });
    expect(counts(run, MIGRATION_RULE)).to.deep.equal([0, 1]);
  });

  it('gets its memories again after a compaction', async () => {
    const list = call('bash', { command: 'ls', description: 'd' });
    const script = [{ ...list, usage: { prompt_tokens: 199_000, total_tokens: 199_005 } }, { text: 'So far.' }, list];
    const run = await runOpenCode(await wired(sandboxWith([FACT])), { script });
    expect(counts(run, FACT).slice(2)).to.deep.equal([0, 1]);
  });

  it('still runs commands when Thrift is gone', async () => {
    const box = await wired(sandboxWith([]));
    const file = path.join(box.home, '.config', 'opencode', 'plugins', 'thrift.js');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('thrift.cjs', 'gone.cjs'));
    await runOpenCode(box, { script: [call('bash', { command: 'touch ran', description: 'd' })] });
    expect(fs.existsSync(path.join(box.project, 'ran'))).to.equal(true);
  });
});
