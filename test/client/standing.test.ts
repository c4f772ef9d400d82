// For the clients that keep no history which Thrift reads. unload.test.ts weighs the others.
import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { FURNISHINGS, put, skills, weigh, weighBare } from './support/furnished.mjs';

describe('the standing total', () => {
  for (const id of ['copilot-cli', 'opencode']) {
    it(`is what files, skills, agents and servers add in ${id}`, async () => {
      const box = createSandbox();
      const bare = await weighBare(id, box);
      put(box, { ...skills(id, 6), ...FURNISHINGS[id].others(box) });
      const sent = (await weigh(id, box)) - bare;
      const [{ standingTokens }] = (await box.json(['audit', '--client', id, '--probe', '--yes'])).clients;
      console.log(`      audit ${standingTokens}, wire ${sent}`);
      expect(standingTokens).to.be.closeTo(sent, Math.max(100, sent / 20));
    });
  }
});
