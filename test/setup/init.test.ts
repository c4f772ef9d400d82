import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { readWiring } from '../../src/lib/setup/wiring.js';
import { thriftBin, writeFiles } from '../support/sandbox.js';
import { homeWith, installPlugin, wireAsRelease } from './support.js';

const USERS_CONFIGS = {
  '.claude/settings.json':
    '{\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{ "hooks": [{ "type": "command", "command": "echo hi" }] }\n\t\t]\n\t}\n}',
  '.claude.json': '{"numStartups":12345678901234567890,"mcpServers":{"db":{"command":"db"}}}',
  '.codex/config.toml': '# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.db]\r\ncommand = "db" # keep\r\n',
  '.gemini/settings.json': '\ufeff{\r\n  // The look\r\n  "ui": { "theme": "é" } // dark\r\n}\r\n',
  '.copilot/mcp-config.json': '{ "mcpServers": { "db": { "command": "db" } } }',
  '.config/opencode/opencode.json': '{\n  "mcp": { "db": { "type": "local", "command": ["db"] } }\n}\n',
  '.cursor/hooks.json': '{ "version": 1, "hooks": { "preToolUse": [{ "command": "./mine.sh" }] } }',
  '.cursor/mcp.json': Buffer.from('\ufeff{ "mcpServers": { "db": { "url": "x" } } }', 'utf16le'),
};

