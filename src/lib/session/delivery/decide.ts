// Which topics a prompt, a file or a command brings, and why. Hooks act on this, and whatever explains or checks
// delivery asks the same function. It reads no project, no home and no clock.
import { sum } from '../../base/values.js';
import { commandsIn } from '../../text/shell-line.js';
import { countTokens } from '../../text/tokens.js';
import { taskIn } from '../task.js';
import { type CommandMatch, matchCommands } from './by-command.js';
import { matchPaths, type PathMatch } from './by-path.js';
import { type PromptMatch, rankTopics } from './by-prompt.js';
import { digestOf } from './digest.js';
import type { Holding, Topic } from './topic.js';
import { pointerText, wholeText } from './wording.js';

export type Occasion =
  /** A follow-up is any prompt after the conversation's first task. */
  | { kind: 'prompt'; prompt: string; isFollowUp?: boolean }
  /** Read, edited or written. From the project's root, with forward slashes. */
  | { kind: 'files'; files: readonly string[] }
  /** A shell line that is about to run. */
  | { kind: 'command'; command: string }
  /** A step that usually leads to an activity, such as `git status` to a commit. `about` finds its topic's title. */
  | { kind: 'activity'; about: RegExp };

export type Reason =
  | 'matched'
  | 'no-match'
  /** The prompt is small talk, or seems to be about none of the topics. */
  | 'not-a-task'
  | 'unrelated'
  /** Other topics match the prompt better, or none matches it well. */
  | 'less-certain'
  | 'already-held'
  | 'already-named'
  | 'left-to-client'
  /** For what is left of this push's budget. */
  | 'too-large'
  /** The context would cost more than with the unslimmed file. */
  | 'no-room';

export interface Decision {
  topic: Topic;
  /** A pointer names the file in one line. */
  arrives: 'whole' | 'pointer' | 'no';
  /** It arrives as the reason for which the command is denied. */
  denies: boolean;
  /** Why it arrives whole, or why it does not. */
  reason: Reason;
  match?: PromptMatch | PathMatch | CommandMatch;
  /** What arrives, and its tokens. */
  text: string;
  tokens: number;
}

export interface Limits {
  /** For all that arrives at once. */
  budgetTokens?: number;
  /** Whether the client takes this much text whole. */
  fits?(text: string): boolean;
}

export const TOPIC_BUDGET_TOKENS = 1500;
/** The header and the client's label around one push. */
const FRAME_TOKENS = 12;
/** A slim that spared less is too small to bound, and the triggers in it must still work. */
const LEAST_ROOM_FOR_TRIGGERS = 1000;

/** The evidence that a prompt needs to bring a topic whole, and to have one named. */
const BARS = { first: { whole: 0.25, named: 0.18 }, followUp: { whole: 0.62, named: 0.55 } };
/** The share of the best evidence that a first prompt's second topic needs to arrive whole, and any other to be named. */
const SHARE = { whole: 0.35, named: 0.5 };
const MAX_MATCHES = 3;

/** The most that a topic deserves, before what the context holds and can take is considered. */
type Claim = Pick<Decision, 'topic' | 'arrives' | 'reason' | 'match'>;

const unmatched = (topic: Topic, reason: Reason = 'no-match'): Claim => ({ topic, arrives: 'no', reason });

function promptClaims(
  topics: readonly Topic[],
  { prompt, isFollowUp = false }: Extract<Occasion, { kind: 'prompt' }>,
  { sparedTokens, spentTokens }: Holding,
): Claim[] {
  const task = taskIn(prompt);
  if (!task || topics.length === 0) return topics.map((topic) => unmatched(topic, 'not-a-task'));
  const matches = rankTopics(topics, task, isFollowUp);
  const bars = isFollowUp ? BARS.followUp : BARS.first;
  const best = [...matches.values()][0]?.evidence ?? 0;
  // The more of the remaining room a second topic would take, the surer it must be.
  const roomShareOf = (topic: Topic): number => digestOf(topic).tokens / Math.max(1, sparedTokens - spentTokens);
  const claims = [...matches].map(([topic, match], rank): Claim => {
    if (best < bars.named) return { topic, match, arrives: 'no', reason: 'unrelated' };
    const share = match.evidence / best;
    const isLeading = rank === 0 || (rank === 1 && !isFollowUp && share >= SHARE.whole + roomShareOf(topic));
    if (isLeading && match.evidence >= bars.whole) return { topic, match, arrives: 'whole', reason: 'matched' };
    const isNamed = rank < MAX_MATCHES && match.evidence >= bars.named && share >= SHARE.named;
    return { topic, match, arrives: isNamed ? 'pointer' : 'no', reason: 'less-certain' };
  });
  return [...claims, ...topics.filter((topic) => !matches.has(topic)).map((topic) => unmatched(topic))];
}

