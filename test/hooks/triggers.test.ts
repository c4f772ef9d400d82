import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { contextOf } from '../support/hooks.js';
import { readJsonLines, thriftBin, writeFiles } from '../support/sandbox.js';
import {
  DEPLOY_RULE,
  HANDBOOK,
  itemOf,
  MIGRATION_RULE,
  netOf,
  sandboxWith,
  sessionIn,
  slimmedSandbox,
  TRIGGERED_HANDBOOK,
} from './session.js';

const slimmed = (name = 'CLAUDE.md') => slimmedSandbox([], { name, text: TRIGGERED_HANDBOOK });
const edit = async (session, file_path, fields = {}) =>
  contextOf(await session.tool('PostToolUse', 'Edit', { file_path }, fields)) ?? '';

async function denialOf(session, command = 'touch deployed', fields = {}) {
  const { stdout } = await session.tool('PreToolUse', 'Bash', { command }, fields);
  if (stdout === '') return undefined;
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  expect(permissionDecision).to.equal('deny');
  return permissionDecisionReason;
}

describe('a topic with paths', () => {
  it('arrives once in each context, and the meter says why', async () => {
    const box = await slimmed();
    const session = sessionIn(box);
    await session.start();
    expect(await edit(session, 'web/db/1.sql')).to.equal('');
    expect(await edit(session, 'db/1.sql')).to.include(MIGRATION_RULE);
    expect([await session.read('db/2.sql'), await session.prompt('add a migration')]).to.deep.equal(['', '']);
    expect(await edit(session, 'db/1.sql', { agent_id: 'a1', agent_type: 'qa' })).to.include(MIGRATION_RULE);
    await session.start('compact');
    expect(await edit(session, 'db/1.sql')).to.include(MIGRATION_RULE);
    expect(readJsonLines(box.meterPath).at(-1).topics[0]).to.include({ by: 'files', trigger: 'db/**' });
  });

  it('arrives when the shell reads or writes a file, and not when it lists one', async () => {
    const box = await slimmed();
    writeFiles(box.project, { 'db/1.sql': 'x' });
    for (const line of [
      "cd db && sed -n '1,9p' 1.sql",
      'echo x >> db/1.sql',
      'cat db/*.sql',
      'bash -lc "cat db/1.sql"',
      "cd db && apply_patch <<'EOF'\n*** Add File: 9.sql\n+x\nEOF",
    ])
      expect(await sessionIn(box).command(line), line).to.include(MIGRATION_RULE);
    expect(await sessionIn(box).command('ls db/1.sql; grep db/none README.md')).to.equal('');
  });

  it("arrives through Windows' PowerShell tool as through Bash", async () => {
    const box = await slimmed();
    writeFiles(box.project, { 'db/1.sql': 'x' });
    const call = ['PowerShell', { command: 'cat db/1.sql' }, { tool_response: { stdout: 'x' } }];
    expect(contextOf(await sessionIn(box).tool('PostToolUse', ...call))).to.include(MIGRATION_RULE);
    const { stdout } = await sessionIn(box).tool('PreToolUse', 'PowerShell', { command: 'touch deployed' });
    expect(stdout).to.include('deny').and.include(DEPLOY_RULE);
  });

  it("is found in a package from outside it, and serves only the package's files and commands", async () => {
    const box = await slimmed('apps/api/CLAUDE.md');
    const session = sessionIn(box);
    await session.start();
    expect([await edit(session, 'db/1.sql'), await denialOf(session)]).to.deep.equal(['', undefined]);
    expect(await edit(session, 'apps/api/db/1.sql')).to.include(MIGRATION_RULE);
    for (const line of ['cd apps/api && touch deployed', 'pnpm -C apps/api exec touch deployed'])
      expect(await denialOf(sessionIn(box), line), line).to.include(DEPLOY_RULE);
  });

  it("credits a package's saving once in a context, when the client loads its file", async () => {
    const box = await slimmed('apps/api/CLAUDE.md');
    writeFiles(box.project, { 'apps/api/main.go': '' });
    const session = sessionIn(box);
    await session.start();
    await session.command('grep -n x apps/api/main.go');
    await session.read('README.md');
    expect(itemOf(box, 'slim')).to.equal(0);
    expect(await session.read('apps/api/db/1.sql')).to.include(MIGRATION_RULE);
    await session.read('apps/api/cmd/main.go');
    expect([itemOf(box, 'slim'), -itemOf(box, 'index')]).to.eql([box.record.movedTokens, box.record.indexTokens]);
    expect(netOf(box)).to.be.above(0);
    await session.start('compact');
    await session.read('apps/api/main.go');
    expect(itemOf(box, 'slim')).to.equal(2 * box.record.movedTokens);
  });

  it("credits nothing for a package's file that the client does not load", async () => {
    const box = await slimmed('apps/api/AGENTS.md');
    writeFiles(box.project, { 'CLAUDE.md': 'This file switches AGENTS.md off.' });
    const session = sessionIn(box);
    await session.start();
    await session.read('apps/api/main.go');
    expect(itemOf(box, 'slim')).to.equal(0);
  });

  it("brings a package's other topics within reach, as its whole file would be loaded by then", async () => {
    const session = sessionIn(await slimmed('apps/api/CLAUDE.md'));
    await session.start();
    expect(await session.prompt('change the coupon pipeline')).to.equal('');
    await session.read('apps/api/main.go');
    expect(await session.prompt('change the coupon pipeline')).to.include('coupon_13');
    expect(await denialOf(session)).to.include(DEPLOY_RULE);
  });

  it('keeps its triggers behind a code fence that opens on the line of a list item', async () => {
    const text = TRIGGERED_HANDBOOK.replace(DEPLOY_RULE, `${DEPLOY_RULE}\n- \`\`\`sh\n  make deploy\n  \`\`\``);
    const session = sessionIn(await slimmedSandbox([], { text }));
    expect(await denialOf(session))
      .to.include('make deploy')
      .and.not.include('thrift:');
  });
});

