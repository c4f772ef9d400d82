import * as z from 'zod';
import { ThriftError } from '../base/errors.js';
import { requireCount } from '../base/values.js';
import { forget, forgetAll, type Restored, undoRemoval } from '../memory/forget.js';
import { COMPACT_JSON_FORMAT, RECORDS_JSON_FORMAT } from '../memory/recall/formats.js';
import { lineFingerprints } from '../memory/recall/held.js';
import { type Recall, recall } from '../memory/recall/recall.js';
import { DEFAULT_AGENT_ID } from '../memory/recall/request.js';
import type { Caller } from '../memory/recall/visibility.js';
import { type Remembered, remember } from '../memory/remember.js';
import { DEFAULT_SEARCH_LIMIT, search } from '../memory/search.js';
import { ownerName, SCOPES, shortId } from '../memory/store/record.js';
import { preview } from '../text/display.js';
import { earlierReply } from './earlier-reply.js';
import { rememberMany } from './remember-many.js';
import { noteOn, recallReply } from './replies.js';
import { reviewReply } from './review-reply.js';
import { type CallContext, countArgument, defineTool, type Tool } from './tool.js';

/** Room for the longest memory in English, and well under the 50,000 characters past which a client cuts a result. */
const SEARCH_CAP_TOKENS = 5000;

/** A lookup by tag is for all that has it, such as what a session has saved. */
const TAG_LOOKUP_LIMIT = 50;

const RESTORED_IDS_SHOWN = 20;

const caller = {
  agentId: z.string().optional(),
  sessionId: z.string().optional(),
  tags: z.array(z.string()).optional(),
};

/** The ids that the model gave, else those that the tool hook knows. */
function idsOf({ caller }: CallContext, given: Caller): Caller {
  return { agentId: given.agentId || caller?.agentId, sessionId: given.sessionId || caller?.sessionId };
}

function delivered(context: CallContext, result: Recall): Recall {
  context.hold(result.fingerprints);
  for (const warning of result.warnings) context.warn(warning);
  if (result.allowance.limitedBy === 'damaged-controls') context.warn(result.allowance.notice as string);
  return result;
}

const rememberTool = defineTool({
  name: 'remember',
  effect: 'adds',
  description:
    'Save a durable fact or decision, or several as texts. No secrets. Forget outdated ones listed as similar.',
  input: {
    text: z.string().optional(),
    texts: z.array(z.string()).optional(),
    scope: z.enum(SCOPES).optional().describe('Default project; org is everywhere'),
    ...caller,
    pinned: z.boolean().optional().describe('Recall for every task'),
    cues: z.string().optional().describe('Other words to find it'),
    expires: z.string().optional().describe('7d or a date'),
    replaces: z.string().optional().describe('Outdated id'),
    allowSecret: z.boolean().optional(),
  },
  unlisted: ['allowSecret'],
  run(context, { text, texts = [], ...args }) {
    const { workspace } = context;
    const { agentId, sessionId } = idsOf(context, args);
    const owner = { ...(args.scope === 'agent' && { agentId }), ...(args.scope === 'session' && { sessionId }) };
    const request = { ...args, ...owner, replaces: args.replaces || undefined, expires: args.expires || undefined };
    const save = (fact: string): Remembered => {
      const record = remember(workspace, { ...request, text: fact });
      context.hold(lineFingerprints(record.text));
      return record;
    };
    // Other memories' text is an injection like any other, so the owner's controls bind it.
    const mayShow = workspace.allowance(agentId || DEFAULT_AGENT_ID, 1).budgetTokens > 0;
    const shown = (other: string): string | undefined => (mayShow ? preview(other, 160) : undefined);

    if (texts.length > 0) {
      if (request.replaces) throw new ThriftError('invalid_arguments', 'replaces goes with one text, not with texts.');
      return rememberMany(text ? [text, ...texts] : texts, save, shown);
    }
    if (text === undefined)
      throw new ThriftError('invalid_arguments', 'Missing text: give one fact, or several as texts.');
    const { project: _project, similar, ...record } = save(text);
    return JSON.stringify({
      ...record,
      similar: similar?.map(({ id, text }) => ({ id: shortId(id), text: shown(text) })),
    });
  },
});

