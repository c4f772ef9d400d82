import { expect } from 'chai';
import { JsonlStore, ScopedRetriever, ThriftMcpServer } from '../../src/index.js';

describe('the library, called from plain JavaScript', () => {
  it('refuses a bare path rather than keep memories in memory only', () => {
    expect(() => new JsonlStore('./memories.jsonl' as never)).to.throw(/new JsonlStore\(\{ path \}\)/);
  });

  it('refuses an update that would leave a memory with no owner', () => {
    const store = new JsonlStore();
    const { id } = store.add({ scope: 'agent', agentId: 'qa', text: 'Smoke tests run first.' });
    expect(() => store.update(id, { agentId: '' })).to.throw(/needs an agent id/);
    expect(() => store.update(id, { scope: '' as never })).to.throw(/Unknown scope/);
    expect(store.update(id, { scope: 'agent', agentId: undefined })).to.include({ agentId: 'qa' });
  });

  it('takes a Date for the time, and null for no tags', () => {
    const store = new JsonlStore();
    const { id } = store.add({ scope: 'org', text: 'Dated.', tags: null }, new Date(5000) as never);
    expect(store.get(id)).to.include({ createdAt: 5000 });
  });

  it('names a store or tags that it cannot use', () => {
    expect(() => new ScopedRetriever().recall({ list: () => [] } as never, {})).to.throw(/Pass a JsonlStore/);
    const server = new ThriftMcpServer({ store: new JsonlStore() });
    expect(() => server.searchMemory({ tags: 'billing' as never })).to.throw(/list of strings/);
  });
});
