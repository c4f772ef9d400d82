// Runs one command after another through the real launcher, each with its own folder, environment and stdin.
const { Readable } = require('node:stream');
const launch = require('../../bin/launch.cjs');

require('./clock.cjs');
// A command's input is in `process.stdin` alone, as if the descriptor had nothing yet.
const fs = require('node:fs');
const { readSync } = fs;
fs.readSync = (descriptor, ...rest) => (descriptor === 0 ? 0 : readSync(descriptor, ...rest));
// Each run of the CLI adds a listener.
process.stdout.setMaxListeners(0);

process.on('message', ({ args, cwd, env, input }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  process.chdir(cwd);
  process.argv.splice(2, process.argv.length, ...args);
  const stdin = Readable.from(input?.length ? [Buffer.from(input)] : [], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });

  // A command is over when its own process would end: once nothing is left to wait for.
  const exitListeners = process.listenerCount('exit');
  process.channel.unref();
  process.once('beforeExit', () => {
    if (process.listenerCount('exit') > exitListeners) return;
    process.channel.ref();
    process.send(process.exitCode ?? 0);
    process.exitCode = 0;
  });
  launch(args);
});
