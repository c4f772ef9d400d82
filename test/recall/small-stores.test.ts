import { expect } from 'chai';
import { search } from '../../src/lib/memory/search.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const FACTS = {
  money: 'All money values are stored as integer cents.',
  postgres: 'Postgres is the system of record.',
  pnpm: 'Use pnpm, not yarn.',
  any: 'Never use any in TypeScript.',
  make: 'Run tests with make test.',
  utc: 'Timestamps are always UTC.',
  oauth: 'The mobile app signs in with OAuth2.',
  it: 'IT resets VPN passwords.',
  items: 'Line items are immutable [see ADR*].',
  commit: 'Commit messages follow the conventional format.',
  staging: 'Staging is rebuilt on Mondays.',
  lock: '修改库存前必须先加锁。',
  request: '请求超过三十秒就中断。',
  kana: 'ふりがなは必須です。',
  russian: 'Миграции запускаются ночью.',
  portuguese: 'Notificações saem às nove.',
};

describe('a small store', () => {
  let memory: ReturnType<typeof memoryIn>;
  const found = (task, request = {}) =>
    search(memory.workspace, { task, budgetTokens: 2000, receipt: {}, ...request }).memories.map(({ text }) => text);
  before(() => {
    memory = memoryIn(createSandbox());
    for (const [name, text] of Object.entries(FACTS)) memory.remember(text, { tags: [`t${name.length}`] });
  });

  for (const [task, expected] of [
    ['which database do we use?', FACTS.postgres],
    ['postgresql', FACTS.postgres],
    ['which package manager?', FACTS.pnpm],
    ['what timezone?', FACTS.utc],
    ['add a price column to orders', FACTS.money],
    ['oauth', FACTS.oauth],
    ['staging', FACTS.staging],
    ['锁', FACTS.lock],
    ['请求', FACTS.request],
    ['ふりがな', FACTS.kana],
    ['как запустить миграцию', FACTS.russian],
    ['notificação', FACTS.portuguese],
  ]) {
    it(`answers "${task}" with one memory`, () => expect(memory.texts(task)).to.deep.equal([expected]));
  }

  for (const task of ['make the button blue', 'what is the price of bread?', 'write to my manager', '税', '好']) {
    it(`has nothing for "${task}"`, () => expect(memory.texts(task)).to.be.empty);
  }

  it('searches for the very text when no word matches', () => {
    expect(found('any')).to.deep.equal([FACTS.any]);
    expect(found('it')).to.deep.equal([FACTS.it]);
    expect(found('immut')).to.deep.equal([FACTS.items]);
    expect(found('*]')).to.deep.equal([FACTS.items]);
    expect(found('?')).to.be.empty;
    expect(found('any', { tags: ['t3'] })).to.deep.equal([FACTS.any]);
    expect(found('any', { tags: ['t5'] })).to.be.empty;
  });
});