function activityClaims(topics: readonly Topic[], about: RegExp): Claim[] {
  const wordIn = ({ path, when, text }: Topic): string | undefined =>
    about.exec([path.replace(/^.*\//, ''), when, /^#+ .*(\s+#+ .*)*/m.exec(text)?.[0]].join('\n'))?.[0];
  const first = topics.find(wordIn);
  return topics.map((topic) => {
    const words = [wordIn(topic) ?? []].flat();
    const match = { words, implied: [], evidence: 1 };
    if (topic === first) return { topic, match, arrives: 'whole', reason: 'matched' };
    return words.length > 0 ? { topic, match, arrives: 'pointer', reason: 'less-certain' } : unmatched(topic);
  });
}

function claimsFor(topics: readonly Topic[], occasion: Occasion, holding: Holding): Claim[] {
  if (occasion.kind === 'prompt') return promptClaims(topics, occasion, holding);
  if (occasion.kind === 'activity') return activityClaims(topics, occasion.about);
  const commands =
    occasion.kind === 'command' && topics.some(({ before }) => before) ? commandsIn(occasion.command) : [];
  return topics.map((topic) => {
    const match = occasion.kind === 'files' ? matchPaths(topic, occasion.files) : matchCommands(topic, commands);
    return match ? { topic, match, arrives: 'whole', reason: 'matched' } : unmatched(topic);
  });
}

/** Kept back for a topic that has not arrived, so that it can still be named, however late it comes up. */
function reserveFor(topic: Topic, { whole, named }: Holding): number {
  const isSettled = topic.isUnbounded || whole.has(topic.path) || named.has(topic.path);
  return isSettled ? 0 : FRAME_TOKENS + countTokens(pointerText(topic));
}

function hasRoom(topic: Topic, topics: readonly Topic[], holding: Holding, { kind }: Occasion): boolean {
  const spentTokens = holding.spentTokens + FRAME_TOKENS + countTokens(wholeText(topic));
  const isTrigger = kind === 'files' || kind === 'command';
  if (topic.isUnbounded || (isTrigger && spentTokens <= LEAST_ROOM_FOR_TRIGGERS)) return true;
  const reservedTokens = sum(topics, (other) => (other === topic ? 0 : reserveFor(other, holding)));
  return spentTokens + reservedTokens <= holding.sparedTokens;
}

/** The context once these decisions are carried out. */
export function holdingAfter(holding: Holding, decisions: readonly Decision[]): Holding {
  const arrived = decisions.filter(({ arrives }) => arrives !== 'no');
  const whole = new Set(holding.whole);
  const named = new Set(holding.named);
  const denied = new Set(holding.denied);
  for (const { topic, arrives, denies } of arrived) {
    (arrives === 'whole' ? whole : named).add(topic.path);
    if (denies) denied.add(topic.path);
  }
  const spentTokens = sum(arrived, ({ topic, tokens }) => (topic.isUnbounded ? 0 : tokens));
  return {
    ...holding,
    whole,
    named,
    denied,
    spentTokens: holding.spentTokens + spentTokens + (spentTokens && FRAME_TOKENS),
  };
}

/** One decision for each topic. For a prompt the best match is first. A topic arrives whole or not at all. */
export function decide(topics: readonly Topic[], before: Holding, occasion: Occasion, limits: Limits = {}): Decision[] {
  const { budgetTokens = TOPIC_BUDGET_TOKENS, fits = (text) => text.length <= 8000 } = limits;
  const isCommand = occasion.kind === 'command';
  const arrived: Decision[] = [];
  let [holding, pushed] = [before, ''];
  const isWithinBudget = (text: string): boolean => countTokens(pushed + text) <= budgetTokens && fits(pushed + text);

  function settle({ topic, arrives, reason }: Claim): Pick<Claim, 'arrives' | 'reason'> {
    if (arrives === 'no') return { arrives, reason };
    if (holding.whole.has(topic.path)) return { arrives: 'no', reason: 'already-held' };
    const isNamed = (isCommand ? holding.denied : holding.named).has(topic.path);
    if (isCommand && isNamed) return { arrives: 'no', reason: 'already-named' };
    let lack = arrives === 'whole' ? undefined : reason;
    // A command cannot wait for a file to be opened.
    if (!lack && !isCommand && holding.leftToClient?.has(topic.path)) lack = 'left-to-client';
    if (!lack && !isWithinBudget(wholeText(topic))) lack = 'too-large';
    if (!lack && !hasRoom(topic, topics, holding, occasion)) lack = 'no-room';
    if (!lack) return { arrives, reason };
    if (isNamed) return { arrives: 'no', reason: 'already-named' };
    return isWithinBudget(pointerText(topic, lack))
      ? { arrives: 'pointer', reason: lack }
      : { arrives: 'no', reason: 'too-large' };
  }

  return claimsFor(topics, occasion, before).map((claim) => {
    const { arrives, reason } = settle(claim);
    if (arrives === 'no') return { ...claim, arrives, reason, denies: false, text: '', tokens: 0 };
    const text = arrives === 'whole' ? wholeText(claim.topic) : pointerText(claim.topic, reason);
    const decision = { ...claim, arrives, reason, denies: isCommand, text, tokens: countTokens(text) };
    arrived.push(decision);
    [holding, pushed] = [holdingAfter(before, arrived), `${pushed}${text}\n`];
    return decision;
  });
}
