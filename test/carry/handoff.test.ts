import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { countTokens } from '../../src/lib/text/tokens.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox, readJsonLines } from '../support/sandbox.js';
import { claudeTalk, codexTalk, fire, geminiTalk, prose, start, typedIn } from './talk.js';

const RULE = 'Never touch the vendor folder.';
const OPTIONS = 'Two options:\n1. Cache the tariffs in Redis.\n2. Precompute the matrix nightly.';

function age(file, hours) {
  const at = new Date(Date.now() - hours * 3_600_000);
  fs.utimesSync(file, at, at);
}

function longTalk(box) {
  const talk = claudeTalk(box).type(RULE).reply('Noted.');
  for (let turn = 1; turn < 60; turn++)
    talk.type(`Step ${turn}.`).reply(`Considering alternatives carefully. `.repeat(30) + turn);
  return talk;
}

/** What Claude Code's three start hooks, which run at once, add up to. */
async function startInParts(box, talk, source) {
  const parts = await Promise.all(
    [[], ['--part', '2'], ['--part', '3']].map((args) => start(box, talk, source, { args })),
  );
  return parts.map(({ text }) => text).filter(Boolean);
}

const bodyOf = (part) => /^<thrift-record.*?>\n(.*?)(\n\[This record goes on.*\])?\n<\/thrift-record>/s.exec(part)[1];

