import * as z from 'zod';
import type { NotebookPlace } from '../notebook/place.js';
import { type Reading, readNotebook } from '../notebook/read.js';
import { describeAppended, describeFindings, describeReading, describeWritten } from '../notebook/replies.js';
import { type Findings, listMatches, searchNotebook } from '../notebook/search.js';
import { appendToNotebook, writeNotebook } from '../notebook/write.js';
import { type CallContext, countArgument, defineTool, type Tool } from './tool.js';

const agent = z.string().optional();
const allowSecret = z.boolean().optional();

const readReply = (reading: Reading): string => `${describeReading(reading)}${reading.text && `\n\n${reading.text}`}`;
const searchReply = (findings: Findings): string =>
  `${describeFindings(findings)}\n${listMatches(findings.matches)}`.trimEnd();

function reportWarnings<Result extends Reading | Findings>(context: CallContext, result: Result): Result {
  for (const warning of result.warnings) context.warn(warning);
  if (result.limitedBy === 'damaged-controls') context.warn(result.notice as string);
  return result;
}

export function notebookTools(place: NotebookPlace): Tool[] {
  return [
    defineTool({
      name: 'memory_read',
      effect: 'reads',
      description: "Read a sub-agent's notebook for this project, unless it is already in your prompt.",
      input: {
        agent: agent.describe('Your name; always give it'),
        tokenBudget: countArgument.optional().describe('Only the newest entries that fit'),
        budget: countArgument.optional(),
      },
      unlisted: ['budget'],
      run(context, args) {
        const reading = readNotebook(place, {
          agent: args.agent,
          budgetTokens: args.tokenBudget ?? args.budget,
          receipt: { via: 'mcp', contextId: context.contextId },
          reply: readReply,
        });
        return readReply(reportWarnings(context, reading));
      },
    }),
    defineTool({
      name: 'memory_write',
      // The lines that it replaces are saved beside the notebook.
      effect: 'adds',
      description: 'Replace the whole notebook, to reorganise it. Read all of it first.',
      input: { agent, content: z.string(), backup: z.boolean().optional(), allowSecret },
      unlisted: ['allowSecret'],
      run: (_context, args) => describeWritten(writeNotebook(place, args)),
    }),
    defineTool({
      name: 'memory_append',
      effect: 'adds',
      description:
        'Add a dated entry to the notebook: a pattern, decision, recurring bug or preference. No trivia, logs or secrets.',
      input: { agent, entry: z.string(), allowSecret },
      unlisted: ['allowSecret'],
      run: (_context, args) => describeAppended(appendToNotebook(place, args)),
    }),
    defineTool({
      name: 'memory_search',
      effect: 'reads',
      description: 'Find literal text, in any case, in the notebook and its archive.',
      input: { agent, query: z.string() },
      run(context, args) {
        const receipt = { via: 'mcp', contextId: context.contextId };
        return searchReply(reportWarnings(context, searchNotebook(place, { ...args, receipt, reply: searchReply })));
      },
    }),
  ];
}
