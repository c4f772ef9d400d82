import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, readJsonLines, repositoryRoot, thriftBin } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import {
  newestText,
  occurrences,
  pluginFolder,
  requestText,
  requestTokens,
  runClaude,
  runClient,
} from './support/wire.mjs';

const WITH_PLUGIN = ['--plugin-dir', pluginFolder];
const FACT = 'Refunds are approved by the duty manager.';

async function pluginCommand(box, ...args) {
  const { code, stdout, stderr } = await runClient('claude-code', box, { args: ['plugin', ...args] });
  expect(code, stdout + stderr).to.equal(0);
}

/** Installs from a git repository that holds the marketplace and nothing built. */
async function installFromGit(box) {
  const repository = path.join(box.root, 'market.git');
  for (const name of ['.claude-plugin', 'plugins'])
    fs.cpSync(path.join(repositoryRoot, name), path.join(repository, name), { recursive: true });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Publish']]) box.git(args, repository);
  // Claude Code wants a web address, which git is told to read from the folder.
  box.git(['config', '--global', `url.${repository}.insteadOf`, 'https://git.invalid/market.git']);
  await pluginCommand(box, 'marketplace', 'add', 'https://git.invalid/market.git');
  await pluginCommand(box, 'install', 'thrift-memory@thrift');
}

describe('the plugin in Claude Code', () => {
  it('passes strict validation, and so does its marketplace', async () => {
    for (const folder of [repositoryRoot, pluginFolder])
      await pluginCommand(createSandbox(), 'validate', '--strict', folder);
  });

  it('adds at most 350 tokens to a request while the store is empty', async () => {
    const box = createSandbox();
    const [bare] = (await runClaude(box)).requests;
    const [wired] = (await runClaude(box, { args: WITH_PLUGIN })).requests;
    expect(requestText(wired)).to.include('mcp__plugin_thrift-memory_thrift__recall').and.include('memory-keeper');
    expect(requestTokens(wired) - requestTokens(bare)).to.be.within(1, 350);
  });

  it('answers to its commands by their short names, with their tools allowed', async () => {
    const box = createSandbox();
    const call = (tool, input) => [{ name: `mcp__plugin_thrift-memory_thrift__${tool}`, input }];
    const script = [
      { when: "Call Thrift's `remember`", tools: call('remember', { text: FACT }) },
      { when: "Call Thrift's `recall`", tools: call('recall', { task: 'refunds' }) },
    ];
    const prompts = ['/thrift-remember who signs', '/clear', '/thrift-recall who signs'];
    const { requests } = await runClaude(box, {
      args: WITH_PLUGIN,
      prompts,
      script,
      env: { THRIFT_DISABLED_HOOKS: 'session-context' },
    });
    expect(newestText(requests.at(-1)))
      .to.include(FACT)
      .and.include('budgetPressure');
  });

  it('works from a git marketplace once the package is installed, and says so until then', async () => {
    const box = createSandbox();
    await box.json(['remember', FACT]);
    await installFromGit(box);
    const without = await runClaude(box);
    expect(JSON.stringify(without.events)).to.include('npm link');
    expect(occurrences(without.requests[0], FACT)).to.equal(0);

    fs.symlinkSync(thriftBin, path.join(box.root, 'thrift'));
    const env = { PATH: [box.root, path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter) };
    const { requests } = await runClaude(box, { env });
    expect(occurrences(requests[0], FACT)).to.equal(1);
  });

  it('works from a local marketplace', async () => {
    const box = createSandbox();
    await box.json(['remember', FACT]);
    await pluginCommand(box, 'marketplace', 'add', repositoryRoot);
    await pluginCommand(box, 'install', 'thrift-memory@thrift');
    expect(occurrences((await runClaude(box)).requests[0], FACT)).to.equal(1);
    expect(await box.json(['init', '--client', 'claude-code'])).to.include({ applied: false });
  });

  it('reminds once a step and again after a compaction, and charges what the wire shows', async () => {
    const box = createSandbox();
    const script = [{ when: 'dig', repeat: true, usage: { input_tokens: 210_000 } }];
    const prompts = ['dig', 'dig more', 'dig on', '/compact', 'dig again', 'finish'];
    const { requests } = await runClaude(box, { args: WITH_PLUGIN, prompts, script });
    expect(requests.map((request) => occurrences(request, 'Thrift: context is at'))).to.deep.equal([0, 1, 1, 1, 0, 1]);
    expect(newestText(requests[3])).to.include('Keep in the summary');
    const [sent] = /^.*Thrift: context is at.*$/m.exec(requestText(requests[1]));
    expect(readJsonLines(box.meterPath).find(({ via }) => via === 'context-watch').netTokens).to.equal(
      -referenceTokens(sent),
    );
  });
});
