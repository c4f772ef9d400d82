// Recall from the earlier conversation, for the shell and for MCP.
import type { Allowance } from '../../accounting/controls.js';
import type { Site } from '../../clients/client.js';
import { type Detail, type Dialogue, lastTurnOf } from '../../conversations/dialogue/dialogue.js';
import { speakers } from '../../conversations/dialogue/find.js';
import { type Chosen, latestDialogue } from '../../conversations/dialogue/latest.js';
import { detailFor, type Found, searchDialogue } from '../../conversations/dialogue/search.js';
import { pressureOf, type Receipt, WITHHELD_RECEIPT } from '../../memory/recall/receipt.js';
import { DEFAULT_AGENT_ID } from '../../memory/recall/request.js';
import type { Workspace } from '../../memory/workspace.js';
import { countTokens } from '../../text/tokens.js';
import { handoffText } from './hand-off.js';

/** A client writes its call to the transcript just before the server gets it. */
const CALLING_MS = 60_000;

export interface EarlierRequest {
  site: Site;
  /** Without one, the result is the handoff. */
  task?: string;
  budgetTokens: number;
  agentId?: string;
  /** The conversation to read, whichever one asks. */
  sessionId?: string;
  /** The session that asks, or else its client. */
  asker?: { sessionId?: string; client?: string };
  receipt: { via: string; contextId?: string };
}

export interface Earlier {
  text: string;
  receipt: Receipt;
  allowance: Allowance;
  conversation?: { client: string; sessionId: string };
  /** Why there is no text. */
  note?: string;
}

/** The session whose command this process is. */
export function sessionFromEnvironment({ env }: Site): string | undefined {
  return speakers()
    .map(({ said }) => said.sessionVariable && env[said.sessionVariable])
    .find(Boolean);
}

function ownDialogue({ site, asker = {} }: EarlierRequest, detail: Detail, now: number): Chosen | undefined {
  if (asker.sessionId) return latestDialogue(site, { sessionId: asker.sessionId }, detail);
  const latest = asker.client
    ? latestDialogue(site, { client: asker.client, since: now - CALLING_MS }, detail)
    : undefined;
  return latest && lastTurnOf(latest.dialogue).state === 'open' ? latest : undefined;
}

const hasLostText = (dialogue: Dialogue): boolean =>
  dialogue.entries.some(({ kind, isHanded }) => kind === 'compaction' || isHanded);

/** The turn that asks would find its own question. */
function beforeTheQuestion(dialogue: Dialogue): Dialogue {
  const [question] = lastTurnOf(dialogue).messages;
  const at = question ? dialogue.entries.indexOf(question) : Infinity;
  const compactedAt = dialogue.entries.findLastIndex(({ kind }) => kind === 'compaction');
  return { ...dialogue, entries: dialogue.entries.slice(0, Math.max(at, compactedAt)) };
}

function find(
  request: EarlierRequest,
  budgetTokens: number,
  now: number,
): { chosen: Chosen; found: Found } | undefined {
  const { site, task, sessionId } = request;
  const detail = task ? detailFor(task) : { hasWork: true };
  const own = sessionId ? undefined : ownDialogue(request, detail, now);
  const except = own?.source.sessionId ?? request.asker?.sessionId;

  function foundIn(chosen: Chosen): { chosen: Chosen; found: Found } {
    const dialogue = chosen === own ? beforeTheQuestion(chosen.dialogue) : chosen.dialogue;
    if (task) return { chosen, found: searchDialogue(dialogue, task, budgetTokens) };
    const named = chosen === own ? except : sessionId;
    const { text } = handoffText(site, { ...chosen, dialogue }, { budgetTokens, sessionId: named, except });
    const tokens = countTokens(text);
    return { chosen, found: { text, tokens, skipped: Number(text === ''), skippedTokens: 0, hasEveryTerm: false } };
  }
  const inOwn = own && foundIn(own);
  // A context that still holds all of its own conversation is most likely asking about the one before.
  if (own && (hasLostText(own.dialogue) || inOwn?.found.hasEveryTerm)) return inOwn;
  const other = latestDialogue(site, sessionId ? { sessionId } : { except }, detail);
  return other ? foundIn(other) : task ? inOwn : undefined;
}

/** The conversation was not going to be sent anyway, so the receipt claims no saving. */
function receiptOf({ tokens, skipped, skippedTokens }: Found): Receipt {
  return {
    injectedTokens: tokens,
    baselineTokens: tokens,
    savedTokens: 0,
    relevantTokens: tokens + skippedTokens,
    skippedForBudget: skipped,
    skippedTokensForBudget: skippedTokens,
    hasMoreRelevantMemory: skipped > 0,
    budgetPressure: pressureOf(skippedTokens, tokens),
  };
}

export function recallEarlier(workspace: Workspace, request: EarlierRequest): Earlier {
  const agentId = request.agentId || DEFAULT_AGENT_ID;
  const allowance = workspace.allowance(agentId, request.budgetTokens);
  const nothing = { text: '', receipt: WITHHELD_RECEIPT, allowance };
  if (allowance.limitedBy && allowance.budgetTokens === 0) return { ...nothing, note: allowance.notice };
  const result = find({ ...request, task: request.task?.trim() }, allowance.budgetTokens, workspace.now());
  if (!result) return { ...nothing, note: 'This project has no earlier conversation.' };

  const { chosen, found } = result;
  const receipt = receiptOf(found);
  const { injectedTokens, baselineTokens, savedTokens, budgetPressure } = receipt;
  const counts = { injectedTokens, baselineTokens, savedTokens, budgetPressure, netTokens: -injectedTokens };
  workspace.meter({ at: workspace.now(), agentId, ...counts, ...request.receipt });
  const why =
    found.skipped > 0
      ? 'Nothing fits the budget. Raise it.'
      : 'Nothing in the earlier conversation matches. Ask without a task for its handoff.';
  const conversation = { client: chosen.source.client.id, sessionId: chosen.source.sessionId };
  return { text: found.text, receipt, allowance, conversation, note: found.text === '' ? why : allowance.notice };
}
