// An invented long conversation, as Claude Code would have recorded it and a provider with a prefix cache billed it.
import fs from 'node:fs';
import path from 'node:path';

const MINUTE_MS = 60_000;
const OPENING_TOKENS = 24_000;
const TOKENS_A_REQUEST = 1100;
const REQUESTS_A_TURN = 50;

/** Each turn's prompt and last reply, and the minutes that passed before it. */
const TURNS = [
  [
    'Add partial refunds to the till. Never change the ledger tables: the auditors have signed them off.',
    'Refunds now take single order lines.',
    0,
  ],
  ['Keep amounts in whole cents, and round in favour of the customer.', 'All amounts are whole cents now.', 2],
  ['Back from lunch. Refund a gift card to the card, not in cash.', 'Gift cards go back to the card.', 90],
  ['Now the receipt. Print it in Dutch and English.', 'The receipt has both languages.', 1],
  ['Refunds over 200 euros need a second member of staff.', 'Large refunds ask for a second login.', 3],
  ['Write the tests, but leave the printer driver alone.', 'The tests pass.', 2],
];

export const SESSION_ID = '6b1f0c52-7a3e-4d19-9c44-2f8e5a7d0b13';

/** Returns the transcript's path. */
export function writeConversation(home, project) {
  const records = [];
  let at = Date.now() - 300 * MINUTE_MS;
  let [tokens, cached] = [OPENING_TOKENS, 0];
  function record(fields) {
    const links = { uuid: `record-${records.length}`, parentUuid: records.at(-1)?.uuid ?? null };
    records.push({ ...fields, ...links, sessionId: SESSION_ID, cwd: project, timestamp: new Date(at).toISOString() });
  }
  function reply(text) {
    const usage = { cache_read_input_tokens: cached, cache_creation_input_tokens: tokens - cached, output_tokens: 250 };
    const content = text ? [{ type: 'text', text }] : [];
    record({ type: 'assistant', message: { id: `msg_${records.length}`, model: 'claude-opus-5-6', usage, content } });
    [cached, tokens, at] = [tokens, tokens + TOKENS_A_REQUEST, at + 20_000];
  }
  for (const [prompt, lastReply, awayMinutes] of TURNS) {
    at += awayMinutes * MINUTE_MS;
    if (awayMinutes > 5) cached = 0;
    record({
      type: 'user',
      origin: { kind: 'human' },
      promptSource: 'typed',
      message: { role: 'user', content: prompt },
    });
    for (let count = 1; count <= REQUESTS_A_TURN; count++) reply(count === REQUESTS_A_TURN && lastReply);
  }
  const file = path.join(home, '.claude', 'projects', project.replace(/[^A-Za-z0-9]/g, '-'), `${SESSION_ID}.jsonl`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, records.map((one) => `${JSON.stringify(one)}\n`).join(''));
  return file;
}