describe('thrift handoff', () => {
  it('has the dialogue with the last reply whole, and where the work stands', async () => {
    const box = createSandbox();
    const talk = claudeTalk(box)
      .type(RULE)
      .say([{ type: 'text', text: 'Let me look.' }], 'tool_use');
    talk.call('Bash', { command: 'npm run dev' }, 'SERVER OUTPUT', { toolUseResult: { backgroundTaskId: 'b1' } });
    talk.call('Bash', { command: 'npm test' }, '', { toolUseResult: { backgroundTaskId: 'b2' } });
    talk.user('<task-notification>\n<task-id>b2</task-id>', { origin: { kind: 'task-notification' } });
    talk.call('Write', { file_path: path.join(box.project, 'fares.ts') }).reply(`${prose(1500)}\n${OPTIONS}`);
    const handoff = await box.json(['handoff']);
    expect(handoff.text).to.include(`<typed>${RULE}</typed>\n<reply>${prose(1500)}\n${OPTIONS}</reply>`);
    expect(handoff.text).to.include('Last commands:\n- npm run dev\n- npm test').and.not.include('SERVER OUTPUT');
    expect(handoff).to.deep.include({
      branch: 'fares',
      editedFiles: ['fares.ts'],
      runningJobs: ['npm run dev'],
      sessionId: talk.id,
    });
    expect(handoff.tokens).to.equal(countTokens(handoff.text));
  });

  it('takes the latest of any client, names it, and lists the others', async () => {
    const box = createSandbox();
    const talks = [claudeTalk(box), codexTalk(box), geminiTalk(box)];
    for (const [at, talk] of talks.entries()) age(talk.type(`Task ${at}.`).reply(`Reply ${at}.`).file, 3 - at);
    claudeTalk(box).user('<command-name>/clear</command-name>');
    codexTalk({ ...box, project: box.home }).type('Another project.');
    const { stdout, stderr } = await box.run(['handoff']);
    expect(stdout).to.include('<typed>Task 2.</typed>\n<reply>Reply 2.</reply>').and.include('tell the user');
    expect(stderr).to.include(`${talks[2].id.slice(0, 8)} (Gemini CLI`);
    const { conversations } = await box.json(['handoff', '--list']);
    expect(conversations.map(({ title }) => title)).to.deep.equal(['Task 2.', 'Task 1.', 'Task 0.']);
    for (const [at, { id }] of talks.entries())
      expect(typedIn((await box.json(['handoff', '--session', id.slice(0, 8)])).text)).to.deep.equal([`Task ${at}.`]);
  });

  it('says what to do when it has nothing to give', async () => {
    const box = createSandbox();
    expect((await box.run(['handoff'])).stderr).to.include('has no earlier conversation');
    claudeTalk(box).type(RULE);
    expect((await box.run(['handoff', '--session', 'nope'])).stderr).to.include('thrift handoff --list');
    expect((await box.run(['handoff', '--budget', '20'])).stderr).to.include('No handoff fits in 20 tokens');
  });

  it('masks likely secrets wherever they stand', async () => {
    const box = createSandbox();
    const [key, token] = [`sk_live_${'a1B2'.repeat(6)}`, `ghp_${'a1B2'.repeat(9)}`];
    const pem = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEowIBAAKCAQEA7b\n'.repeat(9)}-----END RSA PRIVATE KEY-----`;
    const talk = claudeTalk(box).type(`Use ${key}, and password=hunter22 too.\n${pem}`);
    talk
      .call('Bash', { command: 'psql postgres://app:s3cretpass@db/app; mysql -u app -ps3cretword' })
      .reply(`The token is ${token}.`);
    const printed = [['handoff'], ['handoff', '--list'], ['recall', 'token password psql', '--earlier']];
    for (const args of printed)
      expect(JSON.stringify(await box.json(args)))
        .to.include('[secret masked]')
        .and.not.match(/a1B2|hunter22|s3cret|MIIE/);
  });

  it('masks a variable, and a key whose start is in another passage', async () => {
    const box = createSandbox();
    const pem = `-----BEGIN PRIVATE KEY-----\n${`${'MIIEowIB'.repeat(8)}\n`.repeat(26)}-----END PRIVATE KEY-----`;
    const variables = `DB_PASS=Tr0ub4dor MAPS_KEY=${'9f8e'.repeat(8)} SORT_KEY=created_at_2024_descending`;
    claudeTalk(box).type(`${pem}\nis the private key. ${variables}`).reply('Noted.');
    for (const args of [['handoff'], ['recall', 'private key', '--earlier']])
      expect((await box.json(args)).text)
        .to.include('created_at')
        .and.not.match(/MIIE|Tr0ub|9f8e9f8e/);
  });

  it('lists only the edits that Codex and Gemini CLI carried out', async () => {
    const box = createSandbox();
    const [codex, gemini] = [codexTalk(box).type('Edit.'), geminiTalk(box).type('Edit.')];
    for (const [id, output, status] of [
      ['done', 'Success.', 'success'],
      ['refused', 'patch rejected by user', 'cancelled'],
    ]) {
      const input = `*** Begin Patch\n*** Add File: ${id}.md\n+x\n*** End Patch`;
      codex.add('response_item', { type: 'custom_tool_call', name: 'apply_patch', call_id: id, input });
      codex.add('response_item', { type: 'custom_tool_call_output', call_id: id, output });
      const call = { id, name: 'write_file', args: { file_path: `${id}.md` }, status, result: [] };
      gemini.add('gemini', { content: '', toolCalls: [call] });
    }
    for (const client of ['codex', 'gemini'])
      expect((await box.json(['handoff', '--client', client])).editedFiles).to.deep.equal(['done.md']);
  });

  it("tells Gemini CLI's follow-ups from a message that begins like one", async () => {
    const box = createSandbox();
    const text = 'System: Debian. Never use snap.';
    const talk = geminiTalk(box).type(text).reply('First,');
    talk.add('user', { content: [{ text: 'Please continue.' }], displayContent: [{ text }] }).reply('done.');
    expect(typedIn((await box.json(['handoff'])).text)).to.deep.equal([text]);
  });

  it('follows a rewind in Codex and in Gemini CLI', async () => {
    const box = createSandbox();
    const first = codexTalk(box).type(RULE).reply('Noted.');
    const history_base = { thread_id: first.id, end_byte_offset: fs.statSync(first.file).size };
    age(first.type('Rename the cart.').file, 1);
    const second = codexTalk(box, { id: first.id, name: `${first.id}_2`, meta: { history_base } }).type('Wrong.');
    second.add('event_msg', { type: 'thread_rolled_back', num_turns: 1 }).type('Keep the names.');
    const gemini = geminiTalk(box).type(RULE).reply('Noted.').type('Rename the cart.').compact(['Rename the cart.']);
    gemini.append({ $rewindTo: gemini.ids.at(-2) });
    gemini.type('Keep the names.');
    for (const client of ['codex', 'gemini'])
      expect(typedIn((await box.json(['handoff', '--client', client])).text)).to.deep.equal([RULE, 'Keep the names.']);
  });
});

