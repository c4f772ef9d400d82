// An invented Claude Code transcript, whose token counts grow with what was said.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const SYSTEM_TOKENS = 16_000;
const REPLY_TOKENS = 300;
const TEST_LINE = 'PASS src/checkout/totals.test.ts (14 tests)\n';

export class Transcript {
  id = randomUUID();
  #cachedTokens = 0;
  #newTokens = SYSTEM_TOKENS;
  model = 'claude-sonnet-5-6';

  constructor(home, project, now) {
    const folder = path.join(home, '.claude', 'projects', project.replace(/[^a-z\d]/gi, '-'));
    fs.mkdirSync(folder, { recursive: true });
    Object.assign(this, { project, now, file: path.join(folder, `${this.id}.jsonl`) });
  }

  prompt(text) {
    this.#write({ type: 'user', message: { role: 'user', content: text } }, text);
  }

  /** @param reply what a hook printed. */
  hookOutput(hookEvent, reply) {
    const text = reply && JSON.parse(reply).hookSpecificOutput?.additionalContext;
    const attachment = { type: 'hook_additional_context', hookEvent, content: [text] };
    if (text) this.#write({ type: 'attachment', attachment }, text);
  }

  /** The next request finds nothing cached. */
  loseCache() {
    [this.#cachedTokens, this.#newTokens] = [0, this.#cachedTokens + this.#newTokens];
  }

  compact(summary) {
    [this.#cachedTokens, this.#newTokens] = [0, SYSTEM_TOKENS];
    this.#write({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
    this.#write({ type: 'user', isCompactSummary: true, message: { role: 'user', content: summary } }, summary);
  }

  /** One request, answered with a command that prints about this many bytes. */
  run(command, bytes) {
    const call = { type: 'tool_use', id: randomUUID(), name: 'Bash', input: { command } };
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: this.#cachedTokens,
      cache_creation_input_tokens: this.#newTokens,
      output_tokens: REPLY_TOKENS,
    };
    this.#write({
      type: 'assistant',
      message: { id: randomUUID(), model: this.model, content: [call], usage },
    });
    [this.#cachedTokens, this.#newTokens] = [this.#cachedTokens + this.#newTokens, REPLY_TOKENS];
    const content = TEST_LINE.repeat(bytes / TEST_LINE.length);
    this.#write(
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: call.id, content }] } },
      content,
    );
  }

  #write(record, said = '') {
    this.#newTokens += Math.round(said.length / 3);
    const common = { uuid: randomUUID(), sessionId: this.id, cwd: this.project, timestamp: new Date(this.now()) };
    fs.appendFileSync(this.file, `${JSON.stringify({ ...common, ...record })}\n`);
  }
}
