import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { Drafts, switchToml, unswitchToml } from '../../src/lib/bill/drafts.js';
import { Disk } from '../../src/lib/clients/disk.js';
import { findClient } from '../../src/lib/clients/registry.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { described, put, server } from '../client/support/furnished.mjs';
import { createSandbox, fixturePath, readJsonLines, scratchFolder } from '../support/sandbox.js';
import { recordSession } from './sessions.js';

const LOCAL = '.claude/settings.local.json';
const skill = (name, base = '.claude') => ({ [`${base}/skills/${name}/SKILL.md`]: described(name) });
const names = (items) => items.map(({ name }) => name);
const reasons = ({ spared }) => Object.fromEntries(spared.map(({ name, reason }) => [name, reason]));
const read = (box, name) => fs.readFileSync(path.join(box.project, name), 'utf8');

function project(files = {}, session = {}, count = 10) {
  const box = createSandbox();
  put(box, { ...skill('idle'), ...skill('busy', '~/.claude'), ...files });
  for (let at = 0; at < count; at++) {
    const calls = at === 0 ? [{ name: 'Skill', input: { skill: 'busy' } }] : [];
    recordSession(box, { skills: ['idle', 'busy'], calls, ...session });
  }
  return box;
}

describe('thrift unload', () => {
  it('lists what no session used, with its cost, and changes nothing', async () => {
    const box = project();
    const { items, clients } = await box.json(['unload']);
    expect(names(items)).to.deep.equal(['idle']);
    expect(items[0].monthlyUsd).to.be.above(0);
    expect(clients[0]).to.include({ sessions: 10, savedTokens: items[0].tokens });
    expect((await box.run(['unload'])).stdout).to.match(/\d+ +\S*\$0\.\d\d +skill idle/);
    expect(
      [path.join(box.thriftHome, 'unloaded.json'), path.join(box.project, LOCAL)].filter(fs.existsSync),
    ).to.deep.equal([]);
  });

  it('needs enough sessions', async () => {
    const box = project({}, {}, 9);
    expect((await box.run(['unload', '--apply'])).stdout).to.include('9 sessions here. It takes 10');
    expect(fs.existsSync(path.join(box.project, LOCAL))).to.equal(false);
    expect(names((await box.json(['unload', '--min-sessions', '9'])).items)).to.deep.equal(['idle']);
    expect((await box.run(['unload', '--min-sessions', '0'])).stderr).to.include('1 or more');
  });

  it('spares what is new, named in a rule, relied on, or Thrift itself', async () => {
    const offered = { skills: ['idle', 'busy', 'release', 'preloaded'], servers: ['guard', 'thrift'] };
    const box = project(
      {
        ...skill('fresh'),
        ...skill('release'),
        ...skill('preloaded'),
        'CLAUDE.md': 'To ship, use the release skill. Never sit idle.',
        '.claude/agents/qa.md': '---\nname: qa\ndescription: Checks.\nskills: [preloaded]\n---\n',
        '.mcp.json': { mcpServers: { guard: server('guard'), thrift: server('thrift') } },
        '.claude/settings.json': { hooks: { PreToolUse: [{ hooks: [{ type: 'mcp_tool', server: 'guard' }] }] } },
      },
      offered,
    );
    const report = await box.json(['unload']);
    expect(names(report.items)).to.deep.equal(['idle']);
    const why = reasons(report);
    expect(why).to.have.keys('fresh', 'qa', 'release', 'preloaded', 'guard');
    expect(why.fresh).to.include('it is new');
    expect(why.release).to.include('instruction file');
    expect([why.preloaded, why.guard].join()).to.match(/relies.*relies/);
    expect((await box.run(['unload', '--apply', '--only', 'fresh'])).stderr).to.include('fresh stays on: it is new');
  });

  it('spares what a skill, command or agent that stays names, and what that names in turn', async () => {
    const prompt = (fields) => `---\ndescription: Does it.\n${fields}\n---\n`;
    const box = project(
      {
        '~/.claude/skills/busy/SKILL.md': prompt('allowed-tools: Skill(rollback), mcp__pager__page'),
        '.claude/skills/rollback/SKILL.md': `${prompt('')}Then run /notify.`,
        '.claude/skills/idle/SKILL.md': prompt('allowed-tools: mcp__spare'),
        '.claude/commands/ship.md': prompt('disable-model-invocation: true\nallowed-tools: mcp__cloud'),
        ...skill('notify'),
        '.mcp.json': { mcpServers: { pager: server('pager'), cloud: server('cloud'), spare: server('spare') } },
      },
      { skills: ['idle', 'busy', 'rollback', 'notify'], servers: ['pager', 'cloud', 'spare'] },
    );
    const report = await box.json(['unload']);
    expect(names(report.items)).to.have.members(['idle', 'spare']);
    expect(reasons(report)).to.have.keys('rollback', 'pager', 'notify', 'cloud');
    expect(reasons(report).cloud).to.equal('.claude/commands/ship.md names it, and stays on');
  });

  for (const [how, edit] of Object.entries({
    'by its id': (text) => text,
    'without an id, as an earlier release recorded it': (text) => text.replace(/"projectId".*\n/g, ''),
  })) {
    it(`undoes in a repository that has moved, ${how}, but not in a copy`, async () => {
      const box = project();
      await box.json(['unload', '--apply', '--yes']);
      const record = path.join(box.thriftHome, 'unloaded.json');
      fs.writeFileSync(record, edit(fs.readFileSync(record, 'utf8')));
      const [copy, moved] = ['copy', 'moved'].map((name) => path.join(box.root, name));
      fs.cpSync(box.project, copy, { recursive: true });
      expect((await box.json(['unload', '--undo', '--path', copy])).restored).to.deep.equal([]);
      fs.renameSync(box.project, moved);
      fs.mkdirSync(box.project);
      expect(names((await box.json(['unload', '--undo', '--path', moved])).restored)).to.deep.equal(['idle']);
      expect(fs.existsSync(path.join(moved, LOCAL))).to.equal(false);
    });
  }

  it('takes an unused plugin as a whole, unless it has hooks', async () => {
    const box = project({}, { skills: ['busy', 'kit:a', 'guard:a'] });
    const install = (name) => [{ installPath: path.join(box.home, name) }];
    put(box, {
      ...skill('a', '~/kit'),
      ...skill('a', '~/guard'),
      '~/guard/hooks/hooks.json': { hooks: { PreToolUse: [] } },
      '~/.claude/settings.json': { enabledPlugins: { 'kit@shop': true, 'guard@shop': true } },
      '~/.claude/plugins/installed_plugins.json': {
        plugins: { 'kit@shop': install('kit'), 'guard@shop': install('guard') },
      },
    });
    const report = await box.json(['unload']);
    expect(names(report.items)).to.deep.equal(['kit@shop']);
    expect(reasons(report)['guard@shop']).to.include('hooks');
  });

  it('switches off out of sight of git, and leaves no trace once undone', async () => {
    const box = project();
    box.git(['add', '.']);
    const status = box.git(['status', '--porcelain', '--ignored']);
    expect(names((await box.json(['unload', '--apply'])).applied)).to.deep.equal(['idle']);
    expect(JSON.parse(read(box, LOCAL))).to.deep.equal({ skillOverrides: { idle: 'user-invocable-only' } });
    expect(box.git(['status', '--porcelain'])).to.equal(status);
    expect((await box.run(['unload', '--apply'])).stdout).to.include('Switched off already: skill idle');

    expect(names((await box.json(['unload', '--undo'])).restored)).to.deep.equal(['idle']);
    expect(box.git(['status', '--porcelain', '--ignored'])).to.equal(status);
    expect(read(box, '.git/info/exclude')).to.equal('');
  });

  it('restores settings to the byte, and keeps what the user changed in between', async () => {
    const settings = '\ufeff{\r\n\t"skillOverrides": {"idle": "name-only"},\r\n\t"deniedMcpServers": []\r\n}\r\n';
    const box = project(
      { [LOCAL]: settings, '.mcp.json': { mcpServers: { crm: server('crm') } } },
      { servers: ['crm'] },
    );
    expect(names((await box.json(['unload', '--apply'])).applied)).to.have.members(['idle', 'crm']);
    await box.json(['unload', '--undo']);
    expect(read(box, LOCAL)).to.equal(settings);

    await box.json(['unload', '--apply']);
    put(box, { [LOCAL]: read(box, LOCAL).replace('user-invocable-only', 'off') });
    await box.json(['unload', '--undo']);
    expect(read(box, LOCAL)).to.equal(settings.replace('name-only', 'off'));
  });

  it('never edits a committed or a broken file', async () => {
    const box = project({ [LOCAL]: '{"a": 1,}' });
    const broken = await box.run(['unload', '--apply']);
    expect(broken.stderr).to.include('not valid JSON');
    expect(read(box, LOCAL)).to.equal('{"a": 1,}');

    put(box, { [LOCAL]: '{}' });
    box.git(['add', '.']);
    expect(reasons(await box.json(['unload', '--apply'])).idle).to.include('which is committed');
    expect(read(box, LOCAL)).to.equal('{}');
  });

  it('is credited at the start of a session, while the switch is set and the skill exists', async () => {
    const box = project();
    const { applied } = await box.json(['unload', '--apply']);
    const creditOf = async (session_id) => {
      const input = JSON.stringify({
        session_id,
        cwd: box.project,
        hook_event_name: 'SessionStart',
        source: 'startup',
      });
      await box.run(['session-start'], { input });
      return readJsonLines(box.meterPath).find(({ contextId }) => contextId === session_id).netItems.unload;
    };
    expect(await creditOf('on')).to.equal(applied[0].tokens);
    const settings = read(box, LOCAL);
    put(box, { [LOCAL]: '{}' });
    expect(await creditOf('by-hand')).to.equal(undefined);
    put(box, { [LOCAL]: settings });
    fs.rmSync(path.join(box.project, '.claude', 'skills'), { recursive: true });
    expect(await creditOf('deleted')).to.equal(undefined);
  });

  it('undoes a record of version 1, and refuses a damaged one', async () => {
    const box = project({ [LOCAL]: { skillOverrides: { idle: 'user-invocable-only' } } }, {}, 0);
    const stored = fs.readFileSync(fixturePath('unloaded-1.json'), 'utf8');
    const placed = stored.replace(/"\/project([^"]*)"/g, (_, rest) => JSON.stringify(path.join(box.project, rest)));
    put(box, { '~/.thrift/unloaded.json': placed.slice(0, 80) });
    expect((await box.run(['unload', '--undo'])).stderr).to.include('it is damaged');
    put(box, { '~/.thrift/unloaded.json': placed });
    expect(names((await box.json(['unload', '--undo'])).restored)).to.deep.equal(['idle']);
    expect(fs.existsSync(path.join(box.project, LOCAL))).to.equal(false);
  });
});