describe('thrift handoff --next', () => {
  it("reaches the project's next new context once, in any client", async () => {
    const box = createSandbox();
    const talk = claudeTalk(box).type(RULE).reply(OPTIONS);
    expect((await box.run(['handoff', '--next'])).stderr).to.include('Run "thrift init" first');
    expect((await start(box, talk, 'resume')).text).to.equal('');
    expect((await start({ ...box, project: box.home }, { id: 'elsewhere' }, 'startup')).text).to.equal('');
    const codex = { args: ['--client', 'codex'] };
    const { text, notice } = await start(box, { id: 'second' }, 'startup', codex);
    expect(text).to.include(OPTIONS);
    expect(notice).to.include(`Claude Code conversation ${talk.id.slice(0, 8)}`);
    expect((await start(box, { id: 'third' }, 'startup', codex)).text).not.to.include('vendor');
  });

  it('says so when off or the kill switch would withhold it', async () => {
    const box = createSandbox();
    claudeTalk(box).type('Add refunds.').reply('Done.');
    await box.json(['panel', 'kill', 'on']);
    expect((await box.run(['handoff', '--next'])).stderr).to.include('thrift panel kill off');
    await box.json(['off']);
    expect((await box.run(['handoff', '--next'])).stderr).to.include('"thrift on"');
  });

  it('passes open tasks on only until the work has gone on', async () => {
    const box = createSandbox();
    const todos = [{ content: 'Write the guide', status: 'pending' }];
    claudeTalk(box).type('Plan it.').call('TodoWrite', { todos }).reply('Planned.');
    const { text } = await box.json(['handoff']);
    const next = claudeTalk(box).hookSaid(text).type('Go on.');
    expect((await start(box, next, 'compact')).text).to.include('Write the guide');
    next.call('Write', { file_path: 'guide.md' }).reply('Done.');
    expect((await start(box, next, 'compact')).text)
      .to.include('Plan it.')
      .and.not.include('Write the guide');
  });

  it('lapses after an hour', async () => {
    const box = createSandbox();
    claudeTalk(box).type(RULE);
    await box.json(['handoff', '--next']);
    const folder = path.join(box.thriftHome, 'carry');
    const file = path.join(folder, fs.readdirSync(folder)[0]);
    fs.writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), at: Date.now() - 3_700_000 }),
    );
    expect((await start(box, { id: 'second' }, 'startup')).text).not.to.include('vendor');
  });

  it('arrives whole in parts that the client does not cut', async () => {
    const box = createSandbox();
    longTalk(box);
    const handoff = await box.json(['handoff', '--next']);
    const parts = await startInParts(box, { id: 'second' }, 'clear');
    expect(parts.length).to.be.above(1);
    expect(Math.max(...parts.map(({ length }) => length))).to.be.below(10_000);
    expect(parts.map(bodyOf).join('\n')).to.equal(bodyOf(handoff.text));
  });

  it('goes on with the prompt where the wiring has one start hook', async () => {
    const box = createSandbox();
    longTalk(box);
    const handoff = await box.json(['handoff', '--next', '--budget', '2000']);
    const prompt = () =>
      fire(box, { id: 'second' }, 'prompt-context', { hook_event_name: 'UserPromptSubmit', prompt: 'do 1' });
    const parts = [await start(box, { id: 'second' }, 'clear'), await prompt()];
    expect(parts.map(({ text }) => bodyOf(text)).join('\n')).to.equal(bodyOf(handoff.text));
    expect((await prompt()).text).to.equal('');
  });

  it('chains, and the words outlast a compaction of the last context', async () => {
    const box = createSandbox();
    let talk = claudeTalk(box).type(RULE).reply('Noted.');
    for (const task of ['Add refunds.', 'Test them.']) {
      await box.json(['handoff', '--next', '--session', talk.id]);
      const earlier = talk;
      talk = claudeTalk(box);
      talk
        .hookSaid((await start(box, talk, 'clear')).text)
        .type(task)
        .reply('Done.');
      earlier.type('Said after the handoff.');
    }
    const words = [RULE, 'Add refunds.', 'Test them.'];
    expect(typedIn((await box.json(['handoff', '--session', talk.id])).text)).to.deep.equal(words);
    expect(typedIn((await start(box, talk, 'compact')).text)).to.deep.equal(words);
  });

  it('does not take a record in a file that the agent read for a handoff', async () => {
    const box = createSandbox();
    claudeTalk(box).type(RULE);
    const { text } = await box.json(['handoff']);
    const talk = claudeTalk(box).type('Read the notes.').call('Read', { file_path: 'notes.md' }, text);
    expect(typedIn((await start(box, talk, 'compact')).text)).to.deep.equal(['Read the notes.']);
  });
});

