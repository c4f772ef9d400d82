// Long Claude Code sessions, billed as a provider with a prefix cache would.
import { siteOf } from '../../src/lib/clients/site.js';
import { withConversations } from '../../src/lib/conversations/list.js';
import { Conversation, SYSTEM_TOKENS } from '../usage/conversation.js';

export const USER = '~/.claude/settings.json';

export class Session extends Conversation {
  /** $5 a million to write, $0.20 to read and $20 for output. */
  model = 'claude-opus-5-6';

  typed(text = 'go on') {
    const message = { content: text };
    return this.record({ type: 'user', origin: { kind: 'human' }, promptSource: 'typed', message }, text);
  }

  /** Requests ten seconds apart, each adding so many tokens. The client compacts by itself at `point`. */
  work(requests, { each = 2000, point = Infinity } = {}) {
    for (let count = 0; count < requests; count++) {
      this.at += 10_000;
      this.tokens += each - 100;
      if (this.tokens >= point) this.autoCompact();
      this.reply();
    }
    return this;
  }

  autoCompact(keptTokens = 5000) {
    this.record({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
    return Object.assign(this, { tokens: SYSTEM_TOKENS + keptTokens, cached: 0 });
  }
}

export function withThreads(box, use) {
  const site = siteOf({ cwd: box.project, env: box.env });
  return withConversations(site, { all: true }, (conversations) => use(conversations.map((it) => it.read())));
}

export const changeOf = (report, id) => report.changes.find((change) => change.id === id);
