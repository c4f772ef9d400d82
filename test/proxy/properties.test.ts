import { expect } from 'chai';
import fc from 'fast-check';
import { ConversationReader } from '../../src/lib/proxy/trim/conversation.js';
import { FORMATS, log, SPEAKERS, SYSTEM, withReminder, words } from './support/conversations.js';
import { blocksOf, canonical, faultOf, isSigned, listOf, signatureOver } from './support/rules.js';
import { trim } from './support/trimming.js';

const RUNS = { seed: 8, numRuns: 40 };
const MAX_RESULT_TOKENS = 150;

const rarely = fc.nat(5).map((roll) => roll === 3);
const output = fc.oneof(
  fc.nat(60).map((count) => words(count)),
  fc.integer({ min: 10, max: 60 }).map(log),
  fc.array(fc.integer({ min: 1, max: 25 }).map(log), { minLength: 1, maxLength: 4 }),
);
const round = fc.record({
  outputs: fc.array(output, { minLength: 1, maxLength: 3 }),
  reasons: fc.boolean(),
  lingers: rarely,
});
const turn = fc.record({
  promptWords: fc.nat(120),
  hasImage: fc.nat(20).map((roll) => roll === 9),
  instructs: rarely,
  reminds: rarely,
  rounds: fc.array(round, { maxLength: 2 }),
  reasons: fc.boolean(),
});
const dialogue = fc.array(turn, { minLength: 4, maxLength: 12 });
const budget = fc.integer({ min: 200, max: 2500 });

/** Clients move the cache marker to the newest message. */
function withMarker(format, history) {
  if (format !== 'messages') return [...history];
  const marked = blocksOf(history.at(-1)).map((block) => ({ ...block, cache_control: { type: 'ephemeral' } }));
  return [...history.slice(0, -1), { ...history.at(-1), content: marked }];
}

/** Plays a dialogue request by request. Reasoning is signed over what the provider received, as it really is. */
function play(format, turns, options) {
  const speak = SPEAKERS[format];
  const reader = new ConversationReader(options.maxResultTokens);
  const history = [];
  const steps = [];
  let running = [];
  const request = (opensTurn, prompt, reply) => {
    const body = speak.body(withMarker(format, history));
    const step = { ...trim(format, body, { ...options, reader }), body, opensTurn, prompt };
    steps.push(step);
    const signature = format === 'messages' ? signatureOver(step.sent, step.sent.messages) : `s${steps.length}`;
    history.push(...speak.reply({ ...reply, signature: reply.reasons ? signature : undefined }));
  };
  for (const [at, { promptWords, hasImage, instructs, reminds, rounds, reasons }] of turns.entries()) {
    const prompt = words(promptWords, `prompt-${at}.`);
    const message = speak.prompt(prompt, hasImage ? 'QUJD'.repeat(500) : undefined);
    history.push(reminds ? withReminder(format, message, `standing-${at}.`) : message);
    if (instructs) history.push(speak.instruction(`rule-${at}.`));
    for (const [step, round] of rounds.entries()) {
      const results = round.outputs.map((output, call) => ({ id: `call_${at}_${step}_${call}`, output }));
      request(step === 0, prompt, { said: 'Running.', calls: results.map(({ id }) => id), reasons: round.reasons });
      const lingers = round.lingers && format === 'messages';
      history.push(
        ...speak.results([...running, ...results.map((one) => ({ ...one, status: lingers ? 'running' : undefined }))]),
      );
      running = lingers ? results : [];
    }
    request(rounds.length === 0, prompt, { said: words(30), reasons });
  }
  return steps;
}

function isPrefix(earlier, later) {
  const [first, second] = [earlier, later].map(({ sent }) => listOf(sent).map(canonical));
  return first.every((message, at) => message === second[at]);
}

const safe = { maxResultTokens: MAX_RESULT_TOKENS };
const hard = (budgetTokens) => ({ ...safe, budgetTokens });

for (const format of FORMATS) {
  describe(`any ${format} conversation`, () => {
    it('under safe stays valid and whole, and each request extends the one before', () => {
      let shortened = 0;
      fc.assert(
        fc.property(dialogue, (turns) => {
          play(format, turns, safe).forEach((step, at, steps) => {
            expect(faultOf(format, step.sent)).to.equal(undefined);
            expect(listOf(step.sent)).to.have.length(listOf(step.body).length);
            expect(at === 0 || isPrefix(steps[at - 1], step)).to.equal(true);
            if (step.tokens.after < step.tokens.before) shortened++;
          });
        }),
        RUNS,
      );
      expect(shortened).to.be.above(100);
    });

    it('under hard stays valid, keeps what it must, and changes its prefix only when a turn opens', () => {
      let cuts = 0;
      fc.assert(
        fc.property(dialogue, budget, (turns, budgetTokens) => {
          play(format, turns, hard(budgetTokens)).forEach((step, at, steps) => {
            expect(faultOf(format, step.sent)).to.equal(undefined);
            const rules = (text) => [text.match(/rule-\d+\./g), text.match(/standing-\d+\./g)];
            expect(step.text).to.contain(SYSTEM).and.contain(step.prompt);
            expect(rules(step.text)).to.deep.equal(rules(JSON.stringify(step.body)));
            expect(step.overBudget === undefined).to.equal(step.tokens.after <= budgetTokens);
            if (at === 0 || isPrefix(steps[at - 1], step)) return;
            expect(step).to.include({ opensTurn: true, isFreshCut: true, overBudget: undefined });
            cuts++;
          });
        }),
        RUNS,
      );
      expect(cuts).to.be.above(20);
    });

    it('goes out the same after a restart, and holds the tokens that its receipt says', () => {
      fc.assert(
        fc.property(dialogue, fc.option(budget, { nil: undefined }), (turns, budgetTokens) => {
          const last = play(format, turns, hard(budgetTokens)).at(-1);
          expect(trim(format, last.body, hard(budgetTokens)).text).to.equal(last.text);
          expect(trim(format, JSON.stringify(last.body, null, 2), hard(budgetTokens)).sent).to.deep.equal(last.sent);
          expect(trim(format, last.text, { maxResultTokens: Infinity }).tokens.before).to.equal(last.tokens.after);
        }),
        RUNS,
      );
    });
  });
}

describe('signed reasoning', () => {
  it('follows only the prefix it was signed over, goes only from the start, and never returns', () => {
    const signaturesIn = ({ messages }) =>
      messages
        .flatMap(blocksOf)
        .filter(isSigned)
        .map((block) => block.signature);
    const modes = fc.oneof(fc.constant(safe), fc.constant({ maxResultTokens: Infinity }), budget.map(hard));
    let keptAfterCut = 0;
    fc.assert(
      fc.property(dialogue, modes, (turns, mode) => {
        let removed = 0;
        for (const { body, sent } of play('messages', turns, mode)) {
          const [all, kept] = [body, sent].map(signaturesIn);
          expect(faultOf('messages', sent)).to.equal(undefined);
          expect(all.length - kept.length).to.be.at.least(removed);
          removed = all.length - kept.length;
          expect(kept).to.deep.equal(all.slice(removed));
          if (removed > 0) keptAfterCut += kept.length;
        }
      }),
      { ...RUNS, numRuns: 90 },
    );
    expect(keptAfterCut).to.be.above(20);
  });
});
