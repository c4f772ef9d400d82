import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { readJsonLines } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { itemOf, netOf, sandboxWith, sessionIn, slimmedSandbox } from './session.js';

describe('the net ledger', () => {
  afterEach(closeMcpClients);

  it('credits a slimmed file once for each context that loads it', async () => {
    const box = await slimmedSandbox();
    const session = sessionIn(box);
    const credits = () => itemOf(box, 'slim') / box.record.movedTokens;
    await session.start();
    await session.start('resume');
    await session.prompt('coupon pipeline settings');
    await session.startAgent('Explore', 'a1');
    await sessionIn(box).start('startup', ['--client=codex']);
    await box.run(['session-context']);
    await (await connectMcp(box, { name: 'claude-code' })).call('recall', { task: 'coupon' });
    expect(credits()).to.equal(1);
    await session.start('compact');
    await session.startAgent('qa', 'a2');
    expect([credits(), itemOf(box, 'index')]).to.deep.equal([3, -3 * box.record.indexTokens]);
  });

  it("takes a server's lifetime for the context where there is no hook", async () => {
    const box = await slimmedSandbox();
    const mcp = await connectMcp(box, { name: 'claude-code' });
    await mcp.client.listTools();
    for (let call = 0; call < 10; call++) await mcp.call('recall', { task: 'coupon' });
    expect(itemOf(box, 'slim')).to.equal(box.record.movedTokens);
    const rows = readJsonLines(box.meterPath);
    expect(rows.filter(({ netItems }) => netItems.schemas)).to.have.length(1);
    expect(rows.filter(({ kind }) => kind !== 'ledger')).to.have.length(10);
  });

  it("charges each tool's call and reply once, errors too", async () => {
    const box = sandboxWith([]);
    const mcp = await connectMcp(box);
    const text = 'Orders are kept for seven years, as the tax office demands. '.repeat(5);
    const calls = [
      ['remember', { text }],
      ['recall', {}],
      ['search_memory', {}],
      ['forget', { id: 'none' }],
      ['memory_append', { entry: text }],
      ['memory_read', {}],
      ['memory_search', { query: 'tax' }],
    ] as const;
    for (const [tool, args] of calls) {
      const before = netOf(box) - itemOf(box, 'schemas');
      const { blocks } = await mcp.call(tool, args);
      const sent = referenceTokens([`mcp__thrift__${tool}`, JSON.stringify(args), ...blocks].join('\n'));
      expect(before - (netOf(box) - itemOf(box, 'schemas')), tool).to.be.closeTo(sent, 3);
    }
  });

  it("charges a push with the client's label, and a topic each time it is opened", async () => {
    const box = await slimmedSandbox();
    const session = sessionIn(box);
    const text = await session.prompt('coupon pipeline settings');
    expect(itemOf(box, 'hook')).to.equal(-referenceTokens(`UserPromptSubmit hook additional context: ${text}`));
    const topic = box.topicWith('sitemap');
    await session.read(topic.path, topic.text);
    await session.command(`cat ${topic.path}`, topic.text);
    await session.command(`git diff ${topic.path}`, topic.text);
    expect(-itemOf(box, 'topics') / referenceTokens(topic.text)).to.be.within(2, 2.5);
  });
});
