import { expect } from 'chai';
import { wordsOf } from '../../src/lib/text/words.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

describe('scripts without spaces', () => {
  for (const [language, fact, task, unrelated] of [
    [
      'Chinese',
      '骑手的配送范围不能超过三公里。',
      '我想调整一下骑手那边的逻辑，看看范围要怎么改',
      '我想知道明天那边的天气怎么样',
    ],
    [
      'Japanese',
      '払戻の上限は二万円とする。',
      '払い戻しまわりを見直したいので、上限をどう変えるか考えて',
      '明日の天気はどうなるか教えて',
    ],
    [
      'Korean',
      '쿠폰은 발급 후 삼십 일이 지나면 만료된다.',
      '고객이 쿠폰이 만료되지 않았다고 하니 원인을 찾아 줘',
      '내일 날씨가 어떤지 알려 줘',
    ],
  ]) {
    it(`finds a ${language} memory from a wordy prompt, and not from an unrelated one`, () => {
      const memory = memoryIn(createSandbox());
      memory.remember(fact);
      for (const floor of ['normal', 'strict']) {
        expect(memory.texts(task, { floor })).to.deep.equal([fact]);
        expect(memory.texts(unrelated, { floor })).to.be.empty;
      }
    });
  }

  it('keeps a word whole although a function word is part of it', () => {
    for (const word of ['请求', '重要', '会员', '在庫', '完了', '휴가']) expect(wordsOf(word)).to.deep.equal([word]);
  });
});
