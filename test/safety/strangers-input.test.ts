import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { HANDBOOK, sessionIn } from '../hooks/session.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { outcomeOf } from '../support/processes.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';

describe("a repository's autoMemoryDirectory", () => {
  async function importedWith(folderIn, isTrusted) {
    const box = createSandbox({ '../out/notes.md': 'An outside note.\n' });
    writeFiles(box.project, { '.claude/settings.json': JSON.stringify({ autoMemoryDirectory: folderIn(box) }) });
    const projects = { [box.project]: { hasTrustDialogAccepted: isTrusted } };
    writeFiles(box.home, { '.claude.json': JSON.stringify({ projects }) });
    await box.run(['import', '--auto-memory']);
    return (await box.json(['recall'])).text.includes('outside note');
  }
  const absolute = (box) => path.join(box.root, 'out');

  it('is ignored if it is relative', async () => expect(await importedWith(() => '../out', true)).to.equal(false));
  it('is ignored until the folder is trusted', async () => expect(await importedWith(absolute, false)).to.equal(false));
  it('counts from then on', async () => expect(await importedWith(absolute, true)).to.equal(true));
});

describe("a repository's git config", () => {
  const SETTINGS = {
    'a file monitor': (program) => `[core]\nfsmonitor = ${program}`,
    'a clean filter': (program) => `[filter "a=b"]\nclean = ${program}\nrequired = true`,
    'a filter process': (program) => `[filter "a=b"]\nprocess = ${program}`,
    'a remote to fetch missing objects from': (program) =>
      `[remote "origin"]\nurl = .\npromisor = true\nuploadpack = ${program}\n[protocol "file"]\nallow = always`,
  };
  for (const [title, settingFor] of Object.entries(SETTINGS)) {
    it(`runs no program as ${title}`, async () => {
      const box = createSandbox({ 'CLAUDE.md': HANDBOOK, '.gitattributes': '* filter=a=b\n' });
      await box.json(['slim', '--apply']);
      box.git(['add', 'CLAUDE.md']);
      box.git(['commit', '--quiet', '-m', 'Start']);
      const [, folder, name] = /(..)(.*)/.exec(box.git(['rev-parse', 'HEAD:CLAUDE.md']));
      fs.rmSync(path.join(box.project, '.git', 'objects', folder, name));
      fs.utimesSync(path.join(box.project, 'CLAUDE.md'), 1, 1);
      writeFiles(box.project, { '.git/config': `${settingFor('"touch ../ran #"')}\n` });
      for (const args of [['slim'], ['check'], ['check', '--base=HEAD'], ['unload'], ['audit']]) {
        expect((await box.run(args)).stderr).to.not.include('hit a bug');
        expect(fs.existsSync(path.join(box.root, 'ran')), args.join(' ')).to.equal(false);
      }
      expect((await box.run(['check'])).stderr).to.not.include('Cannot run git');
    });
  }
});

describe("a link in an archive's .git", () => {
  for (const name of ['thrift-project-id', 'thrift-project-id.lock']) {
    it(`is not followed at ${name}`, async () => {
      const secret = 'A private line. '.repeat(20);
      const box = createSandbox({ '../secret': secret });
      fs.symlinkSync(path.join(box.root, 'secret'), path.join(box.project, '.git', name));
      await box.json(['remember', 'Invoices are yearly.']);
      expect(fs.readFileSync(box.storePath, 'utf8')).to.not.include('private');
      expect(fs.readFileSync(path.join(box.root, 'secret'), 'utf8')).to.equal(secret);
    });
  }
});