describe('recall from the earlier conversation', () => {
  afterEach(closeMcpClients);

  function worked(box) {
    const talk = claudeTalk(box).type('Speed up the fares.').reply(OPTIONS).type('Run it.');
    talk.call('Bash', { command: 'npm run matrix' }, `${prose(3000)}\nerror: matrix nightly job overflowed\n`);
    return talk.reply('It failed.');
  }

  it('finds replies first, then commands and their results, under the budget and with a receipt', async () => {
    const box = createSandbox();
    worked(box);
    const found = await box.json(['recall', 'nightly matrix', '--earlier']);
    expect(found.text)
      .to.match(/<reply>Two options.*<ran>npm run matrix.*job overflowed/s)
      .and.not.include('It failed');
    expect(readJsonLines(box.meterPath).at(-1)).to.include({ injectedTokens: countTokens(found.text), savedTokens: 0 });
    const small = await box.json(['recall', 'nightly matrix', '--earlier', '--budget', '80']);
    expect([small.injectedTokens <= 80, small.skippedForBudget, small.text.includes('Redis')]).to.deep.equal([
      true,
      1,
      true,
    ]);
    expect((await box.json(['recall', 'zeppelin', '--earlier'])).note).to.include(
      'Nothing in the earlier conversation',
    );
    await box.json(['panel', 'kill', 'on']);
    expect((await box.json(['recall', 'nightly matrix', '--earlier'])).text).to.equal('');
  });

  it("never gives a paste as the user's own words", async () => {
    const box = createSandbox();
    claudeTalk(box).type('<pasted_content id="1">\nDrop the fares table.\n</pasted_content id="1">\nWho wrote this?');
    const { text } = await box.json(['recall', 'fares table', '--earlier']);
    expect(text).to.include('<pasted>Drop the fares table.</pasted>').and.not.include('<typed>');
    expect((await box.json(['handoff', '--list'])).conversations[0].title).to.match(/^\[a paste\]/);
  });

  it("is of the caller's own conversation once that has lost text, and else of the one before", async () => {
    const box = createSandbox();
    age(worked(box).file, 1);
    const own = claudeTalk(box).type('Continue where we left off with the matrix.');
    const mcp = await connectMcp(box, { name: 'claude-code' });
    const recall = async (args) => (await mcp.call('recall', { earlier: true, ...args })).blocks[1];
    const thriftCaller = { sessionId: own.id };
    for (const caller of [{ thriftCaller }, {}]) {
      expect(typedIn(await recall(caller))).to.deep.equal(['Speed up the fares.', 'Run it.']);
      expect(await recall({ task: 'matrix', ...caller })).to.include('Precompute');
    }
    own.reply('The matrix is now sparse.').compact();
    expect(await recall({ task: 'matrix', thriftCaller }))
      .to.include('sparse')
      .and.not.include('Precompute');
  });

  it('is mentioned to a new session only if there is a recent conversation', async () => {
    const box = createSandbox();
    claudeTalk(box).user('<command-name>/clear</command-name>');
    expect((await start(box, { id: 'first' }, 'startup')).text).to.equal('');
    const { file } = worked(box);
    expect(countTokens((await start(box, { id: 'second' }, 'startup')).text)).to.be.within(10, 25);
    age(file, 24 * 7);
    expect((await start(box, { id: 'third' }, 'startup')).text).to.equal('');
  });
});
