import assert from 'node:assert/strict';
import { expect } from 'chai';
import fc from 'fast-check';
import { ConversationReader } from '../../src/lib/proxy/trim/conversation.js';
import { draftsOf } from '../../src/lib/proxy/trim/drafts.js';
import { FORMATS, log, longChat, SPEAKERS, toolRound } from './support/conversations.js';

const claude = SPEAKERS.messages;

/** Every form in which the body could go upstream, or undefined if it is not read. A bug throws. */
function draftsFor(format, body, budgetTokens = 300, reader = new ConversationReader(100)) {
  const conversation = reader.read(format, Buffer.from(body));
  return conversation && [...draftsOf(conversation, { budgetTokens, isSuspended: false })];
}

/** What it remembers of other bodies must change nothing. */
const seasonedReader = new ConversationReader(100);

function expectJsonOut(format, body) {
  const drafts = draftsFor(format, body);
  // Chai compares buffers a byte at a time.
  assert.deepEqual(draftsFor(format, body, 300, seasonedReader), drafts);
  for (const draft of drafts ?? []) {
    for (const bytes of [body, draft.body ?? body]) expect(() => JSON.parse(String(bytes))).to.not.throw();
    expect(Number.isSafeInteger(draft.tokens.after)).to.equal(true);
  }
  return drafts?.[0].body !== undefined;
}

describe('the request-body reader', () => {
  const format = fc.constantFrom(...FORMATS);

  it('reads a damaged body only if it is still JSON, and then writes JSON', () => {
    const piece = fc.constantFrom('', '"', '\\', ',', ':', '{', '}', '[', ']', ' ', '0', 'null', '\xff', '\0', '"":0,');
    const damage = fc.array(fc.tuple(fc.nat(100_000), fc.nat(3), piece), { minLength: 1, maxLength: 2 });
    let edited = 0;
    const property = fc.property(format, damage, (format, changes) => {
      let text = JSON.stringify(
        SPEAKERS[format].body([...longChat(format, 2), ...toolRound(format, [log(9), log(9)])]),
        null,
        1,
      );
      for (const [place, length, insert] of changes) {
        const at = place % text.length;
        text = text.slice(0, at) + insert + text.slice(at + length);
      }
      if (expectJsonOut(format, Buffer.from(text, 'latin1'))) edited++;
    });
    fc.assert(property, { seed: 9, numRuns: 600 });
    expect(edited).to.be.within(60, 540);
  });

  it('survives any value in any place', () => {
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(log(30)));
    const among = (...values) =>
      fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...values) }, { weight: 1, arbitrary: junk });
    const type = among('text', 'tool_use', 'tool_result', 'thinking', 'function_call_output', 'shell_call_output');
    const id = among('a', 'b');
    const { node } = fc.letrec((tie) => {
      const content = fc.oneof({ maxDepth: 3 }, junk, fc.array(tie('node'), { maxLength: 3 }));
      const role = among('user', 'assistant', 'system', 'tool');
      const fields = {
        role,
        type,
        content,
        output: content,
        text: junk,
        stdout: junk,
        tool_calls: junk,
        id,
        call_id: id,
        tool_use_id: id,
      };
      return { node: fc.record(fields, { requiredKeys: ['role'] }) };
    });
    const property = fc.property(format, fc.array(node, { maxLength: 8 }), junk, (format, list, other) => {
      expectJsonOut(format, JSON.stringify({ messages: list, input: list, system: other, tools: other, model: other }));
    });
    fc.assert(property, { seed: 9, numRuns: 150 });
  });

  it('leaves alone what is nested too deeply, or has too many values, to parse safely', () => {
    const holding = (value) => `{"messages":[{"role":"user","content":${value}}]}`;
    const nested = (depth) => holding('['.repeat(depth) + ']'.repeat(depth));
    expect(draftsFor('messages', nested(990))).to.have.length(1);
    for (const body of [
      nested(1100),
      nested(2_000_000),
      '['.repeat(2_000_000),
      holding(`[${'{},'.repeat(2_000_000)}0]`),
    ]) {
      expect(draftsFor('messages', body)).to.equal(undefined);
    }
  });

  const result = (output) => claude.body(toolRound('messages', output));
  const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const turn = (at) => [
    claude.prompt(`Turn ${at}`),
    claude.instruction('Rule.'),
    ...claude.reply({ said: 'Ok', signature: 's' }),
  ];
  const SHAPES = {
    'one word': (size) => result('a'.repeat(size * 100)),
    'white space': (size) => result(' '.repeat(size * 100)),
    escapes: (size) => result('\\"'.repeat(size * 50)),
    'errors on one line': (size) => result('error: '.repeat(size * 100)),
    'text blocks': (size) => result(many(size * 4, (at) => `block ${at}`)),
    results: (size) => claude.body(claude.results(many(size / 4, (at) => ({ id: `c${at}`, output: log(20) })))),
    turns: (size) => claude.body(many(size, turn).flat()),
  };

  for (const [name, shape] of Object.entries(SHAPES)) {
    it(`takes linear time over ${name}`, () => {
      const cpuMs = (size) => {
        const body = JSON.stringify(shape(size));
        const start = process.cpuUsage();
        draftsFor('messages', body, size * 8);
        return process.cpuUsage(start).user / 1000;
      };
      // Sixteen times the input would take a quadratic reader 256 times as long.
      expect(cpuMs(3200)).to.be.below(64 * Math.max(cpuMs(200), 10));
    });
  }
});