const recallTool = defineTool({
  name: 'recall',
  effect: 'reads',
  description:
    'Get what a task needs, under a hard token budget. Start near 500; if budgetPressure is high, retry once, narrower or larger.',
  input: {
    task: z.string().optional(),
    tokenBudget: countArgument.optional(),
    ...caller,
    earlier: z.boolean().optional().describe('Past conversation; no task: handoff'),
    full: z.boolean().optional().describe('Whole records'),
    mode: z.enum(['full', 'thin']).optional().describe('Receipt label'),
    taskId: z.string().optional(),
    outcome: z.string().optional(),
    synthetic: z.boolean().optional(),
  },
  unlisted: ['synthetic'],
  run(context, { tokenBudget, full, mode, taskId, outcome, synthetic, earlier, ...selection }) {
    if (earlier) return earlierReply(context, { ...selection, tokenBudget });
    const result = recall(context.workspace, {
      ...selection,
      ...idsOf(context, selection),
      budgetTokens: requireCount('tokenBudget', tokenBudget ?? context.defaultBudgetTokens),
      format: full ? RECORDS_JSON_FORMAT : COMPACT_JSON_FORMAT,
      loadedFiles: context.loadedFiles(selection.agentId),
      receipt: { via: 'mcp', contextId: context.contextId, mode, taskId, outcome, synthetic },
    });
    return recallReply(delivered(context, result));
  },
});

const searchTool = defineTool({
  name: 'search_memory',
  effect: 'reads',
  description: `Browse memories by words or tags, as whole records. Default limit ${DEFAULT_SEARCH_LIMIT}.`,
  input: {
    task: z.string().optional(),
    ...caller,
    limit: countArgument.optional(),
    review: z.boolean().optional().describe('Expired or doubtful'),
  },
  run(context, { limit, review, ...selection }) {
    if (review) {
      const most = requireCount('limit', limit ?? DEFAULT_SEARCH_LIMIT, 1);
      return reviewReply(context.workspace, idsOf(context, selection), most, SEARCH_CAP_TOKENS);
    }
    const result = search(context.workspace, {
      ...selection,
      ...idsOf(context, selection),
      limit: requireCount(
        'limit',
        limit ?? (selection.tags?.length && !selection.task ? TAG_LOOKUP_LIMIT : DEFAULT_SEARCH_LIMIT),
        1,
      ),
      budgetTokens: SEARCH_CAP_TOKENS,
      format: RECORDS_JSON_FORMAT,
      loadedFiles: context.loadedFiles(selection.agentId),
      receipt: { via: 'mcp', contextId: context.contextId },
    });
    const { allowance, receipt, shortfall, text } = delivered(context, result);
    const isWithheld = allowance.limitedBy !== undefined || shortfall === 'already-loaded';
    const more = receipt.hasMoreRelevantMemory
      ? [`${receipt.skippedForBudget} more not shown. Narrow the search or raise limit.`]
      : [];
    // 0.0.7's callers parse the first block as an array, so a remark gets a block of its own.
    return [text || '[]', ...(isWithheld ? [noteOn(result) as string] : more)];
  },
});

/** The last removal may be the owner's, of thousands of memories, or in another project. */
function undoReply(restored: readonly Restored[]): string[] {
  const ids = restored.slice(0, RESTORED_IDS_SHOWN).map(({ id }) => shortId(id));
  const owners = new Set(restored.map(({ record }) => (record ? ownerName(record) : "the team's file")));
  return [JSON.stringify({ restored: ids, count: restored.length }), `They belong to: ${[...owners].join(', ')}.`];
}

const forgetTool = defineTool({
  name: 'forget',
  effect: 'deletes',
  description: 'Delete outdated memories, or undo.',
  input: { id: z.string().optional(), ids: z.array(z.string()).optional(), undo: z.boolean().optional() },
  run({ workspace }, { id, ids = [], undo }) {
    const all = id ? [id, ...ids] : ids;
    if (all.length > 0 === (undo === true)) throw new ThriftError('invalid_arguments', 'Give either id, ids or undo.');
    if (id && ids.length === 0) return JSON.stringify({ forgotten: forget(workspace, id).id });
    if (undo) return undoReply(undoRemoval(workspace));
    return JSON.stringify({ forgotten: forgetAll(workspace, all).map((memory) => shortId(memory.id)) });
  },
});

export const MEMORY_TOOLS: readonly Tool[] = [rememberTool, recallTool, searchTool, forgetTool];
