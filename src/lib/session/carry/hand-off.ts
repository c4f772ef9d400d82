// A handoff that the user asked for: to read, or to leave for the next new context.
import { ThriftError } from '../../base/errors.js';
import { DAY_MS } from '../../base/time.js';
import type { Site } from '../../clients/client.js';
import { type Dialogue, endOf, entriesOf, openTasksOf, runningJobsOf } from '../../conversations/dialogue/dialogue.js';
import { isSameSession, projectSources, type Source } from '../../conversations/dialogue/find.js';
import { handoffOf } from '../../conversations/dialogue/handoff.js';
import { type Chosen, latestDialogue, noConversation } from '../../conversations/dialogue/latest.js';
import { wrap } from '../../conversations/dialogue/quote.js';
import { readDialogue } from '../../conversations/dialogue/read.js';
import { branchOf, editedFilesOf } from '../../conversations/dialogue/work.js';
import { plural } from '../../text/display.js';
import { maskSecrets } from '../../text/secrets.js';
import { countTokens } from '../../text/tokens.js';

/** Another conversation written to within this long of the one taken might have been meant. */
const RIVAL_MS = DAY_MS;

export interface HandoffRequest {
  budgetTokens: number;
  client?: string;
  /** A session's id, or its start. Without it, the latest. */
  sessionId?: string;
  /** The session that asks. */
  except?: string;
}

export interface Handoff {
  text: string;
  tokens: number;
  budgetTokens: number;
  client: string;
  sessionId: string;
  lastActive: string;
  messageCount: number;
  /** How many more conversations this project had at about that time. */
  otherRecentCount: number;
  branch?: string;
  editedFiles: string[];
  openTasks: string[];
  runningJobs: string[];
}

function rivalsOf(site: Site, { source }: Chosen, except: string | undefined): number {
  const ids = [...projectSources(site, { since: source.at - RIVAL_MS })].map(({ sessionId }) => sessionId);
  const isRival = (id: string): boolean => id !== source.sessionId && !(except && isSameSession(id, except));
  return new Set(ids.filter(isRival)).size;
}

/** Empty if the budget has no room. */
export function handoffText(site: Site, chosen: Chosen, request: HandoffRequest): { text: string; rivals: number } {
  const rivals = request.sessionId ? 0 : rivalsOf(site, chosen, request.except);
  const remark = `This project has ${plural(rivals, 'other recent conversation')}, so tell the user in one line which one you go on from.`;
  const handoff = handoffOf(chosen.dialogue, request.budgetTokens, rivals > 0 ? remark : undefined);
  return { text: handoff ? wrap(handoff) : '', rivals };
}

function workOf(dialogue: Dialogue): Pick<Handoff, 'branch' | 'editedFiles' | 'openTasks' | 'runningJobs'> {
  return {
    branch: branchOf(dialogue),
    editedFiles: editedFilesOf(dialogue),
    openTasks: openTasksOf(dialogue).map(({ text = '' }) => maskSecrets(text)),
    runningJobs: runningJobsOf(dialogue).map(maskSecrets),
  };
}

function refuseAmbiguous(site: Site, { client, sessionId }: HandoffRequest): void {
  const ids = new Set(sessionId ? [...projectSources(site, { client, sessionId })].map((it) => it.sessionId) : []);
  if (ids.size < 2) return;
  const message = `${ids.size} conversations have an id that starts with "${sessionId}". Give more of it.`;
  throw new ThriftError('ambiguous_session', message);
}

export function handOff(site: Site, request: HandoffRequest): { handoff: Handoff; source: Source } {
  refuseAmbiguous(site, request);
  const chosen = latestDialogue(site, request, { hasWork: true });
  if (!chosen) throw noConversation(site, request.sessionId);
  const { source, dialogue } = chosen;
  const { budgetTokens } = request;
  const { text, rivals } = handoffText(site, chosen, request);
  if (text === '')
    throw new ThriftError('budget_too_small', `No handoff fits in ${plural(budgetTokens, 'token')}. Try 500 or more.`);
  const handoff = {
    text,
    tokens: countTokens(text),
    budgetTokens,
    client: source.client.id,
    sessionId: source.sessionId,
    lastActive: new Date(endOf(dialogue) ?? source.at).toISOString(),
    messageCount: entriesOf(dialogue, 'typed').length,
    otherRecentCount: rivals,
    ...workOf(dialogue),
  };
  return { handoff, source };
}

/** The size of a transcript's handoff, or 0 if it has none. */
export function handoffTokens(site: Site, source: Source, budgetTokens: number): number {
  const handoff = handoffOf(readDialogue(source, { site, hasWork: true }), budgetTokens);
  return handoff ? countTokens(wrap(handoff)) : 0;
}
