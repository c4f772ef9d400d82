import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { findClient } from '../../src/lib/clients/registry.js';
import { taskIn } from '../../src/lib/session/task.js';
import { hookPayload } from '../support/hooks.js';
import { readJsonLines, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { HANDBOOK, HANDBOOK_AREAS, netOf, sandboxWith, sessionIn, slimmedSandbox } from './session.js';

const FACT = 'Refund webhooks are signed with the rotating merchant key.';
const PROMPT = 'How are refund webhooks signed?';
const OTHERS = [{ text: 'Deploy only on green builds.', pinned: true }, 'Thumbnails are cached for a week.'];
const about = (area) => `Where does the ${area} pipeline read its ${area} settings?`;

describe('prompt-context', () => {
  it('pushes a match once, and again after a compaction or in another session', async () => {
    const box = sandboxWith([FACT, ...OTHERS]);
    const session = sessionIn(box);
    await session.start('startup', ['--budget=0']);
    expect(await session.prompt(PROMPT)).to.equal(`Thrift memory:\n- ${FACT}\n`);
    expect(await session.prompt(PROMPT)).to.equal('');
    expect(await sessionIn(box).prompt(PROMPT)).to.include(FACT);
    await session.start('compact', ['--budget=0']);
    expect(await session.prompt(PROMPT)).to.include(FACT);
  });

  it('asks more of a prompt once the conversation is under way, also after a compaction', async () => {
    const box = sandboxWith(['Go tests need the race flag.', FACT, ...OTHERS]);
    const session = sessionIn(box);
    expect(await session.prompt('hello')).to.equal('');
    expect(await session.prompt('Go tests fail')).to.include('race flag');
    await session.start('compact', ['--budget=0']);
    expect(await session.prompt('Go tests fail')).to.equal('');
    expect(await session.prompt(PROMPT)).to.include(FACT);
  });

  it('survives text of every width, in the prompt, the store and the files', async () => {
    const topic = '## Snapshots — 快照\n\nRegenerate snapshots with `make snap` → never by hand.\n';
    const box = sandboxWith([`${FACT} 🙂`], {
      'CLAUDE.md': '@AGENTS.md\n',
      'AGENTS.md': '# Café “guide”\n',
      '.thrift/topics/tests.md': topic,
    });
    for (const prompt of ['update the snapshots', 'régénère les snapshots — vite', '更新快照']) {
      expect(await sessionIn(box).prompt(prompt)).to.include('make snap');
    }
  });

  it('finds a compaction in the transcript when session-context is switched off', async () => {
    const session = sessionIn(sandboxWith([FACT, ...OTHERS]));
    expect(await session.prompt(PROMPT)).to.include(FACT);
    session.record({ type: 'user', message: { content: 'a "compact_boundary" in passing' } });
    expect(await session.prompt(PROMPT)).to.equal('');
    session.record({ type: 'system', subtype: 'compact_boundary' });
    expect(await session.prompt(PROMPT)).to.include(FACT);
    expect(await session.prompt(PROMPT)).to.equal('');
  });

  it('repeats neither the opening slice nor a file that the client loaded', async () => {
    const started = sessionIn(sandboxWith([FACT, ...OTHERS]));
    await started.start();
    expect(await started.prompt(PROMPT)).to.equal('');
    const box = sandboxWith([FACT], {
      'CLAUDE.md': '@MEMORY.md',
      'MEMORY.md': `- ${FACT}\n- Refund webhooks are signed twice.`,
    });
    expect(await sessionIn(box).prompt(PROMPT)).to.equal('');
  });

  it('is silent for an unrelated prompt, pinned memories or not', async () => {
    const box = sandboxWith([FACT, ...OTHERS]);
    expect(await sessionIn(box).prompt('Write a haiku on autumn')).to.equal('');
    expect(readJsonLines(box.meterPath).filter(({ kind }) => kind !== 'ledger')).to.deep.equal([]);
  });

  it("finds no task in small talk, a notification, Thrift's commands or another hook's text", () => {
    const notification = JSON.parse(hookPayload('user-prompt-submit.task-notification')).prompt;
    for (const prompt of [
      'thanks, continue',
      'OK, looks good. Go ahead!',
      notification,
      '/thrift-recall x',
      ' ',
      undefined,
    ]) {
      expect(taskIn(prompt), prompt).to.equal(undefined);
    }
    const { prompt } = findClient('gemini').hooks.read(
      { prompt: '<hook_context>a\nb</hook_context>\n\nfix the build' },
      '.',
    );
    expect(taskIn(prompt)).to.equal('fix the build');
    expect(taskIn('<ide_opened_file>The user opened a.ts</ide_opened_file>\ngo on')).to.equal(undefined);
    expect(taskIn(`first ${'x '.repeat(1e6)} last`)).to.match(/^first.{1,4000}last$/s);
  });

  it('stays in the project when the agent has left its folder', async () => {
    const box = sandboxWith([FACT, ...OTHERS]);
    const session = sessionIn(box, { env: { CLAUDE_PROJECT_DIR: box.project } });
    const { stdout } = await session.call('prompt-context', 'user-prompt-submit', { prompt: PROMPT, cwd: box.root });
    expect(stdout).to.include(FACT);
  });

  it('keeps each push to its budget and the context to its cap', async () => {
    const session = sessionIn(sandboxWith([], { 'MEMORY.md': HANDBOOK }));
    const sizes: number[] = [];
    for (const area of HANDBOOK_AREAS.slice(0, 5)) {
      sizes.push(referenceTokens(await session.prompt(about(area), ['--budget=200', '--context-cap=500'])));
    }
    expect(Math.max(...sizes)).to.be.within(150, 200);
    expect(sizes.reduce((a, b) => a + b)).to.be.within(400, 500);
  });

  it('pushes topics until the saving is nearly used, then points to them', async () => {
    const box = await slimmedSandbox();
    const session = sessionIn(box);
    await session.start();
    const texts: string[] = [];
    for (const area of HANDBOOK_AREAS) texts.push(await session.prompt(about(area)));
    expect(texts[0]).to.include('of the invoice pipeline');
    expect(texts.at(-1))
      .to.include(`Read ${box.topicWith('newsletter').path} for this.`)
      .and.not.include('Stage');
    expect(netOf(box)).to.be.within(0, 500);
  });

  it('pushes no topic into a context that loaded the file before it was slimmed', async () => {
    const box = sandboxWith([], { 'CLAUDE.md': HANDBOOK });
    const session = sessionIn(box);
    await session.start();
    await box.json(['slim', 'CLAUDE.md', '--apply']);
    expect(await session.prompt(about('coupon'))).to.equal('');
    await session.start('compact');
    expect(await session.prompt(about('coupon'))).to.include('coupon');
  });

  it('carries on after damaged state, keeps no memory text in it, and is silent without it', async () => {
    const box = sandboxWith([FACT, ...OTHERS]);
    const session = sessionIn(box);
    const folder = path.join(box.thriftHome, 'contexts');
    await session.prompt(PROMPT);
    const name = fs.readdirSync(folder).find((one) => one.endsWith('.lines')) as string;
    expect(fs.readFileSync(path.join(folder, name), 'utf8')).to.not.include('merchant');
    writeFiles(folder, { [name]: '{"held":7,"opening":[]}\n{"pushedTok' });
    expect(await session.prompt(PROMPT)).to.include(FACT);
    expect(await session.prompt(PROMPT)).to.equal('');
    fs.rmSync(folder, { recursive: true });
    writeFiles(box.thriftHome, { contexts: '' });
    expect(await session.prompt(PROMPT)).to.equal('');
  });
});
