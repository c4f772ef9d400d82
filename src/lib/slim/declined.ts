import { formatCount } from '../text/display.js';
import { MIN_FILE_TOKENS } from './figures.js';
import type { PlanSummary } from './planner.js';
import type { GeneratedNotice } from './structure/generated.js';

export function whyGenerated(file: string, { line, by, source }: GeneratedNotice): string {
  const instead = source ? `Slim its source, ${source}, instead.` : 'Slim the source that it is made from instead.';
  const how = by ? ` by ${by}` : `, as its line ${line} says`;
  return `${file} is generated${how}, so a slim would be overwritten. ${instead}`;
}

export function whyDeclined({
  file,
  fileTokens,
  declined,
  generated,
  savedAfterReadingTokens,
}: PlanSummary & { file: string }): string {
  if (declined === 'generated' && generated) return whyGenerated(file, generated);
  if (declined === 'too_small')
    return `${file} has ${formatCount(fileTokens)} tokens, which is too small to gain. Below about ${formatCount(MIN_FILE_TOKENS)} tokens, the index and Thrift itself cost as much as slimming saves. Leave it as it is.`;
  const saving = savedAfterReadingTokens > 0 ? `only about ${formatCount(savedAfterReadingTokens)} tokens` : 'nothing';
  return `The built-in rules can safely move too little of ${file}: it would save ${saving} a request, once an agent has read what it needs. Your own agent may find more: add --with claude, --with codex or --with gemini.`;
}
