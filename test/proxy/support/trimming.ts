import { ConversationReader } from '../../../src/lib/proxy/trim/conversation.js';
import { draftsOf } from '../../../src/lib/proxy/trim/drafts.js';

/** Trims one body as a proxy that has just started would, unless it is given a `reader` that has seen others. */
export function trim(format, body, { budgetTokens = undefined, maxResultTokens = 200, reader = undefined } = {}) {
  const bytes = Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
  const conversation = (reader ?? new ConversationReader(maxResultTokens)).read(format, bytes);
  const [draft] = draftsOf(conversation, { budgetTokens, isSuspended: false });
  const text = (draft.body ?? bytes).toString();
  return { overBudget: undefined, ...draft, text, sent: JSON.parse(text) };
}
