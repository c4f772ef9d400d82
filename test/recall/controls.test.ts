import fs from 'node:fs';
import { expect } from 'chai';
import { readControls, updateControls } from '../../src/lib/accounting/controls.js';
import { createSandbox, readJsonLines, writeFiles } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

function withControls(content) {
  const sandbox = createSandbox();
  const memory = memoryIn(sandbox);
  memory.remember('Deploys go out on Tuesdays.', { pinned: true });
  memory.remember('Deploys need a green pipeline and a second reviewer.');
  writeFiles(sandbox.thriftHome, { 'control.json': content });
  return { sandbox, memory };
}

describe("the owner's controls", () => {
  for (const [state, content, notice] of [
    ['the kill switch', '\ufeff{"killSwitch":true}', /kill switch is on/],
    ['a mute', '{"agentDisabled":{"qa":true}}', /qa is muted/],
    ['a file that is not JSON', '{"killSwitch":tr', /control\.json is damaged/],
    ['a file with a wrong value', '{"killSwitch":"yes"}', /control\.json is damaged/],
  ] as const) {
    it(`stop recall and search under ${state}, and say so`, async () => {
      const { sandbox } = withControls(content);
      for (const command of ['recall', 'search']) {
        const { stdout, stderr } = await sandbox.run([command, 'deploys', '--agent-id=qa']);
        expect(stdout).to.equal('');
        expect(stderr).to.match(notice);
      }
    });
  }

  it('cap one agent and leave the others alone', () => {
    const { memory } = withControls('{"agentBudgets":{"qa":10}}');
    expect(memory.texts('deploys', { agentId: 'qa' })).to.deep.equal(['Deploys go out on Tuesdays.']);
    expect(memory.texts('deploys', { agentId: 'constructor' })).to.have.length(2);
  });

  it('bind the next recall of a running process, and keep keys they do not know', () => {
    const { sandbox, memory } = withControls('{"theme":"dark"}');
    expect(memory.texts()).to.have.length(2);
    updateControls(sandbox.controlPath, (controls) => controls.mutedAgents.add('default'));
    expect(memory.texts()).to.be.empty;
    expect(readControls(sandbox.controlPath).mutedAgents).to.have.key('default');
    expect(JSON.parse(fs.readFileSync(sandbox.controlPath, 'utf8')).theme).to.equal('dark');
    expect(readJsonLines(sandbox.meterPath).at(-1).injectedTokens).to.equal(0);
  });
});