describe('a switch', () => {
  const off = (name) => ({ file: 'config.toml', keys: ['mcp_servers', name, 'enabled'], set: false });

  for (const text of [
    '',
    'model = "a" # mine',
    '[mcp_servers.crm] # ours\ncommand = "x"\n\n[other]\nenabled = true\n',
    '[mcp_servers."crm"]\nargs = [\n  "a",\n]\nenabled = true # on\n',
  ]) {
    it(`is set in, and taken out of, the TOML ${JSON.stringify(text)}`, () => {
      const { text: after, reversal } = switchToml(text, off('crm'));
      expect(parse(after)).to.have.nested.property('mcp_servers.crm.enabled', false);
      expect(unswitchToml(after, off('crm'), reversal)).to.equal(text);
    });
  }

  it("for a Codex server repeats no more of its URL than the host, lest a key reach the project's file", () => {
    const box = createSandbox();
    const trust = `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n`;
    put(box, { '~/.codex/config.toml': `${trust}[mcp_servers.web]\nurl = "http://me:key@127.0.0.1:9/key?key=1"\n` });
    const site = siteOf({ cwd: box.project, env: box.env });
    const { beside } = findClient('codex').standing.switchFor(site, { kind: 'mcp', name: 'web', path: '' });
    expect(beside).to.deep.equal({ url: 'http://127.0.0.1:9' });
  });

  it('is refused where editing TOML would damage it', () => {
    expect(() => switchToml('mcp_servers = { crm = { command = "x" } }', off('crm'))).to.throw('Cannot use');
    const { text, reversal } = switchToml('[a]\n', off('crm'));
    expect(() => unswitchToml(`${text}cwd = "x"\n`, off('crm'), reversal)).to.throw('by hand');
  });

  it('leaves the file as it was, for any names', () => {
    const folder = scratchFolder();
    const starts = { 'a.json': '{\n  // Mine.\n  "list": ["x"]\n}\n', 'a.toml': '# Mine.\nmodel = "a"\n' };
    const anyNames = fc.uniqueArray(
      fc.string({ minLength: 1 }).filter((it) => it !== '__proto__'),
      { maxLength: 4 },
    );
    const property = fc.property(anyNames, fc.constantFrom(...Object.keys(starts)), (given, name) => {
      const file = path.join(folder, name);
      fs.writeFileSync(file, starts[name]);
      const changes = given.flatMap((it) => [
        { ...off(it), file },
        { file, keys: ['list'], append: { path: it } },
      ]);
      const drafts = new Drafts(new Disk());
      const reversals = changes.map((change) => drafts.set(change));
      for (const [at, change] of [...changes.entries()].reverse()) drafts.takeBack(change, reversals[at]);
      drafts.save();
      expect(fs.readFileSync(file, 'utf8')).to.equal(starts[name]);
    });
    fc.assert(property, { seed: 16, numRuns: 60 });
  });
});
