// CommonJS, because starting the ES module loader would cost a hook a third of Node's own start-up.
// Any Node must get as far as the check of its version, so this file has no recent syntax and requires nothing before it.

/** Known by name too, so that a hook whose bundle is missing still exits 0. */
const HOOK_NAME = /^((session|prompt|tool)-context|context-watch|pre-compact)$/;

const [major, minor] = process.versions.node.split('.').map(Number);
/** Those that can require() an ES module, as `engines` in package.json says. */
const isSupported = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
const WRONG_NODE = `Thrift needs Node 20.19 or a later 20, or Node 22.12 or later, and this is ${process.versions.node}. Install Node 24.`;

function tell(line) {
  process.stderr.on('error', () => {});
  process.stderr.write(`${line}\n`);
}

function runBundle(bundle, name, args) {
  try {
    require(bundle).run(args);
  } catch (error) {
    const cause = String(error.message).split('\n')[0];
    tell(`thrift ${name}: ${cause}. Run "npm run build" in ${require('node:path').dirname(__dirname)}.`);
  }
}

/** A plain hook call skips oclif, whose start-up costs several times the hook's own work. */
module.exports = function launch(args) {
  // The variable in Cursor's wiring can arrive unexpanded, and must not stop the server.
  if (/^\$\{workspaceFolder\}$/.test(process.env.THRIFT_FILE_ROOT)) delete process.env.THRIFT_FILE_ROOT;
  const [given = '', ...flags] = args;
  const name = given === 'session-start' ? 'session-context' : given;
  if (!isSupported) {
    tell(WRONG_NODE);
    if (!HOOK_NAME.test(name)) process.exitCode = 1;
    // Hooks mostly work from Node 20 on, and the agent should not lose its rules meanwhile.
    if (!HOOK_NAME.test(name) || major < 20) return;
  }
  const fs = require('node:fs');
  const path = require('node:path');
  const bundle = path.join(__dirname, '..', 'dist', 'hooks', `${name}.cjs`);
  const isHook = HOOK_NAME.test(name) || (/^[a-z-]+$/.test(name) && fs.existsSync(bundle));
  if (isHook && !flags.includes('--help') && !flags.includes('-h')) runBundle(bundle, name, flags);
  else import('../dist/cli.js').then((cli) => cli.main(args));
};

module.exports.nodeFault = isSupported ? undefined : WRONG_NODE;
