import stringWidth from 'string-width';
import type { SectionPlan } from '../../lib/slim/sections.js';
import { formatCount, preview } from '../../lib/text/display.js';

const REASON_COLUMNS = 28;
/** All but the section's name and the reason. */
const FIXED_COLUMNS = 26;
const NAME_COLUMNS = { least: 16, most: 48 };

/** Cuts or pads to a width on the screen, where a Chinese character takes two columns. */
function toWidth(text: string, columns: number): string {
  const characters = [...text];
  const isCut = stringWidth(text) > columns;
  while (isCut && stringWidth(characters.join('')) >= columns) characters.pop();
  const shown = characters.join('') + (isCut ? '…' : '');
  return shown + ' '.repeat(columns - stringWidth(shown));
}

/** A header, then one line for each section. */
export function tableLines(sections: readonly SectionPlan[], columns: number): string[] {
  const nameColumns = Math.max(
    NAME_COLUMNS.least,
    Math.min(NAME_COLUMNS.most, columns - FIXED_COLUMNS - REASON_COLUMNS),
  );
  const topLevel = sections.reduce((top, { level }) => (level > 1 ? Math.min(top, level) : top), 6);
  const row = (name: string, tokens: string, kept: string, action: string, reason: string): string =>
    `${toWidth(name, nameColumns)}  ${tokens.padStart(6)}  ${kept.padStart(6)}  ${action.padEnd(6)}  ${reason}`;
  return [
    row('Section', 'Tokens', 'Kept', 'Plan', 'Why'),
    ...sections.map(({ level, title, tokens, keptTokens, action, reason }) => {
      const name =
        ' '.repeat(Math.max(0, level - topLevel)) + (preview(title, NAME_COLUMNS.most) || '(top of the file)');
      return row(name, formatCount(tokens), formatCount(keptTokens), action, reason);
    }),
  ];
}
