import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox } from '../support/sandbox.js';

describe('remember with texts', () => {
  afterEach(closeMcpClients);

  it('saves each fact that it can, and replies with ids, refusals and older similar memories', async () => {
    const mcp = await connectMcp(createSandbox());
    const old = await mcp.json('remember', { text: 'Refunds over 200 euros need a second approver.' });
    const texts = ['Tips are untaxed.', 'password=hunter22', 'Refunds over 500 euros need a second approver.'];
    const reply = await mcp.json('remember', { texts, tags: ['session:a'] });
    expect(reply.ids.map(Boolean)).to.deep.equal([true, false, true]);
    expect(reply.refused).to.have.length(1);
    expect(reply.refused[0].reason).to.include('secret');
    expect(reply.similar).to.deep.equal([{ index: 2, id: old.id.slice(0, 8), text: old.text }]);
    expect(await mcp.json('search_memory', { tags: ['session:a'] })).to.have.length(2);
    expect(await mcp.json('remember', { texts: texts[0] })).to.deep.equal({ ids: [reply.ids[0]] });

    for (const args of [{ texts: [] }, { texts: [' '] }, { texts, replaces: old.id }, { texts: Array(101).fill('a') }])
      expect((await mcp.call('remember', args)).isError).to.equal(true);
  });
});
