import { Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { confirm } from '../cli/confirm.js';
import { tableRow } from '../cli/table.js';
import { clientsWith } from '../lib/clients/registry.js';
import { applyInit, type ClientPlan, type InitPlan, planInit } from '../lib/setup/init.js';
import { namesOf } from '../lib/setup/installed.js';

function clientLines({ name, files, notes }: ClientPlan): string[] {
  const lines = files.flatMap(({ path, edits, foreign }) => {
    const entries = [
      ...edits.map(({ action, what }) => [action, what]),
      ...foreign.map((what) => [
        'keep',
        `${what}, which init did not write; to replace it, remove it and run init again`,
      ]),
    ].map((cells) => tableRow(cells, [{ width: 'remove'.length }, {}], ' '));
    return entries.length > 0 ? [path, ...entries.map((entry) => `  ${entry}`)] : [];
  });
  const body = [...lines, ...notes];
  return body.length > 0 ? [name, ...body.map((line) => `  ${line}`)] : [`${name}: nothing to change`];
}

export default class Init extends ThriftCommand {
  static override summary = "Wire Thrift's hooks and MCP server into your coding clients.";
  static override description =
    'Sets up the clients found on this machine, or Claude Code if there is none, in your user settings. It lists each change and, in a terminal, asks first. Other settings and comments stay as they are, and it is safe to run again.';
  static override examples = [
    '<%= config.bin %> init',
    '<%= config.bin %> init --client codex --dry-run',
    '<%= config.bin %> init --undo',
  ];
  static override flags = {
    client: Flags.option({ options: clientsWith('setup').flatMap(namesOf), multiple: true, delimiter: ',' })({
      summary: 'Only this client, found or not. Repeatable.',
    }),
    undo: Flags.boolean({ summary: 'Remove what init added. Memories stay.' }),
    'process-hooks': Flags.boolean({
      summary:
        'In Claude Code, run every hook as a process, not in the MCP server. For settings that Copilot CLI reads too.',
    }),
    'dry-run': Flags.boolean({ summary: 'Only show the changes.' }),
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask.' }),
  };

  async run(): Promise<InitPlan & { applied: boolean }> {
    const { flags } = await this.parse(Init);
    const request = {
      cwd: process.cwd(),
      env: process.env,
      clients: flags.client,
      undo: flags.undo,
      processHooks: flags['process-hooks'],
    };
    const plan = planInit(request);
    this.print(plan.clients.flatMap(clientLines).join('\n'));
    const edits = plan.clients.flatMap(({ files }) => files.flatMap((file) => file.edits));
    if (edits.length === 0) return { ...plan, applied: false };
    if (edits.some(({ action }) => action !== 'remove')) this.print(`\nEach runs ${plan.bin} with node.`);

    const asks = process.stdin.isTTY && !flags.yes && !this.jsonEnabled();
    if (flags['dry-run'] || (asks && !(await confirm('Make these changes?', 'yes')))) {
      this.print('Nothing was changed.');
      return { ...plan, applied: false };
    }
    const applied = applyInit(request);
    this.print(`Done. Restart any running client${flags.undo ? '' : '; "thrift init --undo" reverses this'}.`);
    return { ...applied, applied: true };
  }
}
