// CommonJS, because starting the ES module loader would cost a hook a third of Node's own start-up.
const fs = require('node:fs');
const path = require('node:path');

/** Known by name too, so that a hook whose bundle is missing still exits 0. */
const HOOK_NAME = /^((session|prompt|tool)-context|context-watch|pre-compact)$/;

function runBundle(bundle, name, args) {
  try {
    require(bundle).run(args);
  } catch (error) {
    const cause = String(error.message).split('\n')[0];
    process.stderr.on('error', () => {});
    process.stderr.write(`thrift ${name}: ${cause}. Run "npm run build" in ${path.dirname(__dirname)}.\n`);
  }
}

/** A plain hook call skips oclif, whose start-up costs several times the hook's own work. */
module.exports = function launch(args) {
  // The variable in Cursor's wiring can arrive unexpanded, and must not stop the server.
  if (/^\$\{workspaceFolder\}$/.test(process.env.THRIFT_FILE_ROOT)) delete process.env.THRIFT_FILE_ROOT;
  const [given = '', ...flags] = args;
  const name = given === 'session-start' ? 'session-context' : given;
  const bundle = path.join(__dirname, '..', 'dist', 'hooks', `${name}.cjs`);
  const isHook = HOOK_NAME.test(name) || (/^[a-z-]+$/.test(name) && fs.existsSync(bundle));
  if (isHook && !flags.includes('--help') && !flags.includes('-h')) runBundle(bundle, name, flags);
  else import('../dist/cli.js').then((cli) => cli.main(args));
};
