// `npm test [-- FILE... MOCHA_FLAGS]`. The suites that need a real client, a browser or the registry run only by name.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ensureBuilt, root } from './ready.mjs';

const SUITES = ['client', 'browser', 'install'];
const pattern = (folder) => `${folder}/**/*.test.{ts,tsx}`;

/** Mocha's default leaves a core idle. Each worker loads the library anew, so more than four gain little. */
const PARALLEL = ['--parallel', '--jobs', String(Math.min(4, os.availableParallelism()))];

/** Slim's tests start git hundreds of times, which costs more the larger the worker has grown, so they go first. */
const QUICK_SUITE = [pattern('test/slim'), pattern('test/!(slim)'), 'test/*.test.ts'];

async function selection(args) {
  const [suite, ...rest] = args[0] === '--suite' ? args.slice(1) : [undefined, ...args];
  if (rest[0] && !rest[0].startsWith('-')) return rest;
  if (!suite) {
    const ignored = SUITES.flatMap((name) => ['--ignore', pattern(`test/${name}`)]);
    return [...QUICK_SUITE, ...ignored, ...PARALLEL, ...rest];
  }
  if (suite !== 'client') return [pattern(`test/${suite}`), ...rest];
  // Asking for a client's command installs it, which two workers must not do at once.
  const { CLIENTS } = await import('../../test/client/support/clients.mjs');
  for (const client of Object.values(CLIENTS)) client.command();
  return [pattern('test/client'), ...PARALLEL, ...rest];
}

ensureBuilt();
const selected = await selection(process.argv.slice(2));

// Whatever a test forgets to redirect lands here, not in the developer's home.
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-test-')));
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(THRIFT_|CLAUDE|CODEX_|COPILOT_|GEMINI_|OPENCODE_|XDG_CONFIG_|GIT_)/.test(name),
);
const home = path.join(scratch, 'home');
fs.mkdirSync(home);
const env = { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, THRIFT_TEST_SCRATCH: scratch };

const mocha = path.join('node_modules', 'mocha', 'bin', 'mocha.js');
const args = ['--import', 'tsx', mocha, '--timeout', '120000', '--slow', '5000', ...selected];
const { status } = spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' });
fs.rmSync(scratch, { recursive: true, force: true });
process.exit(status ?? 1);
