// The example project of the tour and the docs, in a scratch folder with a scratch home.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root } from '../ready.mjs';

/**
 * Calls `use` with `thrift(args, stdin)`, which returns what a terminal would show, with `~` for the scratch home,
 * with `read(file)`, and with the two folders.
 */
export function withExampleProject(use) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-example-')));
  const project = path.join(home, 'lantern-books');
  const env = { HOME: home, USERPROFILE: home, SystemRoot: process.env.SystemRoot };

  function thrift(args, input = '') {
    // One file for both streams keeps them in order.
    const transcript = path.join(home, 'output.txt');
    const output = fs.openSync(transcript, 'w');
    const options = { cwd: project, env, input, stdio: ['pipe', output, output] };
    const { status } = spawnSync(process.execPath, [path.join(root, 'bin', 'thrift.cjs'), ...args], options);
    fs.closeSync(output);
    const text = fs.readFileSync(transcript, 'utf8').replaceAll(home, '~').trimEnd();
    if (status !== 0) throw new Error(`thrift ${args.join(' ')} exited with ${status}:\n${text}`);
    return text;
  }

  try {
    fs.mkdirSync(project);
    fs.copyFileSync(new URL('instructions.txt', import.meta.url), path.join(project, 'CLAUDE.md'));
    fs.copyFileSync(new URL('plan.json', import.meta.url), path.join(home, 'plan.json'));
    return use(thrift, (file) => fs.readFileSync(path.join(project, file), 'utf8'), { home, project });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}

/** Splits a command line at spaces outside double quotes. */
export function argumentsOf(commandLine) {
  return [...commandLine.matchAll(/"([^"]*)"|\S+/g)].map(([whole, quoted]) => quoted ?? whole);
}
