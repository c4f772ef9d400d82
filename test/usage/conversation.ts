// Writes Claude Code transcripts whose counts are what a provider with a prefix cache would bill.
import path from 'node:path';
import { usageOf } from '../../src/lib/bill/usage/usage.js';
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { withConversations } from '../../src/lib/conversations/list.js';
import { writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';

export const SYSTEM_TOKENS = 10_000;
/** A text of that many tokens, which also has four bytes for each. */
export const words = (tokens) => ' the'.repeat(tokens);

export function usageIn(box, options = {}) {
  const site = siteOf({ cwd: box.project, env: box.env });
  return withConversations(site, options, (conversations) => usageOf(conversations, site, options));
}

export const causeOf = (report, id) => report.causes.find((cause) => cause.id === id);

let lastId = 0;

export class Conversation {
  lines = [];
  at = new Date(2026, 0, 1, 9).getTime();
  /** $2.50 a million to write, $0.25 to read and $15 for output, with no factor for its tokenizer. */
  model = 'gpt-5.4';
  tokens = SYSTEM_TOKENS;
  cached = 0;

  constructor(
    readonly box,
    readonly cwd = box.project,
  ) {}

  record(fields, text = '') {
    this.lines.push(JSON.stringify({ ...fields, cwd: this.cwd, timestamp: new Date(this.at).toISOString() }));
    this.tokens += referenceTokens(text);
    return this;
  }

  attach = (attachment, text) => this.record({ type: 'attachment', attachment }, text);
  prompt = (content) => this.record({ type: 'user', message: { content } }, content);

  reply(output = 100, content = []) {
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: this.cached,
      cache_creation_input_tokens: this.tokens - this.cached,
      output_tokens: output,
    };
    this.record({ type: 'assistant', message: { id: `msg_${++lastId}`, model: this.model, usage, content } });
    this.cached = this.tokens;
    this.tokens += output;
    return this;
  }

  call(name, input, content) {
    const id = `call_${++lastId}`;
    this.reply(100, [{ type: 'tool_use', id, name, input }]);
    return this.record(
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id, content }] } },
      content,
    );
  }

  pause(minutes) {
    this.at += minutes * 60_000;
    if (minutes > 5) this.cached = 0;
    return this;
  }

  switchTo(model) {
    return Object.assign(this, { model, cached: 0 });
  }

  compact(summary) {
    Object.assign(this, { tokens: SYSTEM_TOKENS, cached: SYSTEM_TOKENS });
    this.record({ type: 'system', subtype: 'compact_boundary' });
    return this.record({ type: 'user', isCompactSummary: true, message: { content: summary } }, summary);
  }

  save(name = 'a') {
    const file = path.join('.claude', 'projects', slugOf(this.cwd), `${name}.jsonl`);
    writeFiles(this.box.home, { [file]: `${this.lines.join('\n')}\n` });
    return path.join(this.box.home, file);
  }
}
