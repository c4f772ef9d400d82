import type { FirstCases } from '../../lib/check/cases/from-examples.js';
import type { Place } from '../../lib/clients/client.js';
import type { SlimFile, SlimReport } from '../../lib/slim/slim.js';
import { formatCount, plural } from '../../lib/text/display.js';

/** Undefined if the plan has no examples, or is for a private file, whose words must stay out of git. */
export async function keepExamples(file: SlimFile, report: SlimReport, place: Place): Promise<FirstCases | undefined> {
  if (report.isPrivate || !report.topics.some(({ examples }) => examples)) return undefined;
  const { casesFromExamples } = await import('../../lib/check/cases/from-examples.js');
  return casesFromExamples(file, report.topics, place.env);
}

export function renderFirstCases({ file, examples, passed, isWritten }: FirstCases): string {
  const tally = `${formatCount(passed)} of the plan's ${plural(examples, 'example prompt')} ${passed === 1 ? 'brings its' : 'bring their'} topic.`;
  if (isWritten) return `${tally} They are saved as tests in ${file}, which thrift check runs.`;
  return passed > 0 ? `${tally} ${file} exists, so it is left as it is.` : tally;
}
