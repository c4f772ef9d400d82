// The plugin holds no built code. This finds the Thrift package and runs it in the same process.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const HOW_TO_INSTALL =
  'The Thrift plugin cannot find the Thrift package, so memory is off. In a clone of the Thrift repository, run ' +
  '"npm ci", "npm run build" and "npm link", then restart Claude Code. (thrift-memory on the npm registry is another program.)';

const { env } = process;

function orNothing(attempt) {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

function* candidateFolders() {
  yield path.join(__dirname, '..', '..');
  const searchPath = (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const folder of [...searchPath, path.dirname(process.execPath)]) {
    // A bin is a link into the package, except on Windows, where the package lies beside its shims.
    for (const bin of [path.join(folder, 'thrift'), path.join(folder, 'thrift-memory')]) {
      if (fs.existsSync(bin)) yield path.join(fs.realpathSync(bin), '..', '..');
    }
    yield path.join(folder, 'node_modules', 'thrift-memory');
    yield path.join(folder, '..', 'lib', 'node_modules', 'thrift-memory');
  }
}

/** The name alone proves nothing: thrift-memory 0.0.7 has it too, and Apache Thrift's compiler has the bin's. */
function isBuiltThrift(folder) {
  if (!fs.existsSync(path.join(folder, 'dist', 'cli.js'))) return false;
  const manifest = orNothing(() => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));
  return manifest?.name === 'thrift-memory' && manifest.bin?.thrift === 'bin/thrift.cjs';
}

function findPackage() {
  for (const folder of candidateFolders()) if (isBuiltThrift(folder)) return folder;
  return undefined;
}

/** If `thrift init` ran before the plugin was installed, the client would run this hook twice. */
function isWiredByInit(name) {
  const file = path.join(env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude'), 'settings.json');
  const settings = JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\ufeff/, ''));
  const groups = Object.values(settings.hooks ?? {}).flat();
  // Earlier releases wrote the script and the hook as `args`.
  const isThisHook = ({ command, args }) => {
    const [, quoted, hook] = /^node ('(?:[^']|'\\'')*'|"[^"]*") ([a-z-]+)/.exec(command) ?? [];
    const [script = '', wired] = args ?? [quoted?.slice(1, -1).replaceAll("'\\''", "'"), hook];
    return wired === name && script.endsWith('thrift.cjs') && fs.existsSync(script);
  };
  return groups.some((group) => group.hooks?.some(isThisHook));
}

function tellOnce() {
  const folder = env.CLAUDE_PLUGIN_DATA || env.THRIFT_HOME || path.join(os.homedir(), '.thrift');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Throws if the user has been told.
  fs.writeFileSync(path.join(folder, 'told-how-to-install'), '', { flag: 'wx' });
  fs.writeSync(1, `${JSON.stringify({ systemMessage: HOW_TO_INSTALL })}\n`);
}

function launch(args) {
  const folder = findPackage();
  if (!folder) throw new Error(HOW_TO_INSTALL);
  require(path.join(folder, 'bin', 'launch.cjs'))(args);
}

const args = process.argv.slice(2);
const isHook = !['mcp', 'slim', '--version'].includes(args[0]);
try {
  // The server answers hooks too. Where init has wired the session, it has wired those.
  if (args[0] === 'mcp' && orNothing(() => isWiredByInit('session-context')))
    env.THRIFT_DISABLED_HOOKS = 'prompt-context,tool-context,context-watch';
  if (!(isHook && orNothing(() => isWiredByInit(args[0])))) launch(args);
} catch (error) {
  if (args[0] === 'session-context' || args[0] === 'prompt-context') orNothing(tellOnce);
  if (!isHook) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
