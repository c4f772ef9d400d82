import { expect } from 'chai';
import { recallReply } from '../../src/lib/mcp/replies.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox, readJsonLines, thriftBin, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { memoryIn } from '../support/workspace.js';

const MEMORY_TOOLS = ['remember', 'recall', 'search_memory', 'forget'];

describe('thrift mcp', () => {
  afterEach(closeMcpClients);

  it('defines the four memory tools in at most 550 tokens', async () => {
    const { client } = await connectMcp(createSandbox());
    const tools = (await client.listTools()).tools.filter(({ name }) => MEMORY_TOOLS.includes(name));
    expect(tools).to.have.length(4);
    expect(referenceTokens(JSON.stringify(tools))).to.be.at.most(550);
  });

  it('remembers a fact that the shell recalls with a receipt, and forgets it by the id that recall shows', async () => {
    const sandbox = createSandbox();
    const mcp = await connectMcp(sandbox);
    const { id } = await mcp.json('remember', { text: 'Refunds go through the ledger service.' });
    const { stdout, stderr } = await sandbox.run(['recall', 'issue a refund']);
    expect(stdout).to.equal('- Refunds go through the ledger service.\n');
    expect(stderr).to.match(/injected \d+ \/ baseline \d+/);

    const { memories } = await mcp.json('recall', { task: 'refund' });
    expect(memories).to.deep.equal([{ id: id.slice(0, 8), text: 'Refunds go through the ledger service.' }]);
    await mcp.json('forget', { id: memories[0].id });
    expect((await mcp.json('recall', { task: 'refund' })).memories).to.be.empty;
  });

  it("takes 0.0.7's arguments under its old name, and gives whole records on request", async () => {
    const sandbox = createSandbox();
    const mcp = await connectMcp(sandbox, {
      args: [thriftBin.replace('thrift.cjs', 'thrift-memory.cjs'), '--default-budget=900'],
    });
    const stored = { scope: 'agent', agentId: 'qa', text: 'Freeze the clock.', tags: ['tests'], pinned: true };
    await mcp.json('remember', { ...stored, sessionId: null });
    const labels = { mode: 'thin', taskId: 'T-1', outcome: 'pass', synthetic: true };
    expect(
      (await mcp.json('recall', { agentId: 'qa', tokenBudget: 200, full: true, ...labels })).memories[0],
    ).to.deep.include(stored);
    expect(readJsonLines(sandbox.meterPath).find((row) => row.taskId)).to.include({ agentId: 'qa', ...labels });
    expect((await mcp.json('search_memory', { agentId: 'qa', tags: ['tests'] }))[0]).to.deep.include(stored);
  });

  it('keeps a recall within its budget plus 70, and a search within its limit and cap', async () => {
    const sandbox = createSandbox();
    const memory = memoryIn(sandbox);
    for (let at = 0; at < 30; at++) memory.remember(`缓存 cache "rule" ${at}: ${'细节\\'.repeat(at * 20)}`);
    const mcp = await connectMcp(sandbox);
    for (const tokenBudget of [0, 1, 25, 100, 700, 2000]) {
      expect(referenceTokens((await mcp.call('recall', { task: 'cache', tokenBudget })).text)).to.be.at.most(
        tokenBudget + 70,
      );
    }
    expect(await mcp.json('search_memory', { task: 'cache', limit: 2 })).to.have.length(2);
    const { text, blocks } = await mcp.call('search_memory', { limit: 1000 });
    expect(referenceTokens(text)).to.be.within(3000, 5000);
    expect(blocks[1]).to.match(/more not shown/);
  });

  it('fits the largest receipt and any note in 70 tokens', () => {
    const big = 123_456_789;
    const counts = {
      injectedTokens: 0,
      baselineTokens: big,
      savedTokens: big,
      relevantTokens: big,
      skippedForBudget: 100_000,
    };
    const receipt = { ...counts, skippedTokensForBudget: big, hasMoreRelevantMemory: true, budgetPressure: 'high' };
    const causes = [{ allowance: { limitedBy: 'damaged-controls' } }, { allowance: {}, shortfall: 'already-loaded' }];
    for (const cause of causes) expect(referenceTokens(recallReply({ text: '', receipt, ...cause }))).to.be.at.most(70);
  });

  it('answers bad arguments with a tool error that says what to change', async () => {
    const mcp = await connectMcp(createSandbox());
    for (const [tool, args, message] of [
      ['recall', { tokenBudget: -5 }, /tokenBudget must be a whole number/],
      ['recall', { tokenBudget: 1.5 }, /tokenBudget must be a whole number/],
      ['recall', { tags: '["one' }, /tags: .*expected array/],
      ['remember', {}, /text: /],
      ['remember', { text: 'x', scope: 'team' }, /scope: .*"project"/],
      ['remember', { text: 'x', scope: 'agent' }, /needs an agent id/],
      ['forget', { id: 'CLAUDE.md:3-4' }, /Edit the file/],
      ['recollect', {}, /Use one of: remember/],
    ] as const) {
      const { isError, text } = await mcp.call(tool, args);
      expect(isError).to.equal(true);
      expect(text).to.match(message);
    }
  });

  it('obeys the kill switch at the next call, in search too', async () => {
    const sandbox = createSandbox();
    const mcp = await connectMcp(sandbox);
    await mcp.json('remember', { text: 'Ship on Tuesdays.' });
    writeFiles(sandbox.thriftHome, { 'control.json': '{"killSwitch":true}' });
    expect(await mcp.json('recall')).to.deep.include({ memories: [], note: 'Kill switch is on' });
    expect((await mcp.call('search_memory')).blocks).to.deep.equal(['[]', 'Kill switch is on']);
  });

  it('leaves out what the calling client has loaded, copies included, and says so', async () => {
    const rule = 'Migrations are never edited once merged.';
    const sandbox = createSandbox({ 'CLAUDE.md': `${rule}\n`, 'GEMINI.md': `${rule}\n` });
    const claude = await (await connectMcp(sandbox, { name: 'claude-code' })).json('recall', {
      task: 'edit a migration',
    });
    expect(claude).to.deep.include({ memories: [], baselineTokens: 0, note: 'Already loaded from files' });
    const other = await (await connectMcp(sandbox)).json('recall', { task: 'edit a migration' });
    expect(other.memories).to.deep.equal([{ id: 'CLAUDE.md:1-1', text: rule }]);
  });

  it('leaves out a notebook that Claude Code gives the agent itself', async () => {
    const sandbox = createSandbox({
      '.claude/agents/qa.md': '---\nname: qa\ndescription: Tests.\nmemory: project\n---\n',
      '.claude/agent-memory/qa/MEMORY.md': 'The checkout test needs a frozen clock.\n',
    });
    const recalledBy = async (name) =>
      (await (await connectMcp(sandbox, { name })).json('recall', { agentId: 'qa', task: 'checkout test' })).memories;
    expect(await recalledBy('claude-code')).to.be.empty;
    expect(await recalledBy('other')).to.have.length(1);
  });

  it('shows more than the default limit for a lookup by tag alone', async () => {
    const mcp = await connectMcp(createSandbox());
    for (let at = 0; at < 12; at++)
      await mcp.json('remember', { text: `Decision ${at}.`, tags: ['session:a'], replaces: '' });
    expect(await mcp.json('search_memory', { tags: ['session:a'] })).to.have.length(12);
    expect(await mcp.json('search_memory', {})).to.have.length(10);
  });

  it('reads a padded tag as it was stored, and a blank one as no filter', async () => {
    const mcp = await connectMcp(createSandbox());
    await mcp.json('remember', { text: 'Refunds need two approvals.', tags: [' billing '] });
    for (const tags of [[' billing '], ['']]) {
      expect((await mcp.json('recall', { task: 'refunds', tags })).memories, `recall ${tags}`).to.have.length(1);
      expect(await mcp.json('search_memory', { task: 'refunds', tags }), `search ${tags}`).to.have.length(1);
    }
  });

  it('writes only protocol to stdout and ends when stdin closes', async () => {
    const sandbox = createSandbox();
    writeFiles(sandbox.thriftHome, { 'memories.jsonl': 'not json\n' });
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'recall', arguments: {} } };
    const { code, stdout, stderr } = await sandbox.run(['mcp'], { input: `${JSON.stringify(call)}\n` });
    expect(code).to.equal(0);
    expect(JSON.parse(stdout)).to.include({ id: 1 });
    expect(stderr).to.contain('unreadable line');
  });
});