describe('thrift init', () => {
  it("wires every client that it finds, beside the user's own settings", async () => {
    const box = homeWith(USERS_CONFIGS);
    const { stdout } = await box.run(['init']);
    expect(stdout)
      .to.match(/settings\.json\n +add +SessionStart hook session-context/)
      .and.include('/hooks');
    const { SessionStart } = JSON.parse(box.read('.claude/settings.json')).hooks;
    expect(SessionStart.map(({ hooks }) => hooks[0].command)).to.deep.equal([
      'echo hi',
      `node '${thriftBin}' session-context`,
    ]);
    expect(JSON.parse(box.read('.claude.json')).mcpServers).to.have.keys('db', 'thrift');
    expect(parseToml(box.read('.codex/config.toml')).mcp_servers.thrift.args).to.deep.equal([thriftBin, 'mcp']);
    expect(box.read('.gemini/settings.json')).to.include('"é" }, // dark\r\n');
    expect(parseJsonc(box.read('.gemini/settings.json').slice(1)).hooks).to.have.keys(
      'SessionStart',
      'BeforeAgent',
      'BeforeTool',
      'AfterTool',
    );
  });

  it('changes nothing on a dry run or a second run, and --undo restores every byte', async () => {
    const box = homeWith(USERS_CONFIGS);
    const before = box.snapshot();
    expect(await box.json(['init', '--dry-run'])).to.include({ applied: false });
    expect(box.snapshot()).to.deep.equal(before);
    expect(await box.json(['init'])).to.include({ applied: true });
    const wired = box.snapshot();
    expect(await box.json(['init'])).to.include({ applied: false });
    expect(box.snapshot()).to.deep.equal(wired);
    await box.json(['init', '--undo']);
    expect(box.snapshot()).to.deep.equal(before);
  });

  it('keeps what was added since, when it undoes', async () => {
    const box = homeWith();
    await box.json(['init', '--client', 'codex']);
    const hooks = JSON.parse(box.read('.codex/hooks.json'));
    hooks.hooks.SessionStart[0].hooks.push({ command: 'mine' });
    const later = '# A note\n[tui]\nx = 1\n';
    writeFiles(box.home, {
      '.codex/hooks.json': JSON.stringify(hooks),
      '.codex/config.toml': `${box.read('.codex/config.toml')}[mcp_servers.thrift.env]\nA = "b"\n${later}`,
    });
    await box.json(['init', '--undo']);
    expect(JSON.parse(box.read('.codex/hooks.json'))).to.deep.equal({
      hooks: { SessionStart: [{ hooks: [{ command: 'mine' }] }] },
    });
    expect(box.read('.codex/config.toml')).to.equal(later);
  });

  it("follows a package that moved, and keeps the user's flags", async () => {
    const box = homeWith();
    await box.json(['init', '--client', 'claude-code,codex']);
    writeFiles(box.home, {
      '.codex/hooks.json': box.read('.codex/hooks.json').replaceAll('session-context', '$& --budget 9'),
    });
    const wired = box.snapshot();
    const moved = Object.entries(wired).map(([name, text]) => [
      name,
      text.replaceAll(thriftBin, '/old place/bin/thrift.cjs'),
    ]);
    writeFiles(box.home, Object.fromEntries(moved));
    await box.json(['init']);
    expect(box.snapshot()).to.deep.equal(wired);
  });

  for (const [name, content, fault] of [
    ['.gemini/settings.json', '{\n"a": 1\n"b": 2}', 'comma expected on line 3'],
    ['.gemini/settings.json', '{"hooks": []}', '"hooks" is not a JSON object'],
    ['.codex/config.toml', 'model = ', 'not valid TOML'],
    ['.codex/config.toml', 'mcp_servers = { db = { command = "db" } }', '[mcp_servers.NAME] tables'],
  ]) {
    it(`writes nothing when a config says ${JSON.stringify(content)}`, async () => {
      const box = homeWith({ ...USERS_CONFIGS, [name]: content });
      const before = box.snapshot();
      const { code, stderr } = await box.run(['init']);
      expect(code).to.equal(1);
      expect(stderr).to.include(path.join(box.home, name)).and.include(fault);
      expect(box.snapshot()).to.deep.equal(before);
    });
  }

  const promptHooks = (box, file = '.claude/settings.json') =>
    JSON.parse(box.read(file)).hooks.UserPromptSubmit[0].hooks;

  it('has the server answer the hooks, unless it is asked not to or the server is another', async () => {
    const [usual, asked] = [homeWith(), homeWith()];
    const other = homeWith({ '.claude.json': '{"mcpServers":{"thrift":{"command":"thrift-memory"}}}' });
    await asked.json(['init', '--process-hooks']);
    for (const box of [usual, asked, other]) await box.json(['init']);
    expect([usual, asked, other].map((box) => promptHooks(box)[0].type)).to.eql(['mcp_tool', 'command', 'command']);
    expect(asked.read('.claude/settings.json')).to.not.include('mcp_tool');
  });

  it("keeps the user's flags when it upgrades a hook", async () => {
    const box = homeWith();
    wireAsRelease(box);
    writeFiles(box.home, {
      '.claude/settings.json': box.read('.claude/settings.json').replace('"prompt-context"', '$&, "--budget=9"'),
      '.codex/hooks.json': box.read('.codex/hooks.json').replace('context-watch', '$& --step-pct 9'),
    });
    await box.json(['init']);
    expect(promptHooks(box)[0].command).to.match(/prompt-context --budget=9$/);
    const [prompt, watch] = promptHooks(box, '.codex/hooks.json');
    expect([prompt.command.includes('--watch'), watch.command.includes('--step-pct 9')]).to.eql([false, true]);
    expect(await box.json(['init'])).to.include({ applied: false });
  });

  it('leaves wiring made for 0.0.7 alone, and adds nothing beside it', async () => {
    const server = '{"mcpServers":{"memory":{"command":"thrift-memory"}}}';
    const hooks = { SessionStart: [{ hooks: [{ command: 'thrift-memory session-context' }] }] };
    const box = homeWith({ '.claude.json': server, '.claude/settings.json': JSON.stringify({ hooks }) });
    expect((await box.run(['init'])).stdout).to.include('keep   the MCP server "memory"');
    expect(box.read('.claude.json')).to.equal(server);
    expect(JSON.parse(box.read('.claude/settings.json')).hooks.SessionStart).to.deep.equal(hooks.SessionStart);
  });

  it('upgrades the wiring of 0.1.0 to what it writes today, once doctor has said so', async () => {
    const [old, fresh] = [homeWith(), homeWith()];
    wireAsRelease(old);
    const complaints = async () => (await old.json(['doctor'])).checks.filter(({ status }) => status !== 'ok');
    const outdated = await complaints();
    expect(outdated.map(({ name }) => name)).to.deep.equal(['Claude Code', 'Codex', 'Gemini CLI', 'Cursor']);
    for (const { status, detail } of outdated) expect(`${status} ${detail}`).to.match(/^warning .*outdated/);
    await Promise.all([old.json(['init']), fresh.json(['init', '--client', 'claude-code,codex,gemini,cursor'])]);
    expect(old.snapshot()).to.deep.equal(fresh.snapshot());
    expect(await complaints()).to.deep.equal([]);
  });

  it('takes the wiring of 0.2.0 for working, and adds the later start hooks to it', async () => {
    const [old, fresh] = [homeWith(), homeWith()];
    wireAsRelease(old, '0.2.0');
    const complaints = (await old.json(['doctor'])).checks.filter(({ status }) => status !== 'ok');
    expect(complaints.map(({ name, status }) => `${name} ${status}`)).to.deep.equal([
      'Claude Code warning',
      'Codex warning',
    ]);
    await Promise.all([old.json(['init']), fresh.json(['init', '--client', 'claude-code,codex'])]);
    expect(old.snapshot()).to.deep.equal(fresh.snapshot());
  });

  it("keeps the user's Node and flags in a hook that it upgrades", async () => {
    const args = [thriftBin, 'session-context', '--store-path', "/my notes/it's.jsonl"];
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: '/my tools/node', args }] }] };
    const box = homeWith({ '.claude/settings.json': JSON.stringify({ hooks }) });
    await box.json(['init']);
    const command = `'/my tools/node' '${thriftBin}' session-context --store-path '/my notes/it'\\''s.jsonl'`;
    const parts = [2, 3].map((part) => ({ type: 'command', command: `${command} --part ${part}`, timeout: 10 }));
    expect(JSON.parse(box.read('.claude/settings.json')).hooks.SessionStart).to.deep.equal([
      { hooks: [{ type: 'command', command }, ...parts] },
    ]);
    expect(await box.json(['init'])).to.include({ applied: false });
  });

  it('gives way to the plugin', async () => {
    const box = homeWith();
    await box.json(['init']);
    installPlugin(box);
    expect((await box.run(['init'])).stdout).to.include('plugin already provides');
    expect(JSON.parse(box.read('.claude/settings.json'))).to.have.keys('enabledPlugins');
  });

  it('writes through a link, and where CLAUDE_CONFIG_DIR says', async () => {
    const box = homeWith({ 'dotfiles/claude.json': '{}\n', 'config/other': '' });
    fs.symlinkSync(path.join(box.home, 'dotfiles', 'claude.json'), path.join(box.home, 'config', 'settings.json'));
    const env = { CLAUDE_CONFIG_DIR: path.join(box.home, 'config') };
    await box.json(['init'], { env });
    expect(box.read('dotfiles/claude.json')).to.include('pre-compact');
    expect(box.read('config/.claude.json')).to.include('mcp');
    await box.json(['init', '--undo'], { env });
    expect(box.read('config/settings.json')).to.equal('{}\n');
  });

  it('does not replace a link whose target is missing', async () => {
    const box = homeWith({ '.claude/other': '' });
    const link = path.join(box.home, '.claude', 'settings.json');
    fs.symlinkSync(path.join(box.home, 'dotfiles', 'claude.json'), link);
    const { code, stderr } = await box.run(['init']);
    expect([code, fs.lstatSync(link).isSymbolicLink()]).to.deep.equal([1, true]);
    expect(stderr).to.match(/link to .*claude\.json, which does not exist/);
  });

  it('quotes a path so that a shell takes it as it is', () => {
    const { root } = homeWith();
    const bin = path.join(root, "it's $HOME & more", 'thrift.cjs');
    writeFiles(path.dirname(bin), { 'thrift.cjs': 'console.log(process.argv[2])' });
    expect(String(execSync(readWiring('codex', bin).hooks.SessionStart[0].hooks[0].command))).to.equal(
      'session-context\n',
    );
  });

  it("repoints OpenCode's plugin and server, and keeps a plugin that the user has taken over", async () => {
    const box = homeWith();
    const [plugin, config] = ['plugins/thrift.js', 'opencode.json'].map((name) => `.config/opencode/${name}`);
    await box.json(['init', '--client', 'opencode']);
    const wired = box.snapshot();
    for (const name of [plugin, config])
      writeFiles(box.home, { [name]: box.read(name).replace(JSON.stringify(thriftBin), '"/old/bin/thrift.cjs"') });
    expect((await box.run(['doctor'])).stdout).to.include('Pointing at another copy');
    await box.json(['init']);
    for (const name of [plugin, config]) expect(box.read(name)).to.equal(wired[path.normalize(name)]);

    writeFiles(box.home, { [plugin]: '// Mine' });
    await box.json(['init']);
    await box.json(['init', '--undo']);
    expect(box.read(plugin)).to.equal('// Mine');
  });

  it("writes Cursor's hooks without groups and with a version, and leaves no file behind", async () => {
    const box = homeWith();
    await box.json(['init', '--client', 'cursor']);
    const { version, hooks } = JSON.parse(box.read('.cursor/hooks.json'));
    expect(version).to.equal(1);
    const command = `node '${thriftBin}' tool-context --client cursor`;
    expect(hooks.preToolUse).to.deep.equal([{ command, timeout: 10, matcher: 'Shell' }]);
    await box.json(['init', '--undo']);
    expect(box.snapshot()).to.deep.equal({});
  });

  it("starts Cursor's server even where the editor leaves its variable unexpanded", async () => {
    const { args, env } = readWiring('cursor', thriftBin).server;
    expect(await homeWith().run(args.slice(1), { env })).to.include({ code: 0, stderr: '' });
  });
});
