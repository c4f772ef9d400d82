import { createHash } from 'node:crypto';
import { expect } from 'chai';
import fc from 'fast-check';
import { shortenResult } from '../../src/lib/proxy/trim/shorten.js';
import { referenceTokens } from '../support/tokens.js';
import { FORMATS, log, longChat, SPEAKERS, toolRound, withReminder, words } from './support/conversations.js';
import { faultOf, listOf } from './support/rules.js';
import { trim } from './support/trimming.js';

const claude = SPEAKERS.messages;

describe('shortening a tool result', () => {
  const flood = Array.from({ length: 500 }, (_, at) => `ERROR retry ${at} timed out`).join('\n');
  const build = `${log(2000)}\n${flood}\nsrc/a.ts(3,1): error TS2304: no such name\n${log(2000)}\nexit 1`;

  it('keeps the head, the tail and each kind of error, and says what it cut', () => {
    const [short] = shortenResult([build], 1000);
    expect(referenceTokens(short)).to.be.within(800, 1000);
    expect(short)
      .to.match(/^step 1 finished.*\nstep 2 /)
      .and.match(/in time\nexit 1$/);
    expect(short)
      .to.contain('\nERROR retry 0 timed out\n')
      .and.contain('\nsrc/a.ts(3,1): error TS2304: no such name\n');
    const [, lastKept, firstCut] =
      /step (\d+) finished 🙂 in time\n\[thrift cut [\d,]+ characters \(lines (\d+) to /.exec(short);
    expect(Number(firstCut)).to.equal(Number(lastKept) + 1);
  });

  it('keeps to its rule, because a new one would edit the history of open conversations', () => {
    expect(
      createHash('sha256')
        .update(shortenResult([build], 1000)[0])
        .digest('hex')
        .slice(0, 16),
    ).to.equal('ed713f9f043690dc');
  });

  it('fits any text in the limit without splitting a character', () => {
    const unit = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.constantFrom('😀', 'Error: 😀', 'x\r\n', '漢'),
    );
    const block = fc.tuple(unit, fc.integer({ min: 1, max: 900 })).map(([text, times]) => text.repeat(times));
    const property = fc.property(
      fc.array(block, { minLength: 1 }),
      fc.integer({ min: 100, max: 600 }),
      (blocks, limit) => {
        const body = claude.body(
          toolRound(
            'messages',
            blocks.map((text) => `.${text}`),
          ),
        );
        const { sent } = trim('messages', body, { maxResultTokens: limit });
        const texts = sent.messages[2].content[0].content.map(({ text }) => text);
        expect(faultOf('messages', sent)).to.equal(undefined);
        expect(texts.reduce((total, text) => total + referenceTokens(text), 0)).to.be.at.most(limit);
      },
    );
    fc.assert(property, { seed: 8, numRuns: 30 });
  });

  it('starts just above the limit, and never touches what a person or the model wrote', () => {
    const sized = (tokens) => claude.body(toolRound('messages', words(tokens - 1)));
    expect(trim('messages', sized(200)).body).to.equal(undefined);
    expect(trim('messages', sized(201)).text).to.contain('[thrift cut');
    const wordy = [claude.prompt(log(500)), ...claude.reply({ said: log(500) }), claude.prompt(log(500))];
    expect(trim('messages', claude.body(wordy)).body).to.equal(undefined);
  });

  it('leaves the images, references and markers in a result', () => {
    const others = [
      { type: 'image', source: { type: 'base64', data: 'QUJD' } },
      { type: 'tool_reference', tool_name: 'x' },
    ];
    const messages = toolRound('messages', [log(100), log(100), log(100)]);
    Object.assign(messages[2].content[0], { is_error: true, cache_control: { type: 'ephemeral' } }).content.splice(
      1,
      0,
      ...others,
    );
    const [result] = trim('messages', claude.body(messages)).sent.messages[2].content;
    expect(result).to.deep.include({ is_error: true, cache_control: { type: 'ephemeral' } });
    expect(result.content).to.have.length(4);
    expect(result.content.slice(1, 3)).to.deep.equal(others);
  });

  it('changes no other byte: big integers, key order, escapes and spacing stay', () => {
    const input = '{ "b":12345678901234567890123, "2":1.0, "1":1e400, "s":"\\u00e9\\/", "__proto__":-0 }';
    const before = `{"seed": 18446744073709551615,\r\n "messages":[{"role":"user","content":"Go."} , {"role":"assistant","content":[{"type":"tool_use","id":"a","name":"run","input":${input}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":`;
    const after = ' ,"new_field":[1.50]}]}]}\n';
    const { text } = trim('messages', before + JSON.stringify(log(500)) + after);
    expect(text).to.equal(before + JSON.stringify(shortenResult([log(500)], 200)[0]) + after);
  });
});

describe('a hard budget', () => {
  for (const format of FORMATS) {
    const speak = SPEAKERS[format];

    it(`drops the oldest whole turns of a ${format} request, in steps`, () => {
      const drafts = Array.from({ length: 60 }, (_, at) =>
        trim(format, speak.body(longChat(format, at)), { budgetTokens: 2000 }),
      );
      expect(Math.max(...drafts.map(({ tokens }) => tokens.after))).to.be.within(1800, 2000);
      expect(drafts.filter((draft) => draft.isFreshCut).length).to.be.within(4, 7);
      const kept = listOf(drafts.at(-1).sent).filter(({ role }) => role !== 'system');
      expect(JSON.stringify(kept)).to.equal(JSON.stringify(longChat(format, 59).slice(-kept.length)));
    });

    it(`does not count an image in a ${format} request as text`, () => {
      const body = speak.body([...longChat(format, 2).slice(0, -1), speak.prompt('See.', 'QUJD'.repeat(200_000))]);
      expect(trim(format, body, { budgetTokens: 2000 })).to.include({ body: undefined, overBudget: undefined });
    });
  }

  it('cuts nothing where no cut could meet it', () => {
    const body = { ...claude.body(longChat('messages', 9)), system: words(600) };
    expect(trim('messages', body, { budgetTokens: 500 })).to.include({
      body: undefined,
      overBudget: 'required-content',
    });
  });

  it('waits for the next turn when the current one outgrows it', () => {
    const body = claude.body([...longChat('messages', 3).slice(0, -1), ...toolRound('messages', words(190), 'last')]);
    expect(trim('messages', body, { budgetTokens: 500 })).to.include({ body: undefined, overBudget: 'mid-turn' });
  });

  it('never touches a request whose history the server holds', () => {
    const states = [
      ['messages', { thread: { type: 'create' } }],
      ['messages', { resumption: { type: 'enabled', token: 't' } }],
      ['responses', { previous_response_id: 'resp_1' }],
      ['responses', { conversation: { id: 'conv_1' } }],
    ];
    for (const [format, state] of states) {
      const body = { ...SPEAKERS[format].body([...toolRound(format, log(200)), ...longChat(format, 9)]), ...state };
      expect(trim(format, body, { budgetTokens: 500 })).to.include({ body: undefined, overBudget: 'server-state' });
    }
    const referring = SPEAKERS.responses.body([{ type: 'item_reference', id: 'msg_1' }, ...longChat('responses', 9)]);
    expect(trim('responses', referring, { budgetTokens: 500 })).to.include({
      body: undefined,
      overBudget: 'server-state',
    });
  });

  it('keeps summaries and the turns that loaded tools', () => {
    const messages = longChat('messages', 20);
    messages[1].content.unshift({ type: 'compaction', content: 'The story so far.' });
    messages[10].content[0].content = [{ type: 'tool_reference', tool_name: 'deploy' }];
    const { text, sent } = trim('messages', claude.body(messages), { budgetTokens: 800 });
    expect(text).to.contain('The story so far.').and.contain('deploy').and.not.contain('call_3');
    expect(faultOf('messages', sent)).to.equal(undefined);
    const input = [{ type: 'compaction', encrypted_content: 'sealed' }, ...longChat('responses', 20)];
    expect(trim('responses', { input }, { budgetTokens: 800 }).text)
      .to.contain('sealed')
      .and.not.contain('call_3');
  });

  it("keeps a client's instructions, and drops the prompt, attachments and results beside them", () => {
    const reminder = (said) => ({ type: 'text', text: `<system-reminder>\n${said}\n</system-reminder>` });
    const messages = longChat('messages', 20);
    messages[0] = withReminder('messages', messages[0], 'Result of calling the Read tool: attached');
    messages[0].content.unshift(reminder('Use tabs.'));
    messages[2].content[0].content = log(200);
    messages[2].content.push(reminder('Contents of /app/api/CLAUDE.md: No ORM.'), reminder('Update the task list.'));
    messages[4].content = 'This session is being continued from a previous conversation. We chose SQLite.';
    messages[8].content = '<system-reminder> is a tag that I keep seeing. Why?';
    const { sent, text, tokens } = trim('messages', claude.body(messages), { budgetTokens: 800 });
    expect(sent.messages.slice(0, 3).map(({ content }) => content)).to.deep.equal([
      [reminder('Use tabs.')],
      [reminder('Contents of /app/api/CLAUDE.md: No ORM.')],
      messages[4].content,
    ]);
    expect(text).to.not.contain('keep seeing');
    expect(faultOf('messages', sent)).to.equal(undefined);
    expect(trim('messages', text).tokens.before).to.equal(tokens.after).and.be.at.most(800);
  });

  it('does not revive a system message that expired with its turn', () => {
    const messages = longChat('messages', 20);
    messages.splice(1, 0, { role: 'system', content: 'Only for now.', clear_at: 'next_user_message' });
    expect(trim('messages', claude.body(messages), { budgetTokens: 800 }).text).to.not.contain('Only for now.');
  });

  it('leaves no message empty when its reasoning goes', () => {
    const messages = longChat('messages', 4);
    messages.at(-2).content = [{ type: 'redacted_thinking', data: 'sealed' }];
    const { sent } = trim('messages', claude.body(messages), { budgetTokens: 450 });
    expect(sent.messages.at(-2).content).to.deep.equal([{ type: 'text', text: '[reasoning removed]' }]);
  });

  it("counts tools, but not deferred ones or Claude Code's changing attribution", () => {
    const count = (extra) =>
      trim('messages', { ...claude.body([claude.prompt('Hi.')]), system: [], ...extra }).tokens.before;
    const tool = { name: 'run', description: words(100) };
    expect(count({ tools: [tool] })).to.equal(count({}) + referenceTokens(JSON.stringify(tool)));
    expect(count({ tools: [{ ...tool, defer_loading: true }] })).to.equal(count({}));
    expect(count({ system: [{ type: 'text', text: 'x-anthropic-billing-header: cch=1a2b3' }] })).to.equal(count({}));
  });
});
