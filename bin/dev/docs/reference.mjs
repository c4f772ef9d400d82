// docs/commands.md, from the commands' own help.
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../ready.mjs';

const { commands } = JSON.parse(fs.readFileSync(path.join(root, 'oclif.manifest.json'), 'utf8'));
const shown = Object.values(commands)
  .filter(({ hidden }) => !hidden)
  .sort((a, b) => (a.id < b.id ? -1 : 1));

const nameOf = ({ id }) => `thrift ${id.replaceAll(':', ' ')}`;
const cell = (text) => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
const prose = (text = '') => text.replaceAll('<%= config.bin %>', 'thrift').replace(/<(?=[A-Za-z!/])/g, '&lt;');
const table = (head, rows) =>
  rows.length === 0
    ? ''
    : [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
const isShared = ({ helpGroup, name }) => helpGroup === 'FILE' || name === 'json';

function flagRow(flag) {
  const value = flag.type === 'boolean' ? '' : ` ${flag.helpValue ?? flag.options?.join('|') ?? 'VALUE'}`;
  const fallback = [flag.env && `$${flag.env}`, flag.default]
    .filter((part) => part !== undefined && part !== false)
    .join(', else ');
  return [
    `\`--${flag.allowNo ? '[no-]' : ''}${flag.name}${value}\``,
    prose(flag.summary ?? flag.description) + (fallback && ` Default: ${fallback}.`),
  ];
}

function section(command) {
  const flags = Object.values(command.flags).filter(({ hidden }) => !hidden);
  const argRows = Object.values(command.args).map(({ name, required, description }) => {
    return [required ? `\`${name.toUpperCase()}\`` : `\`[${name.toUpperCase()}]\``, prose(description)];
  });
  const shared = flags.filter(isShared).map(({ name }) => `\`--${name}\``);
  const examples = (command.examples ?? []).map((example) =>
    (example.command ?? example)
      .replaceAll('<%= config.bin %>', 'thrift')
      .replaceAll('thrift <%= command.id %>', nameOf(command)),
  );
  return [
    `## ${nameOf(command)}`,
    prose([command.summary, command.description].filter(Boolean).join(' ')),
    table(['Argument or flag', 'Meaning'], [...argRows, ...flags.filter((flag) => !isShared(flag)).map(flagRow)]),
    shared.length > 0 && `Also ${shared.join(', ')}.`,
    `\`\`\`sh\n${examples.join('\n')}\n\`\`\``,
  ];
}

export const commandReference = `${[
  '# Commands',
  'Generated from the commands by `npm run docs`. Both `--flag value` and `--flag=value` work, and `~` expands in paths. Results go to stdout and all else to stderr. With `--json`, an error is also printed as `{"error": {"code", "message"}}`. `thrift autocomplete` sets up shell completion.',
  table(['Shared flag', 'Meaning'], Object.values(commands.recall.flags).filter(isShared).map(flagRow)),
  ...shown.flatMap(section),
]
  .filter(Boolean)
  .join('\n\n')}\n`;
