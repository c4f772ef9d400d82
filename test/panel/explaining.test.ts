import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { hashOf } from '../../src/lib/accounting/meter/grounds.js';
import { Causes } from '../../src/lib/panel/explain/causes.js';
import { hashText } from '../../src/lib/text/fingerprint.js';
import { DEPLOY_RULE, MIGRATION_RULE, netOf, sessionIn } from '../hooks/session.js';
import { COMMAND, COUPON_RULE, conversed, PROMPT } from './conversing.js';
import { FIRST_PAGE, memory, NOON, panelOn, receipt } from './support.js';

describe('a conversation in the panel', () => {
  let box: Awaited<ReturnType<typeof conversed>>;
  before(async () => {
    box = await conversed();
  });

  it('reads as a timeline that ends at its net', () => {
    const { items, conversation } = box.panel.history.timeline(box.session.id, FIRST_PAGE);
    const events = items.map((step) => step.events.map(({ event }) => event));
    expect(events.map(([first]) => first)).to.deep.equal([
      'loaded',
      'sent',
      'sent',
      'opened',
      'blocked',
      'compacted',
      'sent',
    ]);
    expect(items[0].events[0].what).to.equal('CLAUDE.md (slimmed)');
    expect([items.at(-1).runningNetTokens, conversation.netSavedTokens]).to.deep.equal([netOf(box), netOf(box)]);
    expect(conversation).to.include({ project: 'project', client: 'claude-code' });
  });

  it("gives a start's receipt the timeline's net, with slim's credit", () => {
    const { history } = box.panel;
    const { netTokens } = box.step(5).receipt;
    const [first] = history.receipts(FIRST_PAGE).items;
    expect(netTokens).to.be.above(0);
    expect([first.netTokens, history.details(first.number).receipt.netTokens]).to.deep.equal([netTokens, netTokens]);
    expect(history.receipts(FIRST_PAGE, 'as-metered').items[0].netTokens).to.be.below(0);
  });

  it('says what set each step off, what was sent and why', () => {
    const [byPrompt, byFile, byCommand] = [1, 2, 4].map(box.step);
    expect([byPrompt, byFile, byCommand].map(({ cause }) => cause.text)).to.deep.equal([PROMPT, 'db/1.sql', COMMAND]);
    expect(byPrompt.sent.find(({ text }) => text === COUPON_RULE).why)
      .to.include('“coupons”')
      .and.include('“stack”');
    expect(byFile.sent[0].why).to.equal('Its paths include db/**.');
    expect(byFile.sent[0].text).to.include(MIGRATION_RULE);
    expect(byCommand.sent[0].why).to.include('before “touch deployed”').and.include('blocked');
    expect(byCommand.sent[0].text).to.include(DEPLOY_RULE);
  });

  it('keeps no word of a prompt, a command or a memory in the meter or its summary', () => {
    for (const file of [box.meterPath, `${box.meterPath}.summary`, `${box.meterPath}.lists`])
      expect(fs.readFileSync(file, 'latin1')).to.not.match(/quokka|wombat|checkout|stack|down step/i);
  });

  it('counts each topic once a context, and suggests the core for one that most need', async () => {
    const migrations = () => box.panel.topics(FIRST_PAGE).items.find(({ path }) => path.endsWith('migrations.md'));
    expect(migrations()).to.include({ pushed: 1, share: 0.5, belongsInCore: false });
    const topic = box.topicWith(MIGRATION_RULE);
    const sessions = [1, 2, 3].map(() => sessionIn(box));
    for (const session of sessions) await session.tool('PostToolUse', 'Edit', { file_path: 'db/1.sql' });
    expect(migrations()).to.include({ pushed: 4, opened: 0, contexts: 4, ofContexts: 5, belongsInCore: false });
    for (const session of sessions) await session.command(`cat ${topic.path}`, topic.text);
    expect(migrations()).to.include({ pushed: 4, opened: 3, contexts: 4, ofContexts: 5, belongsInCore: true });
    expect(box.panel.topics(FIRST_PAGE).total).to.equal(box.record.topics.length);
  });

  it("never shows today's text for what was edited since", async () => {
    const sentMemory = () => box.step(1).sent.at(-1);
    box.panel.owner.mark(box.memoryId, 'pinned', true);
    expect(sentMemory()).to.include({ text: COUPON_RULE, since: undefined });
    box.panel.owner.edit(box.memoryId, { text: COUPON_RULE.toUpperCase(), textHash: hashText(COUPON_RULE) });
    expect(sentMemory()).to.include({ text: COUPON_RULE, since: 'edited' });
    expect(box.step(1).receipt.memories[0].preview).to.equal(undefined);
    await box.run(['compact']);
    expect(sentMemory()).to.include({ text: undefined, since: 'edited' });
    box.panel.owner.prune(box.memoryId);
    expect(sentMemory()).to.include({ text: undefined, since: 'deleted' });

    fs.appendFileSync(path.join(box.project, box.topicWith(MIGRATION_RULE).path), '\n- A new rule.\n');
    expect(box.step(2).sent[0]).to.include({ text: undefined, since: 'file-changed' });
  });

  it('says so when the transcript has lost the prompt, or is gone', () => {
    box.loseTranscript();
    expect(box.step(1).cause.missing).to.include('transcript is gone');
    box.session.record({ type: 'user', message: { content: 'Another prompt' } });
    expect(box.step(1).cause).to.deep.equal({ kind: 'prompt', missing: "The client's transcript does not have it." });
    box.session.record({ type: 'user', message: { content: `The editor has a.ts open.\n${PROMPT}` } });
    expect(box.step(1).cause.text).to.equal(PROMPT);
  });

  it('finds a prompt that an editor sent as two blocks of text', () => {
    const texts = ['<ide_opened_file>a.ts</ide_opened_file>', 'fix it'];
    const transcript = path.join(box.project, 'two-blocks.jsonl');
    const content = texts.map((text) => ({ type: 'text', text }));
    fs.writeFileSync(transcript, JSON.stringify({ type: 'user', message: { content } }));
    const row = { client: 'claude-code', transcript, cause: { kind: 'prompt', hash: hashOf(texts.join('\n')) } };
    expect(new Causes().of(row as never, () => []).text).to.equal(texts.join('\n'));
  });
});

