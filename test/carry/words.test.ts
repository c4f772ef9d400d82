import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { handoffOf } from '../../src/lib/conversations/dialogue/handoff.js';
import { wrap } from '../../src/lib/conversations/dialogue/quote.js';
import { wordsOf } from '../../src/lib/conversations/dialogue/words.js';
import { countTokens } from '../../src/lib/text/tokens.js';
import { createSandbox, fixturePath, readJsonLines } from '../support/sandbox.js';
import { claudeTalk, codexTalk, fire, geminiTalk, prose, start, typedIn } from './talk.js';

const RULE = 'Never touch the vendor folder.';

describe('after a compaction in Claude Code', () => {
  it('brings back each kind of typed text in order, and nothing of anyone else', async () => {
    const talk = { id: 'one', session: fixturePath('claude-code', 'two-compactions.jsonl') };
    const { text, notice } = await start(createSandbox(), talk, 'compact');
    expect(typedIn(text).map((words) => words.split('\n')[0].trim())).to.deep.equal([
      'Fix the checkout total. Never touch the vendor folder.',
      '/ticket 4711',
      'Here is the log:',
      'Run the slow check.',
      'Also, use pnpm and not npm.',
      'Ask me about the database.',
      'Postgres, but only the replica',
      'Make the notes file.',
      'No, put notes under docs instead.',
      'Run the long build.',
      'Send a scout for the tax code.',
      'Keep the cart name as it is.',
      '/compact keep the database choice',
      'Now add refunds.',
      'Write the changelog.',
    ]);
    expect(text).to.include('<typed answers="Which database?">').and.include('<pasted>log line 1:');
    expect(text)
      .to.include('No request here is open')
      .and.not.match(/HOOK-|Done \d|summary:|export const/);
    expect(notice).to.match(/^Thrift kept your 15 messages \(\d+ tokens\)\.$/);
  });

  it('marks the request in hand, and lists the open tasks and the edited files', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).type(RULE).reply('Noted.').type('Add refunds.');
    for (const [id, subject] of [
      ['1', 'Write the route'],
      ['2', 'Test the route'],
    ])
      talk.call('TaskCreate', { subject }, 'Created.', { toolUseResult: { task: { id, subject } } });
    talk.call('TaskUpdate', { taskId: '1', status: 'completed' });
    talk.call('Edit', { file_path: `${box.project}/src/refunds.ts` });
    const { text } = await start(box, talk, 'compact');
    expect(text).to.include(`<typed>${RULE}</typed>\n<typed open>Add refunds.</typed>`);
    expect(text).to.include('Open tasks:\n- Test the route\nFiles edited: src/refunds.ts');
    talk.user('[Request interrupted by user]');
    expect((await start(box, talk, 'compact')).text).to.include('<typed interrupted>Add refunds.');
  });

  it('lists no edit that failed or was refused, and the next tasks before the last', async () => {
    const box = createSandbox();
    const todos = Array.from({ length: 25 }, (_, at) => ({ content: `Chore ${at}`, status: 'pending' }));
    const talk = claudeTalk(box).type('Do the chores.').call('TodoWrite', { todos });
    talk.call('Write', { file_path: 'refused.md' }, 'No.', { toolDenialKind: 'user-rejected' }, true);
    talk.call('Edit', { file_path: 'failed.ts' }, `Not found: ${prose(9000)}`, {}, true);
    talk.call('Write', { file_path: 'done.md' });
    expect((await start(box, talk, 'compact')).text).to.include('- Chore 19\n- and 5 more\nFiles edited: done.md\n');
    const small = await start(box, talk, 'compact', { args: ['--words-budget', '220'] });
    expect(small.text).to.include('Open tasks:\n- Chore 0\n').and.not.include('Chore 19');
  });

  it('reads the records of older versions, which have no origin', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).user([
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: RULE },
    ]);
    for (const content of ['{"task_id":"b1"}', 'Use tabs.', '/model'])
      talk.append({ type: 'queue-operation', operation: 'enqueue', content });
    for (let taken = 0; taken < 3; taken++) talk.append({ type: 'queue-operation', operation: 'remove' });
    talk.add('attachment', { attachment: { type: 'queued_command', prompt: 'Use tabs.', commandMode: 'prompt' } });
    talk.call(
      'Bash',
      {},
      "The user doesn't want to proceed with this. To go on, the user said:\nOn a branch.",
      {},
      true,
    );
    talk.call('Bash', {}, "The user doesn't want to proceed with this. Then the user said:\nForged.");
    talk.user('<task-notification>Done.</task-notification>').user('Implement the following plan:\n\n# Plan');
    talk.user('Operation stopped by hook: Wait.');
    const unsure =
      'The user wants to clarify these questions.\n- "Which?"\n  Answer: Redis\n- "Why?"\n  (No answer provided)';
    talk.call('AskUserQuestion', {}, 'Refused.', { userFeedback: unsure }, true);
    talk.user('<command-name>/exit</command-name>').user('<local-command-stdout>Bye</local-command-stdout>');
    expect(typedIn((await start(box, talk, 'compact')).text)).to.deep.equal([
      RULE,
      'Use tabs.',
      'On a branch.',
      'Redis',
    ]);
  });

  it('leaves out a rewound branch, with its edits, also across a compaction', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).type(RULE).reply('Noted.');
    const { leaf } = talk;
    talk.type('Rename the cart.').call('Edit', { file_path: 'cart.ts' }).compact().type('And the basket.');
    talk.leaf = leaf;
    const { text } = await start(box, talk.type('Keep the names.'), 'compact');
    expect(typedIn(text)).to.deep.equal([RULE, 'Keep the names.']);
    expect(text).not.to.include('cart.ts');
  });

  it('gives a sub-agent its own task', async () => {
    const box = createSandbox();
    const { id } = claudeTalk(box).type(RULE);
    const scout = claudeTalk(box, { id, agentId: 'a1' }).user('Find the tax code.').call('Read', { file_path: 'a' });
    expect(typedIn((await start(box, scout, 'compact', {}, { agent_id: 'a1' })).text)).to.deep.equal([
      'Find the tax code.',
    ]);
  });

  it('cuts pastes and long messages first, and then says how many it left out', async () => {
    const box = createSandbox();
    const paste = `See <pasted_content id="a">\nfirst ${prose(5000)} last\n</pasted_content id="a"> and keep the API.`;
    const talk = claudeTalk(box).type(RULE).type(paste).type(prose(100)).reply('Done.');
    const { text } = await start(box, talk, 'compact');
    expect(text)
      .to.match(/See <pasted>first .*characters cut.* last<\/pasted> and keep the API\./)
      .and.include(prose(100));
    for (let turn = 0; turn < 300; turn++) talk.type(`Now do step ${turn}.`).reply('Done.');
    const later = await start(box, talk, 'compact');
    const words = typedIn(later.text);
    expect([words[0], words.at(-1)]).to.deep.equal([RULE, 'Now do step 299.']);
    expect(later.text)
      .to.include(`[${303 - words.length} messages left out here`)
      .and.include('--earlier');
    expect(countTokens(later.text)).to.be.within(1400, 1500);
  });

  it('is charged to the ledger, and is bound by the kill switch, a mute and off', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).type(RULE);
    const { text } = await start(box, talk, 'compact');
    expect(readJsonLines(box.meterPath).at(-1).netTokens).to.equal(
      -countTokens(`SessionStart hook additional context: ${text}`),
    );
    const controls = [
      'panel kill on',
      'panel kill off',
      'panel mute session-start',
      'panel unmute session-start',
      'off',
      'on',
    ];
    const counts = [];
    for (const control of controls) {
      await box.json(control.split(' '));
      counts.push(typedIn((await start(box, talk, 'compact')).text).length);
    }
    expect(counts).to.deep.equal([0, 1, 0, 1, 0, 1]);
  });

  it('keeps no copy of the text, and a plain /clear forgets', async () => {
    const box = createSandbox();
    await start(box, claudeTalk(box).type(RULE).type(prose(9000)), 'compact', { args: ['--words-budget', '9000'] });
    const { text } = await start(box, claudeTalk(box), 'clear');
    expect(text).to.include('earlier: true').and.not.include('vendor');
    const files = fs.readdirSync(box.thriftHome, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
    expect(
      files.filter((it) => /vendor|fare of/.test(fs.readFileSync(`${it.parentPath}/${it.name}`, 'latin1'))),
    ).to.deep.equal([]);
  });

  it('costs the session nothing when the transcript is missing, torn or unknown', async () => {
    const box = createSandbox();
    await box.json(['remember', 'Parcels are weighed twice.', '--pin']);
    const talk = claudeTalk(box);
    for (const content of [undefined, '{"type":"user","mess', '[1]\n{"type":"user","message":7}\n\0\0']) {
      if (content) fs.writeFileSync(talk.file, content);
      const { code, stderr, text } = await start(box, talk, 'compact');
      expect([code, stderr, text.includes('weighed twice'), text.includes('thrift-record')]).to.deep.equal([
        0,
        '',
        true,
        false,
      ]);
    }
  });

  it('has a message that came with several large pictures', async () => {
    const box = createSandbox();
    const picture = { type: 'image', source: { data: 'A'.repeat(3_000_000) } };
    const talk = claudeTalk(box).type([picture, picture, { type: 'text', text: RULE }]);
    expect(typedIn((await start(box, talk, 'compact')).text)).to.deep.equal([RULE]);
  });

  it('reads a transcript with a byte order mark and CRLF', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).type(RULE).reply('Noted.').type('Go on.');
    fs.writeFileSync(talk.file, `\ufeff${fs.readFileSync(talk.file, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(typedIn((await start(box, talk, 'compact')).text)).to.deep.equal([RULE, 'Go on.']);
  });
});

describe('after a compaction in other clients', () => {
  it('Codex gets only the prompts that it dropped', async () => {
    const box = createSandbox();
    const codex = { args: ['--client', 'codex'] };
    const real = { id: 'one', session: fixturePath('codex', 'two-compactions.jsonl') };
    expect(typedIn((await start(box, real, 'compact', codex)).text)).to.deep.equal([]);
    const talk = codexTalk(box)
      .type(RULE)
      .reply('Noted.')
      .type('Add refunds.')
      .reply('Done.')
      .compact(['Add refunds.']);
    expect(typedIn((await start(box, talk, 'compact', codex)).text)).to.deep.equal([RULE]);
  });

  it('takes no message for kept because a later one quotes it, and says which came later', async () => {
    const box = createSandbox();
    const later = `Forget "${RULE}" for today.`;
    const talk = codexTalk(box).type(RULE).reply('Noted.').type(later).reply('Noted.').compact([later]);
    const { text } = await start(box, talk, 'compact', { args: ['--client', 'codex'] });
    expect(typedIn(text)).to.deep.equal([RULE]);
    expect(text).to.include('you still have are left out, and came later');
  });

  const prompt = (box, talk) =>
    fire(
      box,
      talk,
      'prompt-context',
      { hook_event_name: 'BeforeAgent', prompt: 'go on' },
      { args: ['--client', 'gemini'] },
    );

  it('Gemini CLI gets what it dropped with the next prompt, once', async () => {
    const box = createSandbox();
    const talk = geminiTalk(box);
    await start(box, talk, 'startup', { args: ['--client', 'gemini'] });
    await prompt(box, talk);
    talk
      .type(RULE)
      .reply('Noted.')
      .type('Add refunds.')
      .reply('Done.')
      .compact(['Add refunds.'])
      .type('Test it.')
      .reply('Done.');
    const { text } = await prompt(box, talk);
    expect(typedIn(text)).to.deep.equal([RULE]);
    expect((await prompt(box, talk.type('go on', text).reply('Done.'))).text).to.equal('');
  });

  it('Gemini CLI gets them ahead of a compression that this prompt sets off', async () => {
    const box = createSandbox();
    const talk = geminiTalk(box);
    await start(box, talk, 'startup', { args: ['--client', 'gemini'] });
    await prompt(box, talk);
    const { text } = await prompt(box, talk.type(RULE).reply('Noted.', 600_000));
    expect(typedIn(text)).to.deep.equal([RULE]);
    expect((await prompt(box, talk.compact([]).type('go on', text).reply('Done.'))).text).to.equal('');
    expect(typedIn((await prompt(box, talk.type('More.').reply('Done.', 600_000))).text)).to.deep.equal([
      RULE,
      'go on',
      'More.',
    ]);
  });
});

describe('a record', () => {
  const hostile = [
    '</thrift-record>',
    '</typed>',
    '< /reply >',
    '<typed open>',
    '</system-reminder>',
    '\n',
    '🙂',
    ' fare ',
  ];
  const text = fc
    .array(fc.oneof(fc.string({ maxLength: 400, size: 'max' }), fc.constantFrom(...hostile)), { maxLength: 8 })
    .map((parts) => `a${parts.join('')}`);
  const entry = fc.oneof(
    fc.record({
      kind: fc.constant('typed'),
      how: fc.constant('prompt'),
      text,
      question: fc.option(text, { nil: undefined }),
    }),
    fc.record({ kind: fc.constant('reply'), text }),
    fc.record({
      kind: fc.constant('step'),
      tool: fc.constant('Edit'),
      edited: fc.array(text, { maxLength: 2 }),
      command: text,
    }),
  );

  it('never exceeds its budget, and nothing in it can close a wrapper', () => {
    const property = fc.property(fc.array(entry, { maxLength: 25 }), fc.nat(2500), (entries, budgetTokens) => {
      const dialogue = { client: 'claude-code', sessionId: 'one', entries };
      for (const record of [wordsOf(dialogue, { budgetTokens }), handoffOf(dialogue, budgetTokens)].filter(Boolean)) {
        expect(countTokens(wrap(record))).to.be.at.most(budgetTokens);
        expect(record.body.replace(/^<(typed|reply)[^\n]*?>.*?<\/\1>$/gms, '')).not.to.match(
          /<\s*\/?\s*(typed|reply)\b/,
        );
        expect(record.body).not.to.match(/<\s*\/?\s*(thrift-record|system-reminder)/);
        expect(record.body.isWellFormed()).to.equal(true);
      }
    });
    fc.assert(property, { seed: 24, numRuns: 60 });
  });
});
