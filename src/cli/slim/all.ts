// `thrift slim --all`: every large instruction file of the repository, in one table and one change.
import { largeFiles } from '../../lib/audit/slimmable.js';
import { surveyPlace } from '../../lib/audit/survey.js';
import { errorMessage, ThriftError } from '../../lib/base/errors.js';
import type { Place } from '../../lib/clients/client.js';
import { MIN_FILE_TOKENS, whyNotWorthIt } from '../../lib/slim/figures.js';
import { type JobOptions, SlimFile } from '../../lib/slim/slim.js';
import { projectAround } from '../../lib/slim/target.js';
import { undoSlim } from '../../lib/slim/undo.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { tableLines } from '../table.js';
import { keepExamples } from './examples.js';
import { obtainPlan, type PlanFlags } from './plan-source.js';
import { agentAdvice, listsOf, type Outcome, paragraphsOf } from './report.js';

interface Planned {
  file: SlimFile;
  options: JobOptions;
  outcome: Outcome;
}

/** If one cannot be written, those before it are put together again. */
function applyTogether(planned: readonly Planned[], place: Place): void {
  const applied: SlimFile[] = [];
  try {
    for (const { file, options, outcome } of planned) {
      // The job is made only now, since a file in the same folder may just have taken a topic's name.
      Object.assign(outcome, file.job(options).apply());
      applied.push(file);
    }
  } catch (error) {
    for (const file of applied) undoSlim(file.realPath, place);
    if (!(error instanceof ThriftError)) throw error;
    throw new ThriftError(error.code, `${errorMessage(error)}\nNo file was slimmed.`, { cause: error });
  }
}

/** @returns the outcome for each file, the largest saving first. */
export async function slimAll(
  flags: PlanFlags,
  native: JobOptions['native'],
  place: Place,
  notify: (text: string) => void,
): Promise<Outcome[]> {
  const { site, loadings } = surveyPlace({ ...place, cwd: projectAround(place.cwd, place).root });
  const files: SlimFile[] = [];
  for (const { source } of largeFiles(site, loadings))
    files.push(new SlimFile(source.realPath, place, files[0]?.others));
  if (flags.with && files.length > 1) notify(`There are ${files.length} files to plan, with one model call for each.`);

  const planned: Planned[] = [];
  for (const file of files) {
    const { plan, cost } = file.refusalToPlan ? {} : await obtainPlan(file, flags, place.env, notify);
    const options = { plan, native: file.isPrivate ? [] : native };
    const outcome: Outcome = { ...file.job(options).plan(), cost };
    // Nobody chose this file, so even an agent's plan must be worth the change.
    outcome.declined ??= whyNotWorthIt(outcome);
    if (outcome.declined) outcome.status = 'declined';
    else for (const note of outcome.notes) notify(note);
    planned.push({ file, options, outcome });
  }
  const wanted = flags.apply ? planned.filter(({ outcome }) => !outcome.declined) : [];
  applyTogether(wanted, place);
  for (const { file, outcome } of wanted) outcome.cases = await keepExamples(file, outcome, place);
  return planned.map(({ outcome }) => outcome).sort((one, other) => savingOf(other) - savingOf(one));
}

const savingOf = ({ declined, savedAfterReadingTokens }: Outcome): number => (declined ? 0 : savedAfterReadingTokens);
const LEFT_ALONE = { too_small: 'left: too small', no_gain: 'left: saves too little', generated: 'left: generated' };

function rowOf(outcome: Outcome): string[] {
  const { file, fileTokens, coreTokens, indexTokens, topics, declined, plannedBy } = outcome;
  if (declined) return [file, formatCount(fileTokens), '', '', '', LEFT_ALONE[declined]];
  const figures = [fileTokens, coreTokens + indexTokens, topics.length, savingOf(outcome)].map(formatCount);
  return [file, ...figures, plannedBy === 'plan' ? 'by your agent' : 'by the rules'];
}

/** @param same the command that gave these plans, without `--apply`. */
export function renderAll(outcomes: readonly Outcome[], same: string): string {
  if (outcomes.length === 0)
    return `There is nothing to slim: no instruction file that is still in one piece has ${plural(MIN_FILE_TOKENS, 'token')} or more.`;
  const slimmed = outcomes.filter(({ declined }) => !declined);
  const files = plural(slimmed.length, 'file');
  const figure = { align: 'right' } as const;
  const header = ['File', 'Tokens', 'After', 'Topics', 'Saving', 'Plan'];
  const mayGainByAgent = outcomes.some(({ plannedBy, declined }) => plannedBy === 'rules' && declined !== 'generated');
  const planNext = [
    slimmed.length > 0 ? `Nothing was changed. To slim ${files}: ${same} --apply` : 'Nothing was changed.',
    'To see or change the plan for one file: thrift slim FILE',
    ...(mayGainByAgent ? [agentAdvice('thrift slim --all')] : []),
  ];
  const appliedNext = [
    `Slimmed ${files}. Commit the changes together with the new .thrift/ folders.`,
    'To put every slimmed file together again: thrift slim --all --undo',
  ];
  return paragraphsOf([
    tableLines([header, ...outcomes.map(rowOf)], [{}, figure, figure, figure, figure]),
    ["The saving is in tokens for each request that carries the file, after a typical task's reading."],
    ...slimmed.flatMap((outcome) => listsOf(outcome)),
    slimmed.some(({ status }) => status === 'applied') ? appliedNext : planNext,
  ]);
}
