import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { contextOf, hookPayload, oclifBin } from '../support/hooks.js';
import { createSandbox, readJsonLines, writeFiles } from '../support/sandbox.js';
import { asLines, COMPACTION, reply } from './support.js';

/** Each turn adds records to the transcript and then submits a prompt. */
function watchedSession({ box = createSandbox(), id = 'one', args = [], bin = undefined } = {}) {
  const transcript = path.join(box.root, `${encodeURIComponent(id)}.jsonl`);
  async function turn(...records) {
    if (records.length > 0) fs.appendFileSync(transcript, asLines(records));
    const input = hookPayload('user-prompt-submit', { session_id: id, transcript_path: transcript });
    const result = await box.run(['context-watch', ...args], { input, bin });
    expect(result.code).to.equal(0);
    return result;
  }
  async function firings(...turns) {
    const fired = [];
    for (const records of turns) fired.push((await turn(...[records].flat())).stdout !== '');
    return fired;
  }
  return { box, turn, firings };
}

describe('context-watch', () => {
  it('fires once a step on a 200k window', async () => {
    const turns = [31_686, 94_821, 135_227, 182_661, 190_000].map((tokens) => reply(tokens));
    expect(await watchedSession().firings([], ...turns)).to.deep.equal([false, false, true, false, true, false]);
  });

  it("tells the agent to save under the session's tag and suggest /compact, and charges that", async () => {
    const { box, turn } = watchedSession();
    const result = await turn(reply(94_821));
    expect(contextOf(result)).to.match(/remember once.*texts.*"session:one".*\/compact.*Nothing is saved yet/);
    expect(JSON.parse(result.stdout).systemMessage).to.include('94,821 of 200,000 tokens (47%)');
    const [row] = readJsonLines(box.meterPath);
    expect(row).to.include({ kind: 'ledger', via: 'context-watch', contextId: 'one', injectedTokens: 0 });
    expect(row.netTokens).to.be.within(-120, -50);
    expect(await watchedSession({ bin: oclifBin }).turn(reply(94_821))).to.deep.equal(result);
  });

  it('keeps sessions apart', async () => {
    const box = createSandbox();
    for (const id of ['one', 'two'])
      expect(await watchedSession({ box, id }).firings(reply(90_000))).to.deep.equal([true]);
  });

  it('is armed again by a compaction, even one that came and went between two prompts', async () => {
    const turns = [reply(90_000), COMPACTION, reply(85_000), [COMPACTION, reply(88_000)], reply(89_000)];
    expect(await watchedSession().firings(...turns)).to.deep.equal([true, false, true, true, false]);
  });

  it('is armed again by a large fall, but not by a dip', async () => {
    const turns = [81_000, 79_000, 82_000, 20_000, 83_000].map((tokens) => reply(tokens));
    expect(await watchedSession().firings(...turns)).to.deep.equal([true, false, false, false, true]);
  });

  it('reminds once more before the client compacts a 1M window', async () => {
    const turns = [190_000, 210_000, 300_000, 345_000, 360_000].map((tokens) => reply(tokens, 'claude-opus-5-6'));
    expect(await watchedSession().firings(...turns)).to.deep.equal([false, true, false, true, false]);
  });

  it('tells the user where the client compacts, since a share of the window hides it', async () => {
    const { stdout } = await watchedSession().turn(reply(345_000, 'claude-opus-5-6'));
    expect(JSON.parse(stdout).systemMessage).to.include('(35%), and is compacted at about 367,000.');
  });

  it('takes its steps, window and state folder from flags', async () => {
    const args = ['--window-tokens=50000', '--step-pct', '10', '--min-step-tokens=0', '--state-path=~/steps'];
    const { box, firings } = watchedSession({ args });
    expect(await firings(reply(4_999), reply(5_000))).to.deep.equal([false, true]);
    expect(fs.readdirSync(path.join(box.home, 'steps'))).to.have.length(1);
  });

  it('holds a reminder back while the kill switch is on', async () => {
    const { box, firings } = watchedSession();
    writeFiles(box.thriftHome, { 'control.json': '{"killSwitch":true}' });
    expect(await firings(reply(90_000))).to.deep.equal([false]);
    fs.rmSync(box.controlPath);
    expect(await firings(reply(91_000))).to.deep.equal([true]);
  });

  it('stays silent where it cannot record the step, and for an id that is a path', async () => {
    const { box, turn } = watchedSession();
    writeFiles(box.thriftHome, { 'context-watch': 'a file in the way' });
    const { stdout, stderr } = await turn(reply(90_000));
    expect(stdout).to.equal('');
    expect(stderr).to.include('Cannot write');
    expect(await watchedSession({ id: '../x' }).firings(reply(90_000))).to.deep.equal([false]);
  });
});
