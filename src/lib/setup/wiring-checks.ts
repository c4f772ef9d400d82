import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { packageRoot, packageVersion } from '../base/package.js';
import { settingsLayers } from '../clients/claude-code/switches.js';
import type { Place } from '../clients/client.js';
import { stringsOf, valueAt } from '../clients/settings.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';
import { switchedOffHooks } from '../disk/hook-health.js';
import { type Check, type Finding, ok, problem, runCheck, warning } from './check.js';
import { type FilePlan, installedClients, planInit } from './init.js';
import { type EnabledPlugin, findEnabledPlugin, launcherIn } from './plugin.js';
import { isOnPath, targetOf } from './targets.js';
import { ownCommand, readWiring, type SetupClient, thriftBin } from './wiring.js';

const LAUNCHER_WAIT_MS = 20_000;

function checkInstall({ env }: Place): Finding {
  const groups = Object.values(readWiring('claude-code', thriftBin()).hooks).flat();
  const names = new Set(groups.flatMap(({ hooks }) => hooks.map(ownCommand)));
  const missing = [...names].filter((name) => !statOrNothing(path.join(packageRoot(), 'dist', 'hooks', `${name}.cjs`)));
  if (missing.length > 0)
    return problem(`Not built: ${missing.join(', ')}.`, `Run "npm run build" in ${packageRoot()}.`);
  if (!isOnPath('node', env))
    return problem('The wiring runs "node", which is not on PATH.', `Add ${path.dirname(process.execPath)} to PATH.`);
  return ok(`Thrift ${packageVersion()} in ${packageRoot()}, on Node ${process.versions.node}.`);
}

function editsOf(files: FilePlan[], action: string): string {
  return files
    .flatMap(({ edits }) => edits.filter((edit) => edit.action === action).map(({ what }) => what))
    .join(', ');
}

function checkPlugin({ id, folder, isOld }: EnabledPlugin, files: FilePlan[], { cwd, env }: Place): Finding {
  if (isOld)
    return problem(
      `The ${id} plugin is that of thrift-memory 0.0.7.`,
      `Run "claude plugin uninstall ${id}", then "thrift init".`,
    );
  if (!folder) return problem(`The ${id} plugin is enabled but not installed.`, `Run "claude plugin install ${id}".`);
  const { status } = spawnSync(process.execPath, [launcherIn(folder), '--version'], {
    cwd,
    env,
    timeout: LAUNCHER_WAIT_MS,
  });
  if (status !== 0)
    return warning(
      `The plugin's copy in ${folder} cannot find the Thrift package.`,
      `Run "npm link" in ${packageRoot()}.`,
    );
  if (editsOf(files, 'remove'))
    return warning(
      'Both the plugin and "thrift init" wire Thrift, so its tools are paid for twice.',
      'Run "thrift init".',
    );
  return ok(`Wired by the ${id} plugin.`);
}

function checkClient(client: SetupClient, place: Place): Finding[] {
  const run = `Run "thrift init --client ${client}".`;
  const filesOf = (undo: boolean): FilePlan[] =>
    planInit({ ...place, clients: [client], undo }).clients.flatMap(({ files }) => files);
  const files = filesOf(false);
  const plugin = client === 'claude-code' ? findEnabledPlugin(place) : undefined;
  if (plugin) return [checkPlugin(plugin, files, place)];

  const findings = files.flatMap(({ path: file, foreign }) =>
    foreign.map((what) =>
      warning(
        `${file} has ${what}, which may run another Thrift.`,
        `Remove it, then run "thrift init --client ${client}".`,
      ),
    ),
  );
  if (!editsOf(filesOf(true), 'remove')) return [...findings, warning('Not set up.', run)];
  const faults = { add: 'Missing', update: 'Pointing at another copy of Thrift', remove: 'Repeated or outdated' };
  for (const [action, fault] of Object.entries(faults)) {
    if (editsOf(files, action)) findings.push(problem(`${fault}: ${editsOf(files, action)}.`, run));
  }
  const wired = `Wired in ${files.map((file) => file.path).join(' and ')}.`;
  return findings.length > 0 ? findings : [ok([wired, targetOf(client, place.env).afterwards ?? ''].join(' ').trim())];
}

function checkSwitches(place: Place): Finding[] {
  const layers = settingsLayers(siteOf(place), /disableAllHooks|THRIFT_DISABLED_HOOKS/);
  const fromSettings = layers.flatMap((layer) => stringsOf(valueAt(layer, 'env', 'THRIFT_DISABLED_HOOKS'))).at(-1);
  const off = switchedOffHooks({ THRIFT_DISABLED_HOOKS: fromSettings ?? place.env.THRIFT_DISABLED_HOOKS });
  const findings =
    off.length > 0
      ? [warning(`Switched off: ${off.join(', ')}.`, 'Unset THRIFT_DISABLED_HOOKS to switch them on.')]
      : [];
  if (layers.map((layer) => layer.disableAllHooks).findLast((value) => value !== undefined) === true) {
    findings.push(problem('Claude Code runs no hooks here.', 'Remove disableAllHooks from its settings.'));
  }
  return findings;
}

export function checkWiring(place: Place): Check[] {
  const clients = installedClients(place);
  return [
    ...runCheck('Install', () => checkInstall(place)),
    ...runCheck('Clients', () => (clients.length > 0 ? [] : warning('No client is set up.', 'Run "thrift init".'))),
    ...clients.flatMap((client) => runCheck(targetOf(client, place.env).name, () => checkClient(client, place))),
    ...runCheck('Hooks', () => checkSwitches(place)),
  ];
}
