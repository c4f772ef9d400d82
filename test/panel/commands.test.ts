import path from 'node:path';
import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox, repositoryRoot } from '../support/sandbox.js';
import { FIRST_PAGE, ledger, memory, panelOn, receipt } from './support.js';

const bin = path.join(repositoryRoot, 'bin', 'thrift-panel.cjs');

describe('thrift panel', () => {
  afterEach(closeMcpClients);

  it('prints the summary without a terminal, net saving first', async () => {
    const { stdout } = await panelOn({ rows: [receipt(), ledger(-1150)] }).run(['panel']);
    expect(stdout).to.match(/^Thrift cost \$0.0084 more than it saved.\n/);
    expect(stdout)
      .to.contain('estimated from 1,250 tokens')
      .and.not.match(/baseline/i);
  });

  it('says what to do next on an empty home', async () => {
    expect((await createSandbox().run(['panel', 'summary'])).stdout).to.contain('thrift init');
  });

  it("takes path flags before the command under 0.0.7's name", async () => {
    const old = panelOn({ oldFiles: true });
    const args = [`--meter-path=${old.meterPath}`, '--store-path', old.storePath, 'summary'];
    const summary = await createSandbox().json(args, { bin });
    expect(summary).to.include({ baselineTokens: 252, injectedTokens: 95, savedTokens: 157, memoryCount: 9 });
  });

  it('exits 1 for misuse or an unknown id, and says why', async () => {
    const { run } = panelOn({ oldFiles: true });
    const misuses = [
      [['pin', 'ffff'], 'No stored memory has the id "ffff"'],
      [['sumary'], 'no command "sumary"'],
      [['--requests=5', 'agents'], 'Put "agents" before its flags'],
      [['kill', 'maybe'], 'on, off'],
      [['budget', 'qa', '1.5'], 'whole number'],
    ];
    for (const [args, message] of misuses) {
      const { code, stderr } = await run(args, { bin });
      expect(code, stderr).to.equal(1);
      expect(stderr).to.contain(message);
    }
  });

  it('acts on the id that its list shows, and passes no control sequence on', async () => {
    const { run, json, panel } = panelOn({ memories: [memory(1, 'Ring \x1b]0;owned\x07 the bell')] });
    const { stdout } = await run(['panel', 'memories']);
    expect(stdout).to.contain('Ring').and.not.contain('\x1b');
    const id = stdout.split('\n')[1].split(' ')[0];
    expect(await json(['panel', 'pin', id])).to.include({ pinned: true });
    expect(await json(['panel', 'disable', id])).to.include({ pinned: true, disabled: true });
    expect(await json(['panel', 'unpin', id])).to.include({ pinned: false, disabled: true });
    expect(await json(['panel', 'enable', id])).to.include({ disabled: false });
    await json(['panel', 'prune', id]);
    expect(panel.summary().memoryCount).to.equal(0);
  });

  it("binds a running server's very next recall, and counts what it recalled", async () => {
    const box = panelOn({ memories: [memory(1, 'Money is stored as integer cents.')] });
    const server = await connectMcp(box);
    const { owner } = box.panel;
    const changes = [
      (on) => owner.setKillSwitch(on),
      (on) => owner.setMuted('dev', on),
      (on) => owner.setBudget('dev', on ? 1 : null),
      (on) => owner.mark('1aaa', 'disabled', on),
    ];
    for (const change of changes) {
      for (const on of [true, false]) {
        change(on);
        const { memories } = await server.json('recall', {
          agentId: 'dev',
          task: 'How is money stored?',
          tokenBudget: 200,
        });
        expect(memories).to.have.length(on ? 0 : 1);
      }
    }
    expect(box.panel.memories(FIRST_PAGE).items[0].recalls).to.equal(changes.length);
  });

  it('loses no limit when several are set at once', async () => {
    const { run, json, controls } = panelOn({ oldFiles: true });
    const changes = [
      ['budget', 'dev', '300'],
      ['budget', 'qa', 'clear'],
      ['mute', 'dev'],
      ['unmute', 'scout'],
      ['kill', 'on'],
    ];
    await Promise.all(changes.map((args) => json(['panel', ...args])));
    expect(controls()).to.deep.equal({ killSwitch: true, agentBudgets: { dev: 300 }, agentDisabled: { dev: true } });
    const { stdout, stderr } = await run(['panel', 'agents']);
    expect(stdout).to.match(/^dev \(muted\) .* 300$/m);
    expect(stderr).to.contain('kill switch is on');
  });
});
