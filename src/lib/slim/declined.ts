import { formatCount } from '../text/display.js';
import { MIN_FILE_TOKENS } from './figures.js';
import type { PlanSummary } from './planner.js';
import type { GeneratedNotice } from './structure/generated.js';

export function whyGenerated(file: string, { line, source }: GeneratedNotice): string {
  const instead = source ? `Slim its source, ${source}, instead.` : 'Slim the source that it is made from instead.';
  return `${file} is generated, as its line ${line} says, so its generator would write over a slim. ${instead}`;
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
    return `${file} has ${formatCount(fileTokens)} tokens, too small to gain: under about ${formatCount(MIN_FILE_TOKENS)}, the index and Thrift itself cost what slimming saves. Leave it as it is.`;
  const saving = savedAfterReadingTokens > 0 ? `only about ${formatCount(savedAfterReadingTokens)} tokens` : 'nothing';
  return `Slimming ${file} by the rules would save ${saving} once an agent has read what a task needs, which is not worth a diff. Give it more headings, or let your agent plan it with --with or --brief.`;
}
