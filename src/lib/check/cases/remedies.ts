// Why a topic did not arrive, and what would bring it. A remedy is tried before it is proposed.
import path from 'node:path';
import { listed } from '../../audit/names.js';
import type { Decision, Reason } from '../../session/delivery/decide.js';
import type { Topic } from '../../session/delivery/topic.js';
import { plural } from '../../text/display.js';
import { splitLine } from '../../text/shell-line.js';
import { termsOf } from '../../text/terms.js';
import { countTokens } from '../../text/tokens.js';
import { wordsOf } from '../../text/words.js';
import { renderWords, type TopicWords } from '../../topics/topic-file.js';
import { decideIn, type Scene, type Step } from '../scenes.js';

const MAX_CUES = 6;
const INTO_THE_CORE =
  'put <!-- thrift:always --> below its heading and run thrift slim --apply, which moves it back into the instruction file';

function noMatch({ paths, before }: Topic, { kind }: Step): string {
  if (kind === 'files')
    return paths ? `its paths (${paths.join(' ')}) do not match the file` : 'it has no thrift:paths comment';
  if (kind === 'command')
    return before
      ? `its thrift:before comment (${before.join(', ')}) does not match the command`
      : 'it has no thrift:before comment';
  return 'it shares no word with the prompt';
}

export function whyNot(decision: Decision, decisions: readonly Decision[], occasion: Step): string {
  const { topic, reason, arrives } = decision;
  const rivals = decisions.filter((one) => one.arrives === 'whole').map((one) => path.posix.basename(one.topic.path));
  const size = plural(countTokens(topic.text), 'token');
  const reasons: Partial<Record<Reason, string>> = {
    'not-a-task': 'the prompt is taken for small talk',
    unrelated: 'the prompt has too little in common with it',
    'less-certain':
      rivals.length > 0 ? `the prompt matches ${listed(rivals)} better` : 'the prompt matches it only weakly',
    'left-to-client': 'the client has a copy among its own rules, and loads that only for a matching file',
    'too-large': `its ${size} are too many to send at once${rivals.length > 0 ? ` after ${listed(rivals)}` : ''}`,
    'no-room': `its ${size} are more than slim saves in the files loaded at start, and hooks never send more than that`,
  };
  return `${arrives === 'pointer' ? 'is named to the agent but not sent' : 'does not arrive'}: ${reasons[reason] ?? noMatch(topic, occasion)}`;
}

/** What could be added to the topic, the narrowest first. */
function additions({ topic, match }: Decision, occasion: Step): TopicWords[] {
  if (occasion.kind === 'files') {
    const file = path.posix.relative(topic.folder, occasion.files[0] ?? '');
    return [{ paths: [file.includes('/') ? `${path.posix.dirname(file)}/**` : file] }];
  }
  if (occasion.kind === 'command') {
    const commands = splitLine(occasion.command);
    const words = commands.find(([program]) => program !== 'cd') ?? [];
    const length = words[1] === 'run' ? 3 : 2;
    const options = words.slice(length).filter((word) => word.startsWith('-'));
    return [{ before: [[...words.slice(0, length), ...options.slice(0, 1)].join(' ')] }];
  }
  const known = match && 'words' in match ? match.words : [];
  const words = [...new Set(wordsOf(occasion.prompt))].filter((word) => termsOf(word, undefined).length > 0);
  return [words.filter((word) => !known.includes(word)), words].flatMap((cues) =>
    cues.length > 0 ? { cues: cues.slice(0, MAX_CUES).join(', ') } : [],
  );
}

export function remedyFor(scene: Scene, decision: Decision, occasion: Step): string {
  const { topic, reason } = decision;
  const brings = ({ cues, paths = [], before = [] }: TopicWords): boolean => {
    const changed: Topic = {
      ...topic,
      cues: [topic.cues, cues].filter(Boolean).join(', '),
      paths: [...(topic.paths ?? []), ...paths],
      before: [...(topic.before ?? []), ...before],
    };
    const topics = scene.topics.map((one) => (one === topic ? changed : one));
    return decideIn({ ...scene, topics }, occasion).some((one) => one.topic === changed && one.arrives === 'whole');
  };
  const addition = additions(decision, occasion).find(brings);
  if (addition) return `Add ${renderWords(addition).join(' ')} to ${topic.path}.`;
  if (reason === 'not-a-task') return `Give the case a prompt that names a task, or ${INTO_THE_CORE}.`;
  if (reason === 'left-to-client') return `Make this an "edit" case of a file in its paths, or ${INTO_THE_CORE}.`;
  if (reason === 'no-room') return `Slim more of the file, so that it saves enough, or ${INTO_THE_CORE}.`;
  return `Move the text to a smaller topic of its own, or ${INTO_THE_CORE}.`;
}

/** For text that should have stayed away. */
export function whatBrought({ match }: Decision): { cause: string; fix: string } {
  if (match && 'glob' in match) return { cause: `its path ${match.glob}`, fix: 'Narrow its thrift:paths comment' };
  if (match && 'before' in match)
    return { cause: `its command ${match.before}`, fix: 'Narrow its thrift:before comment' };
  const words = [...(match?.words ?? []), ...(match?.implied ?? [])].slice(0, MAX_CUES).map((word) => `"${word}"`);
  return { cause: listed(words), fix: "Take those words out of its cues, add them to the right topic's" };
}