describe('a receipt', () => {
  const newest = ({ history }) => history.details(history.receipts(FIRST_PAGE).items[0].number);

  it('says what was left out, and why, of memories and of files', async () => {
    const long = `Deploys to staging ${'need yet another approval and '.repeat(20)}a ticket.`;
    const { panel, run, project } = panelOn({ memories: [memory(1, long)] });
    fs.writeFileSync(path.join(project, 'MEMORY.md'), '# Notes\r\n\r\n- Staging deploys run at noon.\r\n');
    await run(['recall', 'staging deploys', '--budget', '60']);
    const { cause, sent, leftOut } = newest(panel);
    expect(cause.kind).to.equal('cli');
    expect(sent.map(({ name, text }) => [name, text])).to.deep.equal([
      ['MEMORY.md:3-3', '- Staging deploys run at noon.'],
    ]);
    expect(leftOut[0].why).to.match(/^It did not fit the budget\. It matched .*“staging”/);
  });

  it('tells a word that the task said from one that it implied', async () => {
    const { panel, run } = panelOn({ memories: [memory(1, 'The staging database is Postgres.')] });
    await run(['recall', 'staging db']);
    expect(newest(panel).sent[0].why).to.include('“staging”, “database” (implied)');
  });

  it('of an earlier release shows the text of its time, by the clock', () => {
    const [then, now] = [memory(1, 'Use npm.'), memory(1, 'Use pnpm.', { updatedAt: NOON + 9 })];
    const { panel } = panelOn({ memories: [then, now], rows: [receipt({ at: NOON + 5, memoryIds: [then.id] })] });
    expect(newest(panel).sent).to.deep.equal([{ name: '1aaaaaaa', text: 'Use npm.', since: 'edited', why: '' }]);
  });

  it('is still shown when its grounds are damaged', () => {
    const grounds = { pieces: [null, { id: 7 }], topics: 'x', cause: { kind: 'dream' }, project: 3, loaded: {} };
    const { panel } = panelOn({ rows: [receipt(grounds)] });
    expect(newest(panel)).to.deep.include({ sent: [], leftOut: [] });
  });
});

describe('a change to many memories', () => {
  it('leaves one that was rewritten since it was shown', () => {
    const { panel, addMemories } = panelOn({ memories: [memory(1, 'one'), memory(2, 'two')] });
    const shown = panel.memories(FIRST_PAGE).items;
    addMemories([memory(2, 'rewritten')]);
    expect(panel.upkeep.changeAll(shown, 'delete')).to.equal(
      'Deleted 1 memory. Left 1 memory that another process had changed.',
    );
    expect(panel.memories(FIRST_PAGE).items.map(({ text }) => text)).to.deep.equal(['rewritten']);
    expect(() => panel.upkeep.changeAll(shown, 'expire', '2001-01-01')).to.throw('has passed');
  });
});
