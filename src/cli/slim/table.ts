import type { SectionPlan } from '../../lib/slim/sections.js';
import { formatCount, preview } from '../../lib/text/display.js';
import { tableLines } from '../table.js';

const REASON_COLUMNS = 28;
/** All but the section's name and the reason. */
const FIXED_COLUMNS = 26;
const NAME_COLUMNS = { least: 16, most: 48 };

/** A header, then one line for each section. */
export function sectionLines(sections: readonly SectionPlan[], columns: number): string[] {
  const nameColumns = Math.max(
    NAME_COLUMNS.least,
    Math.min(NAME_COLUMNS.most, columns - FIXED_COLUMNS - REASON_COLUMNS),
  );
  const topLevel = sections.reduce((top, { level }) => (level > 1 ? Math.min(top, level) : top), 6);
  const rows = sections.map(({ level, title, tokens, keptTokens, action, reason }) => {
    const name = ' '.repeat(Math.max(0, level - topLevel)) + (preview(title, NAME_COLUMNS.most) || '(top of the file)');
    return [name, formatCount(tokens), formatCount(keptTokens), action, reason];
  });
  const figure = { align: 'right' } as const;
  return tableLines([['Section', 'Tokens', 'Kept', 'Plan', 'Why'], ...rows], [{ width: nameColumns }, figure, figure]);
}
