import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox } from '../support/sandbox.js';

describe('arguments sent as text', () => {
  afterEach(closeMcpClients);

  it('are taken as meant, and text that looks like JSON stays text', async () => {
    const mcp = await connectMcp(createSandbox());
    const stored = await mcp.json('remember', { text: '["true"]', tags: '["pay"]', pinned: 'True' });
    expect(stored).to.deep.include({ text: '["true"]', tags: ['pay'], pinned: true });
    expect((await mcp.json('recall', { full: 'false', tags: 'pay' })).memories[0]).to.have.keys('id', 'text');
    expect((await mcp.json('recall', { full: 'true' })).memories[0]).to.have.property('tags');
    await mcp.call('memory_write', { content: 'One.' });
    expect((await mcp.call('memory_write', { content: 'Two.', backup: 'true' })).text).to.include('backup');
    expect((await mcp.call('recall', { full: 'perhaps' })).text).to.match(/full: .*boolean/);
  });
});
