// Does a hook's time grow with the files under memory/? CPU time of warm calls, with few and with 20,000 files.
// Further arguments are other builds' bin/thrift.cjs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { printTable } from './support/table.mjs';

const SIZES = [10, 1000, 20_000];
const WARM_UP_RUNS = 2;
const RUNS = 3;
const REPORT_CPU =
  "process.on('exit', () => { const { user, system } = process.cpuUsage(); console.error('cpu', user + system); })";

function projectWith(count) {
  const cwd = scratchFolder();
  fs.mkdirSync(path.join(cwd, 'memory', 'qa'), { recursive: true });
  fs.writeFileSync(path.join(cwd, 'cpu.cjs'), REPORT_CPU);
  for (let at = 0; at < count; at++) {
    const file = path.join(cwd, 'memory', 'qa', `${at}.md`);
    fs.writeFileSync(file, `Finding ${at} about the checkout tests.\n`);
    fs.utimesSync(file, 1000, 1000);
  }
  return cwd;
}

function milliseconds(bin, cwd) {
  const env = bareEnvironment(scratchFolder());
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd, prompt: 'fix the checkout tests' });
  const args = ['--require', './cpu.cjs', bin, 'prompt-context', '--agent-id', 'qa'];
  const times = Array.from({ length: WARM_UP_RUNS + RUNS }, () => {
    const { stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' });
    return Number(/cpu (\d+)/.exec(stderr)[1]) / 1000;
  });
  return Math.round(Math.min(...times.slice(WARM_UP_RUNS)));
}

const projects = SIZES.map(projectWith);
printTable(
  ['Milliseconds', ...SIZES.map((size) => `${size} files`)],
  [thriftBin, ...process.argv.slice(2)].map((bin) => [bin, ...projects.map((cwd) => milliseconds(bin, cwd))]),
);
