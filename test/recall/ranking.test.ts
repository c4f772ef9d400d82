import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const FACTS = {
  money: 'All money values are stored as integer cents.',
  retries: 'The client waits for retryAfterMs before it tries a webhook again.',
  portuguese: 'As migrações rodam antes da publicação, nunca depois.',
  chinese: '周五下午不发布生产环境。',
  dependencies: 'A new dependency needs approval from the platform team.',
  thumbnails: 'Thumbnails are resized by a nightly job.',
  naming: 'Use plural names for tables.',
};

describe('recall', () => {
  let memory: ReturnType<typeof memoryIn>;
  before(() => {
    memory = memoryIn(createSandbox());
    for (const text of Object.values(FACTS)) memory.remember(text);
    memory.remember('Ask Finance first.', { cues: 'chargeback dispute', tags: ['Process'] });
  });

  for (const [how, task, expected] of [
    ['another form of a word', 'resizing a thumbnail', FACTS.thumbnails],
    ['part of an identifier', 'what is the retry delay?', FACTS.retries],
    ['an identifier in another style', 'retry_after_ms', FACTS.retries],
    ['words typed without accents', 'migracoes', FACTS.portuguese],
    ['a Portuguese singular', 'quando roda a migração?', FACTS.portuguese],
    ['Chinese', '周五可以发布吗', FACTS.chinese],
    ['an instance of a category', 'bump lodash to 4.17.21', FACTS.dependencies],
    ['cues, which it does not show', 'handle a chargeback', 'Ask Finance first.'],
    ['a task full of search syntax', 'money" OR (NEAR * ^cents: -', FACTS.money],
  ]) {
    it(`finds a memory by ${how}`, () => expect(memory.texts(task)[0]).to.equal(expected));
  }

  for (const task of [
    'thanks, continue',
    'what is a good name for a kitten?',
    '明天天气怎么样',
    'the of and',
    '???',
    'how do I use it?',
  ]) {
    it(`finds nothing for "${task}"`, () =>
      expect(memory.recall(task)).to.include({ text: '', shortfall: 'nothing-relevant' }));
  }

  it('stays on topic when a long log is pasted below the request', () => {
    const log = Array.from(
      { length: 2000 },
      (_, at) => `2026-03-01T10:00:${at % 60} INFO job ${at} stored values in tables for client ${at}`,
    );
    expect(memory.texts(`Why are the thumbnails so blurry?\n${log.join('\n')}`)).to.deep.equal([FACTS.thumbnails]);
  });

  it('reads a log with colour codes and bare carriage returns', () => {
    const log = Array.from({ length: 200 }, (_, at) => `Downloading layer ${at}%`);
    const task = ['why?', ...log, 'Error: \x1b[31mthumbnails\x1b[0m', ...log].join('\r');
    expect(memory.texts(task)).to.deep.equal([FACTS.thumbnails]);
  });

  it('filters by tag, in any letter case', () => {
    expect(memory.texts(undefined, { tags: ['process', 'other'] })).to.deep.equal(['Ask Finance first.']);
    expect(memory.texts('money', { tags: ['process'] })).to.be.empty;
  });

  it('puts pinned memories first, then the newest, and says when only pinned ones are left', async () => {
    const sandbox = createSandbox();
    const own = memoryIn(sandbox);
    own.remember('Never force-push.', { pinned: true });
    for (const text of ['Oldest.', 'Middle.', 'Newest.']) own.remember(text);
    expect(own.texts()).to.deep.equal(['Never force-push.', 'Newest.', 'Middle.', 'Oldest.']);
    const { stdout, stderr } = await sandbox.run(['recall', 'bake sourdough']);
    expect(stdout).to.equal('- Never force-push.\n');
    expect(stderr).to.contain('Nothing relevant was found. Only pinned memories are shown.');
  });

  it('explains what it chose and what it left out', async () => {
    const sandbox = createSandbox();
    const own = memoryIn(sandbox);
    own.remember('Invoices are numbered per year.');
    own.remember(`Invoices ${'are printed and posted '.repeat(20)}`);
    const { stderr } = await sandbox.run(['recall', 'numbering invoices', '--explain', '--budget', '20']);
    expect(stderr)
      .to.match(/chosen \(score [\d.]+, matches .*invoices/)
      .and.match(/left out: .*\n +Invoices are printed/);
  });

  it('finds an old memory among thousands that share each of its words', () => {
    const own = memoryIn(createSandbox());
    const texts = [
      'Rotate gateway certificates.',
      ...Array.from({ length: 5400 }, (_, at) => `${['Rotate', 'Gateway', 'Certificates'][at % 3]} ${at}.`),
    ];
    const record = (text, at) => ({ id: `m${at}`, scope: 'org', text, createdAt: at });
    own.workspace.store.write(() => ({
      changes: texts.map((text, at) => ({ op: 'put', record: record(text, at) })),
      result: null,
    }));
    expect(own.texts('rotate gateway certificates')[0]).to.equal(texts[0]);
  });
});