describe('a topic with before', () => {
  it('obeys a wrapped comment, and takes one in a fence within a fence for an example', async () => {
    const example = '```md\n```sh\n<!-- thrift:before ls -->\n```';
    const text = `${TRIGGERED_HANDBOOK.replace('before touch deployed', 'before make ship,\n  touch\n  deployed')}\n${example}\n`;
    const box = await slimmedSandbox([], { text });
    expect(await denialOf(sessionIn(box), 'ls')).to.equal(undefined);
    expect(await denialOf(sessionIn(box)))
      .to.include(example)
      .and.not.include('make ship');
  });

  it('denies one of several calls made at once, and none after that', async () => {
    const session = sessionIn(await slimmed());
    await session.start();
    expect(await denialOf(session, 'touch other')).to.equal(undefined);
    const denials = (await Promise.all([denialOf(session), denialOf(session)])).filter(Boolean);
    expect(denials).to.have.length(1);
    expect(denials[0]).to.include(DEPLOY_RULE).and.include('run the command again');
    expect(await denialOf(session)).to.equal(undefined);
  });

  it('does not deny once it was pushed or opened', async () => {
    const box = await slimmed();
    const [pushed, opened, topic] = [sessionIn(box), sessionIn(box), box.topicWith(DEPLOY_RULE)];
    expect(await pushed.prompt('deploy the shop')).to.include(DEPLOY_RULE);
    await opened.read(topic.path, topic.text);
    expect([await denialOf(pushed), await denialOf(opened)]).to.deep.equal([undefined, undefined]);
  });

  it('does not deny when it is switched off, or cannot be recorded', async () => {
    const box = await slimmed();
    expect(await denialOf(sessionIn(box, { env: { THRIFT_DISABLED_HOOKS: 'before-command' } }))).to.equal(undefined);
    expect(await denialOf(sessionIn(box), undefined, { session_id: '' })).to.equal(undefined);
    for (const controls of ['{"killSwitch":true}', '{"agentDisabled":{"before-command":true}}', '{']) {
      writeFiles(box.thriftHome, { 'control.json': controls });
      expect(await denialOf(sessionIn(box)), controls).to.equal(undefined);
    }
    fs.rmSync(box.thriftHome, { recursive: true });
    writeFiles(box.thriftHome, { contexts: '' });
    expect(await denialOf(sessionIn(box))).to.equal(undefined);
    fs.rmSync(path.join(box.thriftHome, 'contexts'));
    expect(await denialOf(sessionIn(box))).to.include(DEPLOY_RULE);
  });
});

describe("the tool hook's process", () => {
  it('reads a payload of any size from a real pipe, and a topic however it was saved', async () => {
    const box = await slimmed('AGENTS.md');
    const topic = box.topicWith(MIGRATION_RULE);
    const command = '*** Begin Patch\n*** Update File: db/1.sql\n';
    const saved = [topic.text, Buffer.from(`\ufeff${topic.text.replaceAll('\n', '\r\n')}`, 'utf16le')];
    for (const [at, content] of saved.entries()) {
      writeFiles(box.project, { [topic.path]: content });
      const tool = { tool_name: 'apply_patch', tool_input: { command: command + '+x\n'.repeat(at * 100_000) } };
      const input = JSON.stringify({ hook_event_name: 'PostToolUse', session_id: `s${at}`, cwd: box.project, ...tool });
      const result = await box.run(['tool-context', '--client', 'codex'], { bin: thriftBin, input });
      expect(contextOf(result)).to.include(MIGRATION_RULE);
    }
  });
});

describe('a topic by prompt', () => {
  it("is not crowded out by a file's thrift:always section, in a hook or in a recall", async () => {
    const always = Array.from({ length: 60 }, (_, at) => `- House rule number ${at} holds.`).join('\n');
    const notes = `## House\n<!-- thrift:always -->\n\n${always}\n\n## Tests\n\n- Go tests need the race flag.\n`;
    const box = sandboxWith([], { 'MEMORY.md': notes });
    expect(await sessionIn(box).prompt('Go tests fail'))
      .to.include('race flag')
      .and.not.include('House rule');
    const { stdout } = await box.run(['recall', 'Go tests fail', '--budget', '100']);
    expect(stdout).to.include('race flag').and.include('House rule');
  });

  it('arrives whole beside a memory, and although the store cannot be read', async () => {
    const box = await slimmedSandbox(['The coupon pipeline settings are cached.']);
    const prompt = 'Where does the coupon pipeline read its settings?';
    const text = await sessionIn(box).prompt(prompt);
    expect(text).to.include('are cached').and.include('whole');
    for (const line of HANDBOOK.split('\n').filter((one) => one.includes('coupon_'))) expect(text).to.include(line);
    fs.rmSync(box.storePath);
    fs.mkdirSync(box.storePath);
    expect(await sessionIn(box).prompt(prompt)).to.include('coupon_13');
  });
});
