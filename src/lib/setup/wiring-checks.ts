import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { packageRoot, packageVersion } from '../base/package.js';
import type { EnabledPlugin, Place, Site } from '../clients/client.js';
import { isOnPath } from '../clients/installed.js';
import { DEFAULT_CLIENT } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';
import { switchedOffHooks } from '../disk/hook-health.js';
import { preview } from '../text/display.js';
import { type Check, type Finding, ok, problem, runCheck, splitAdvice, warning } from './check.js';
import { type FilePlan, planInit } from './init.js';
import { installedClients, type SetupClient } from './installed.js';
import { ownCommand, readWiring, thriftBin } from './wiring.js';

const LAUNCHER_WAIT_MS = 20_000;

function checkInstall({ env }: Place): Finding {
  const groups = Object.values(readWiring(DEFAULT_CLIENT.id, thriftBin()).hooks).flat();
  const names = new Set(groups.flatMap(({ hooks }) => hooks.map(ownCommand)));
  const missing = [...names].filter((name) => !statOrNothing(path.join(packageRoot(), 'dist', 'hooks', `${name}.cjs`)));
  if (missing.length > 0)
    return problem(`Not built: ${missing.join(', ')}.`, `Run "npm run build" in ${packageRoot()}.`);
  if (!isOnPath('node', env))
    return problem('The wiring runs "node", which is not on PATH.', `Add ${path.dirname(process.execPath)} to PATH.`);
  // The wiring's Node may be another than this one. Thrift refuses one that it cannot run on, and says what to do.
  const { status, stderr } = spawnSync('node', [thriftBin(), '--version'], {
    cwd: packageRoot(),
    env,
    timeout: LAUNCHER_WAIT_MS,
  });
  if (status !== 0) {
    const [cause, fix = 'Install Node 24.'] = splitAdvice(preview(String(stderr ?? ''), 200));
    return problem(`The wiring runs the "node" on PATH, which cannot start Thrift. ${cause}`.trim(), fix);
  }
  return ok(`Thrift ${packageVersion()} in ${packageRoot()}, on Node ${process.versions.node}.`);
}

function editsOf(files: FilePlan[], action: string): string {
  return files
    .flatMap(({ edits }) =>
      edits.filter((edit) => (edit.isOutdated ? 'upgrade' : edit.action) === action).map(({ what }) => what),
    )
    .join(', ');
}

function checkPlugin(plugin: EnabledPlugin, files: FilePlan[], { cwd, env }: Place): Finding {
  const { id, launcher, isOld } = plugin;
  if (isOld)
    return problem(
      `The ${id} plugin is that of thrift-memory 0.0.7.`,
      `Run "${plugin.uninstallCommand}", then "thrift init".`,
    );
  if (!launcher) return problem(`The ${id} plugin is enabled but not installed.`, `Run "${plugin.installCommand}".`);
  const { status } = spawnSync(process.execPath, [launcher, '--version'], {
    cwd,
    env,
    timeout: LAUNCHER_WAIT_MS,
  });
  if (status !== 0)
    return warning(
      `The plugin's copy in ${path.dirname(launcher)} cannot find the Thrift package.`,
      `Run "npm link" in ${packageRoot()}.`,
    );
  if (editsOf(files, 'remove'))
    return warning(
      'Both the plugin and "thrift init" wire Thrift, so its tools are paid for twice.',
      'Run "thrift init".',
    );
  return ok(`Wired by the ${id} plugin.`);
}

const NOT_SET_UP = 'Not set up.';

function checkClient({ id, setup }: SetupClient, site: Site): Finding[] {
  const run = `Run "thrift init --client ${id}".`;
  const filesOf = (undo: boolean): FilePlan[] =>
    planInit({ ...site, clients: [id], undo }).clients.flatMap(({ files }) => files);
  const files = filesOf(false);
  const plugin = setup.findPlugin?.(site);
  if (plugin) return [checkPlugin(plugin, files, site)];

  const findings = files.flatMap(({ path: file, foreign }) =>
    foreign.map((what) =>
      warning(
        `${file} has ${what}, which may run another Thrift.`,
        `Remove it, then run "thrift init --client ${id}".`,
      ),
    ),
  );
  if (!editsOf(filesOf(true), 'remove')) return [...findings, warning(NOT_SET_UP, run)];
  const faults = { add: 'Missing', update: 'Pointing at another copy of Thrift', remove: 'Repeated or outdated' };
  for (const [action, fault] of Object.entries(faults)) {
    if (editsOf(files, action)) findings.push(problem(`${fault}: ${editsOf(files, action)}.`, run));
  }
  if (editsOf(files, 'upgrade'))
    findings.push(
      warning(
        'The hooks are outdated. They still work, but may miss some topics, and be late with a long handoff.',
        run,
      ),
    );
  const wired = `Wired in ${files.map((file) => file.path).join(' and ')}.`;
  return findings.length > 0 ? findings : [ok([wired, setup.afterwards ?? ''].join(' ').trim())];
}

function checkSwitches(clients: readonly SetupClient[], site: Site): Finding[] {
  const fromSettings = clients.flatMap(({ setup }) => setup.hookVariable?.(site, 'THRIFT_DISABLED_HOOKS') ?? []);
  const off = switchedOffHooks({ THRIFT_DISABLED_HOOKS: fromSettings.join() || site.env.THRIFT_DISABLED_HOOKS });
  const blocked = clients.flatMap(({ name, setup }) => {
    const setting = setup.hooksBlockedBy?.(site);
    return setting ? [problem(`${name} runs no hooks here.`, `Remove ${setting} from its settings.`)] : [];
  });
  if (off.length === 0) return blocked;
  return [warning(`Switched off: ${off.join(', ')}.`, 'Unset THRIFT_DISABLED_HOOKS to switch them on.'), ...blocked];
}

export function checkWiring(place: Place): Check[] {
  const site = siteOf(place);
  const clients = installedClients(site);
  return [
    ...runCheck('Install', () => checkInstall(place)),
    ...runCheck('Clients', () => (clients.length > 0 ? [] : warning('No client is set up.', 'Run "thrift init".'))),
    ...clients.flatMap((client) => runCheck(client.name, () => checkClient(client, site))),
    ...runCheck('Hooks', () => checkSwitches(clients, site)),
  ];
}

/** Those in which Thrift's hooks run here, even if an earlier release wired them. */
export function wiredClients(site: Site): SetupClient[] {
  const isWired = (client: SetupClient): boolean =>
    runCheck(client.name, () => checkClient(client, site)).every(
      ({ status, detail }) => status !== 'problem' && detail !== NOT_SET_UP,
    );
  return installedClients(site).filter((client) => isWired(client) && !client.setup.hooksBlockedBy?.(site));
}
