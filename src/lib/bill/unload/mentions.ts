import type { Target } from '../../clients/standing-format.js';

/** A rule such as "use the release skill" may wait months for its occasion. A bare word such as "test" names nothing. */
export function isNamedIn(text: string, { kind, name }: Target): boolean {
  const word = name.replace(/.*:/, '').replace(/[^\w\s]/g, '\\$&');
  const noun = kind === 'mcp' ? '(?:mcp|server|tools?)' : kind === 'agent' ? '(?:sub-?)?agent' : '(?:skill|command)';
  const whole = String.raw`(?<![\w-])${word}(?![\w-])`;
  const forms = [
    String.raw`(?<![\w-])${word}[\x60*"']* ${noun}`,
    String.raw`${noun}:? [\x60*"']*${word}(?![\w-])`,
    String.raw`(?<![\w./])[/$@]${word}(?![\w/-])`,
    String.raw`\x60${word}\x60|mcp__(?:plugin_[\w-]+_)?${word}(?:__|(?![\w-]))`,
    // As front matter lists them: `Skill(rollback)`, or under `mcpServers:` on one line or several.
    String.raw`\b(?:Skill|Agent|Task|SlashCommand)\([^()\n]{0,200}${whole}`,
    String.raw`^(?:skills|mcp_?Servers):(?:.*\r?\n[ \t-])*?.*${whole}`,
  ];
  return new RegExp(forms.join('|'), 'im').test(text);
}