describe('in GitHub Actions', () => {
  for (const args of [['check'], ['check', '--markdown'], ['check', '--json'], ['audit', '--all']]) {
    it(`only our annotations are commands in ${args.join(' ')}`, async () => {
      const names = ['::warning title=X::pkg', ' ::error::b', '##[warning]c', 'd\n::notice::e'];
      const box = createSandbox(Object.fromEntries(names.map((name) => [`${name}/CLAUDE.md`, `${name} `.repeat(30)])));
      const { stdout, stderr } = await box.run([...args, '--max-tokens=10'], { env: { GITHUB_ACTIONS: 'true' } });
      const commands = `${stdout}\n${stderr}`.split('\n').filter((line) => /^\s*::|##\[/.test(line));
      expect(stdout).to.include('title=X');
      expect(commands.length > 0).to.equal(args[0] === 'check');
      for (const line of commands)
        expect(line)
          .to.match(/^::\w+ file=[^:]*,title=thrift check /)
          .and.not.include('##[');
      if (args.includes('--json')) expect(JSON.stringify(JSON.parse(stdout))).to.include('##[warning]c');
    });
  }
});

describe('an MCP message over the limit', () => {
  afterEach(closeMcpClients);
  const prompt = 'é'.repeat(6 * 1024 * 1024);

  it('is refused, and the server goes on', async () => {
    const mcp = await connectMcp(createSandbox({ 'AGENTS.md': 'Invoices are yearly.' }));
    const refusal = await mcp.call('hook', { hook: 'prompt-context', prompt, id: 77 }).catch((error) => error.message);
    expect(refusal).to.include('over the limit of 10 MiB');
    expect((await mcp.call('recall', { task: 'invoices' })).text).to.include('yearly');
  });

  it('is refused by its id wherever that stands, and only logged if it has none', async () => {
    const messages = [
      { jsonrpc: '2.0', id: 'first', method: 'ping', params: { id: 1, prompt } },
      { jsonrpc: '2.0', method: 'notifications/x', params: { prompt, inner: {}, id: 2 } },
      { jsonrpc: '2.0', id: 3, method: 'ping' },
    ];
    const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
    const { stdout, stderr } = await outcomeOf(createSandbox().start(['mcp']), input);
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(replies.map(({ id, error }) => [id, error?.code])).to.deep.equal([
      ['first', -32600],
      [3, undefined],
    ]);
    expect(stderr).to.include('10 MiB');
  });
});

describe('100,000 opening brackets', () => {
  const OPEN = '['.repeat(100_000);
  const DEEP = OPEN + ']'.repeat(100_000);
  const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json', '.gemini/settings.json'];
  const JSON_FILES = [...SETTINGS, 'opencode.json', '.cursor/mcp.json', '.thrift/slim.json', 'plan.json', 'log.jsonl'];
  const COMMANDS = [
    ['audit'],
    ['check'],
    ['slim'],
    ['unload'],
    ['doctor'],
    ['usage'],
    ['recall', 'a'],
    ['import', 'log.jsonl'],
  ];
  const wrapped = `{"env":{"CLAUDE_CODE_DISABLE_CLAUDE_MDS":${DEEP}},"mcpServers":{"a":{"args":${DEEP}}},"topics":${DEEP}}`;

  for (const [title, json, value] of [
    ['left open', OPEN, OPEN],
    ['closed again', wrapped, DEEP],
  ]) {
    it(`get a message in any settings or plan, ${title}`, async () => {
      const files = {
        ...Object.fromEntries(JSON_FILES.map((name) => [name, json])),
        '.codex/config.toml': `project_doc_max_bytes = ${value}\n[mcp_servers.a]\n`,
        '.claude/rules/a.md': `---\npaths: ${value}\n---\nA rule.\n`,
        '.thrift/check.yaml': `strict: ${value}\n`,
      };
      const box = createSandbox({ ...files, 'CLAUDE.md': HANDBOOK });
      writeFiles(box.home, { ...files, '.thrift/slim.json': '', '.claude.json': json });
      for (const args of [...COMMANDS, ['init', '--client=codex', '--yes']]) {
        const { stdout, stderr } = await box.run(args);
        expect((stdout + stderr).slice(0, 4000), args.join(' ')).to.not.match(/hit a bug|\n +at /);
      }
      await sessionIn(box).start();
      fs.rmSync(path.join(box.project, '.thrift'), { recursive: true });
      for (const args of [
        ['slim', '--plan=plan.json'],
        ['init', '--client=claude-code', '--yes'],
      ]) {
        expect((await box.run(args)).stderr).to.include('more than 200 levels of brackets on line 1');
      }
    });
  }
});
