// Installs the package as a stranger would, outside the checkout, and uses each part of it. Needs the npm registry.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox, repositoryRoot, scratchFolder, writeFiles } from '../support/sandbox.js';

const INSTALL_TIMEOUT_MS = 600_000;
const CACHE = path.join(process.env.THRIFT_TEST_SCRATCH, 'npm-cache');

/** The registry settings of the npm that runs this suite reach it through the environment. */
function npm(args, cwd) {
  const options = { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 } as const;
  return execFileSync(
    process.execPath,
    [process.env.npm_execpath, ...args, '--no-audit', '--no-fund', '--cache', CACHE],
    options,
  );
}

/** A repository holding the files of this checkout as they are now, committed or not. */
function snapshotRepository() {
  const sandbox = createSandbox();
  const names = sandbox
    .git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], repositoryRoot)
    .split('\0');
  for (const name of names.filter((file) => file && fs.existsSync(path.join(repositoryRoot, file)))) {
    fs.cpSync(path.join(repositoryRoot, name), path.join(sandbox.project, name));
  }
  sandbox.git(['add', '--all']);
  sandbox.git(['commit', '--quiet', '-m', 'Snapshot']);
  // npm cannot clone a git URL that holds a space.
  const bare = path.join(fs.mkdtempSync(path.join(process.env.THRIFT_TEST_SCRATCH, 'git-')), 'thrift.git');
  sandbox.git(['clone', '--quiet', '--bare', sandbox.project, bare]);
  return `git+${pathToFileURL(bare)}`;
}

function pack() {
  const folder = scratchFolder();
  const [{ filename, files }] = JSON.parse(npm(['pack', '--json', '--pack-destination', folder], repositoryRoot));
  return { tarball: path.join(folder, filename), files: files.map((file) => file.path) };
}

function installGlobally(...args) {
  const prefix = scratchFolder();
  npm(['install', '--global', '--prefix', prefix, ...args], prefix);
  return path.join(prefix, 'bin');
}

const WAYS = {
  'a tarball, globally': () => installGlobally(pack().tarball),
  'a git URL, globally': () => installGlobally('--install-links', snapshotRepository()),
  'a git URL, as a dependency': () => {
    const folder = scratchFolder();
    writeFiles(folder, { 'package.json': '{}' });
    npm(['install', snapshotRepository()], folder);
    return path.join(folder, 'node_modules', '.bin');
  },
};

describe('the tarball', () => {
  it('holds the built program, its licence and no tests, sources or data', function () {
    this.timeout(INSTALL_TIMEOUT_MS);
    const { files } = pack();
    expect(files).to.include.members([
      'LICENSE',
      'README.md',
      'dist/index.js',
      'dist/types/index.d.ts',
      'oclif.manifest.json',
    ]);
    expect(files.filter((file) => /^(test|benchmark|src|bin\/dev)\/|\.jsonl$/.test(file))).to.be.empty;
  });
});

for (const [way, install] of Object.entries(WAYS)) {
  describe(`installed from ${way}`, () => {
    let sandbox: ReturnType<typeof createSandbox>;
    let binFolder: string;
    const bin = (name = 'thrift') => ({ bin: path.join(binFolder, name) });
    const sessionStart = () =>
      JSON.stringify({
        hook_event_name: 'SessionStart',
        source: 'startup',
        session_id: crypto.randomUUID(),
        cwd: sandbox.project,
      });

    before(async function () {
      this.timeout(INSTALL_TIMEOUT_MS);
      binFolder = install();
      sandbox = createSandbox({ 'CLAUDE.md': '# Shop\n\nInvoices are numbered per year.\n' });
      await sandbox.json(['remember', 'Refunds need two approvals.'], bin());
    });
    afterEach(closeMcpClients);

    it('audits and recalls', async () => {
      expect((await sandbox.json(['audit', '--client', 'claude-code'], bin())).clients[0].startTokens).to.be.above(0);
      expect((await sandbox.json(['recall', 'refund an invoice'], bin())).memories).to.have.length(2);
    });

    it('serves MCP', async () => {
      const mcp = await connectMcp(sandbox, { args: [bin('thrift-memory').bin] });
      expect((await mcp.call('recall', { task: 'refunds' })).text).to.contain('two approvals');
    });

    it('runs a hook, by itself and through a copy of the plugin', async () => {
      expect((await sandbox.run(['session-context'], { ...bin(), input: sessionStart() })).stdout).to.contain(
        'two approvals',
      );
      const plugin = scratchFolder();
      fs.cpSync(path.join(fs.realpathSync(bin().bin), '..', '..', 'plugins', 'thrift-memory'), plugin, {
        recursive: true,
      });
      const throughPlugin = { bin: path.join(plugin, 'launch.cjs'), env: { PATH: binFolder }, input: sessionStart() };
      expect((await sandbox.run(['session-context'], throughPlugin)).stdout).to.contain('two approvals');
    });

    it('shows the panel and serves its page', async () => {
      expect((await sandbox.run(['memories'], bin('thrift-panel'))).stdout).to.contain('two approvals');
      const server = sandbox.start(['panel', 'serve', '--port', '0'], bin());
      try {
        const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
        const script = /src="([^"]+)"/.exec(await (await fetch(url)).text())[1];
        expect((await fetch(new URL(script, url))).status).to.equal(200);
      } finally {
        server.kill();
      }
    });
  });
}
