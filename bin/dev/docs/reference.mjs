// docs/commands.md, from the commands' own help.
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../ready.mjs';

const { commands } = JSON.parse(fs.readFileSync(path.join(root, 'oclif.manifest.json'), 'utf8'));
const shown = Object.values(commands)
  .filter(({ hidden }) => !hidden)
  .sort((a, b) => (a.id < b.id ? -1 : 1));

const nameOf = ({ id }) => `thrift ${id.replaceAll(':', ' ')}`;
const prose = (text = '') => text.replaceAll('<%= config.bin %>', 'thrift').replace(/<(?=[A-Za-z!/])/g, '&lt;');
const list = (rows) => rows.map(([name, meaning]) => `- ${name}: ${meaning.replaceAll('\n', ' ')}`).join('\n');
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

/** The command under which each flag's row was first written. */
const firstWith = new Map();

/** Names the flags that an earlier command has described in the same words. */
function repeatsOf(command, flags) {
  const byCommand = new Map();
  for (const flag of flags) {
    const row = flagRow(flag).join();
    const first = firstWith.get(row) ?? command;
    firstWith.set(row, first);
    byCommand.set(first, [...(byCommand.get(first) ?? []), flag]);
  }
  const own = byCommand.get(command) ?? [];
  byCommand.delete(command);
  const repeats = [...byCommand].map(([first, same]) => {
    const link = `[${nameOf(first).slice('thrift '.length)}](#${nameOf(first).replaceAll(' ', '-')})`;
    return `${same.map(({ name }) => `\`--${name}\``).join(', ')} as in ${link}`;
  });
  return { own, repeats };
}

function section(command) {
  const flags = Object.values(command.flags).filter(({ hidden }) => !hidden);
  const argRows = Object.values(command.args).map(({ name, required, description }) => {
    return [required ? `\`${name.toUpperCase()}\`` : `\`[${name.toUpperCase()}]\``, prose(description)];
  });
  const shared = flags.filter(isShared).map(({ name }) => `\`--${name}\``);
  const { own, repeats } = repeatsOf(
    command,
    flags.filter((flag) => !isShared(flag)),
  );
  const also = [shared.join(', '), ...repeats].filter(Boolean);
  return [
    `## ${nameOf(command)}`,
    prose([command.summary, command.description].filter(Boolean).join(' ')),
    list([...argRows, ...own.map(flagRow)]),
    also.length > 0 && `Also ${also.join('; ')}.`,
  ];
}

export const commandReference = `${[
  '# Commands',
  'Generated from the commands by `npm run docs`; `--help` adds examples. Both `--flag value` and `--flag=value` work, and `~` expands in paths. Results go to stdout and all else to stderr. With `--json`, an error is also printed as `{"error": {"code", "message"}}`. `thrift autocomplete` sets up shell completion.',
  'Many commands share these flags:',
  list(Object.values(commands.recall.flags).filter(isShared).map(flagRow)),
  ...shown.flatMap(section),
]
  .filter(Boolean)
  .join('\n\n')}\n`;
