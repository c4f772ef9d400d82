// A short tour of the real commands on an example project, in a scratch folder with a scratch home.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root } from './ready.mjs';

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-tour-')));
const [home, project] = ['home', 'lantern-books'].map((name) => path.join(scratch, name));
const env = { HOME: home, USERPROFILE: home, SystemRoot: process.env.SystemRoot, TERM: process.env.TERM };

function say(text) {
  fs.writeSync(1, `${text}\n`);
}

function step(title, ...commands) {
  say(`\n== ${title}`);
  for (const args of commands) {
    say(`\n$ thrift ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
    const options = { cwd: project, env, stdio: ['ignore', 1, 1] };
    const { status } = spawnSync(process.execPath, [path.join(root, 'bin', 'thrift.cjs'), ...args], options);
    if (status !== 0) throw new Error(`thrift ${args[0]} exited with ${status}.`);
  }
}

try {
  fs.mkdirSync(home);
  fs.mkdirSync(project);
  fs.copyFileSync(new URL('example/instructions.txt', import.meta.url), path.join(project, 'CLAUDE.md'));

  step('1. What does this project resend with every request?', ['audit', '--budget', '500']);
  step(
    '2. Remember what a session decided.',
    ['remember', 'Refunds over 200 euros need a second member of staff to approve.', '--tag', 'payments'],
    ['remember', 'The catalogue import was moved to 03:00 UTC.'],
  );
  step('3. Recall only what one task needs, and get a receipt.', [
    'recall',
    'let staff refund part of an order',
    '--budget',
    '150',
  ]);
  say('\nThe tour used a scratch folder and changed nothing else. Next, on your own repository:');
  say('  npm start -- audit --path PATH');
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
