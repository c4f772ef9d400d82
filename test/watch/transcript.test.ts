import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { findClient } from '../../src/lib/clients/registry.js';
import { readContextSize } from '../../src/lib/session/watch/context-size.js';
import { fixturePath, scratchFolder } from '../support/sandbox.js';
import { asLines, COMPACTION, reply } from './support.js';

const file = path.join(scratchFolder(), 'transcript.jsonl');

function sizeOf(content, client = 'claude-code', seenBytes = undefined) {
  fs.writeFileSync(file, content);
  return readContextSize(file, findClient(client).transcript, seenBytes);
}

/** With the client's long prompt texts back at their real length. */
const captured = (name) =>
  fs
    .readFileSync(fixturePath('claude-code', 'transcripts', name), 'utf8')
    .replace(/\[removed (\d+) chars\]/g, (_, length) => 'x'.repeat(Number(length)));

describe('the context size in a transcript', () => {
  it('is the last real usage: no error, sub-agent or compacted reply', () => {
    expect(sizeOf(captured('basic.jsonl')).tokens).to.equal(18_306);
    expect(sizeOf(captured('compaction.jsonl')).tokens).to.equal(19_205);
    expect(sizeOf(captured('subagent.jsonl'))).to.include({ tokens: 18_406, model: 'claude-opus-4-6[1m]' });
  });

  it('is small right after a compaction, however large the file', () => {
    const whole = captured('compaction.jsonl');
    const cut = whole.slice(0, whole.indexOf('\n', whole.lastIndexOf('compact_boundary')));
    expect(sizeOf(cut)).to.include({ tokens: 0, wasCompacted: true, isEstimate: false });
  });

  it('is found behind a line of many megabytes and a half-written one', () => {
    const content = asLines([reply(500), { type: 'user', image: 'x'.repeat(9_000_000) }]);
    expect(sizeOf(`${content}{"type":"assistant","message":{"usage":{"input_tokens":7`).tokens).to.equal(500);
  });

  it('is found after a byte order mark and with CRLF', () => {
    expect(sizeOf(`\ufeff${JSON.stringify(reply(500))}\r\n`).tokens).to.equal(500);
  });

  it('is a quarter of the file only when there is no usage', () => {
    expect(sizeOf('x'.repeat(4000))).to.include({ tokens: 1000, isEstimate: true });
  });

  it('is unknown for a missing file or a folder', () => {
    for (const absent of [`${file}.gone`, path.dirname(file)])
      expect(readContextSize(absent, findClient('codex').transcript)).to.equal(undefined);
  });

  it("is read from Codex's and Gemini CLI's records", () => {
    const info = {
      last_token_usage: { input_tokens: 900 },
      total_token_usage: { input_tokens: 5000 },
      model_context_window: 258_400,
    };
    const codex = [info, null].map((given) => ({ type: 'event_msg', payload: { type: 'token_count', info: given } }));
    expect(sizeOf(asLines(codex), 'codex')).to.include({ tokens: 900, windowTokens: 258_400 });
    expect(sizeOf(asLines([...codex, { type: 'compacted' }]), 'codex').tokens).to.equal(0);
    expect(sizeOf(asLines([{ type: 'gemini', tokens: { input: 700 } }, { $set: {} }]), 'gemini').tokens).to.equal(700);
  });

  it('agrees with a forward reading, whatever lies between the records', () => {
    const tokens = fc.integer({ min: 1, max: 999_999 });
    const noise = fc.oneof(
      tokens.map((count) => JSON.stringify(reply(count, 'any', { isSidechain: true }))),
      tokens.map((count) => JSON.stringify(reply(count, 'any', { type: 'api-request-blob' }))),
      tokens.map((count) => JSON.stringify(reply(count, '<synthetic>'))),
      fc.nat(100).map((length) => JSON.stringify(reply(7)).slice(0, length)),
      fc.nat(150_000).map((length) => JSON.stringify({ type: 'user', text: 'é'.repeat(length), quoted: COMPACTION })),
      fc.jsonValue().map((usage) => JSON.stringify({ type: 'assistant', message: { usage } })),
      fc.uint8Array(),
    );
    const entry = fc.oneof(
      { weight: 5, arbitrary: noise.map((line) => ({ line })) },
      fc.tuple(tokens, fc.nat(300_000)).map(([count, length]) => ({
        line: JSON.stringify(reply(count, 'any', { text: 'x'.repeat(length) })),
        count,
      })),
      fc.constant({ line: JSON.stringify(COMPACTION), count: 0 }),
    );
    const agrees = fc.property(fc.array(entry), fc.nat(10), (entries, seenLines) => {
      const lines = entries.map(({ line }) => Buffer.concat([Buffer.from(line), Buffer.from('\n')]));
      const size = sizeOf(Buffer.concat(lines), 'claude-code', Buffer.concat(lines.slice(0, seenLines)).length);
      const last = entries.findLast(({ count }) => count !== undefined)?.count;
      expect(size.isEstimate ? undefined : size.tokens).to.equal(last);
      expect(size.wasCompacted).to.equal(last === 0 || entries.slice(seenLines).some(({ count }) => count === 0));
    });
    fc.assert(agrees, { seed: 4, numRuns: 200 });
  });
});
