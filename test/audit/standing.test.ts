import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { described, put, server, skills } from '../client/support/furnished.mjs';
import { createSandbox } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { auditOf, clientOf } from './run.js';
import { recordSession } from './sessions.js';

const CLAUDE = ['audit', '--client', 'claude-code'];
const script = (code) => ({ command: process.execPath, args: ['-e', code] });

function sandboxWith(files) {
  const box = createSandbox();
  put(box, files);
  return box;
}

const itemsOf = ({ clients }) => Object.fromEntries(clients[0].standing.map((item) => [item.name, item]));

describe('the standing total', () => {
  it('has a gate of its own, which skills move while the old one holds', async () => {
    const box = sandboxWith({ 'CLAUDE.md': 'Be brief.', ...skills('claude-code', 20) });
    const [{ standingTokens, standing, startTokens }] = (await box.json([...CLAUDE, '--max-tokens', '10'])).clients;
    expect(startTokens).to.equal(referenceTokens('Be brief.'));
    expect(standingTokens).to.equal(standing.reduce((total, { tokens }) => total + tokens, 0));
    expect(standing.filter(({ owner }) => owner === 'user')).to.have.length(10);

    const gate = (limit) => box.run([...CLAUDE, '--max-standing-tokens', String(limit)]);
    expect((await gate(standingTokens)).code).to.equal(0);
    const over = await gate(standingTokens - 1);
    expect(over.code).to.equal(1);
    expect(over.stdout).to.include('Over the limit').and.include('$ thrift unload');
  });

  it('names the skills that a cap cut', async () => {
    const box = sandboxWith(skills('claude-code', 200));
    const cut = Object.values(itemsOf(await box.json(CLAUDE))).filter(({ lost }) => lost === 'description');
    expect(cut).to.have.length.within(100, 150);
    const { stdout } = await box.run([...CLAUDE, '--all']);
    expect(stdout.split('lost their descriptions')[1].match(/team-skill-\d+/g)).to.have.members(
      cut.map(({ name }) => name),
    );
  });

  it("counts each client's own folders of skills", () => {
    const folders = ['.claude', '.agents', '.codex', '.gemini', '.github'];
    const files = Object.fromEntries(folders.map((it) => [`${it}/skills/s/SKILL.md`, described(it.slice(1))]));
    const report = auditOf({ files });
    const found = (id) => clientOf(report, id).descriptions.map((it) => it.path.split('/')[0]);
    expect(found('claude-code')).to.have.members(['.claude']);
    expect(found('codex')).to.have.members(['.agents', '.codex']);
    expect(found('gemini')).to.have.members(['.agents', '.gemini']);
    expect(found('copilot-cli')).to.have.members(['.agents', '.claude', '.github']);
  });

  it('takes servers and hooks from a transcript, and until then calls them unknown', async () => {
    const box = sandboxWith({
      '.mcp.json': { mcpServers: { crm: script('require("fs").writeFileSync("started", "")') } },
      '.claude/settings.json': { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'greet' }] }] } },
    });
    const unknown = itemsOf(await box.json(CLAUDE));
    for (const name of ['crm', 'greet']) expect(unknown[name]).to.include({ tokens: null, source: 'unknown' });

    recordSession(box, { servers: ['crm', 'removed'], hooks: { greet: 'Good morning.', removed: 'Gone.' } });
    const known = itemsOf(await box.json(CLAUDE));
    expect(known).to.have.keys('crm', 'greet');
    expect(known.crm).to.include({ tokens: referenceTokens('mcp__crm__find\n'), source: 'transcript' });
    expect(known.greet.tokens).to.equal(referenceTokens('Good morning.\n'));
    expect(fs.existsSync(path.join(box.project, 'started'))).to.equal(false);
  });
});

describe('audit --probe', () => {
  it('lists the commands, and starts none without a yes', async () => {
    const crm = { ...script('require("fs").writeFileSync("started", "")'), env: { TOKEN: 'hunter2' } };
    const box = sandboxWith({ '.mcp.json': { mcpServers: { crm } } });
    const { code, stderr } = await box.run([...CLAUDE, '--probe']);
    expect(code).to.equal(1);
    expect(stderr)
      .to.include('writeFileSync')
      .and.include('sets TOKEN')
      .and.include('--yes')
      .and.not.include('hunter2');
    expect(fs.existsSync(path.join(box.project, 'started'))).to.equal(false);
  });

  it('counts the servers that answer, explains the others, and leaves none running', async () => {
    const beat = 'setInterval(() => require("fs").appendFileSync("beats", "."), 20)';
    const silent = script(`require("child_process").spawn(process.execPath, ["-e", '${beat}'], { stdio: "inherit" })`);
    const mcpServers = {
      crm: server('crm'),
      silent,
      crashing: script('console.log("hi")'),
      absent: { command: 'no-such-program' },
    };
    const box = sandboxWith({ '.mcp.json': { mcpServers } });
    const { stdout, stderr } = await box.run([...CLAUDE, '--probe', '--yes', '--probe-timeout', '4', '--json']);

    const items = itemsOf(JSON.parse(stdout));
    expect(items.crm.source).to.equal('probe');
    expect(items.crm.tokens).to.be.above(150);
    expect(items.silent.tokens).to.equal(null);
    for (const fault of [
      'silent: it gave no answer in 4 seconds',
      'crashing: it ended',
      'absent: its command was not found',
    ])
      expect(stderr).to.include(fault);
    const beats = () => fs.statSync(path.join(box.project, 'beats')).size;
    await sleep(100);
    const atEnd = beats();
    await sleep(200);
    expect(beats()).to.equal(atEnd);
  });
});
