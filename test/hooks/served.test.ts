import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { readJsonLines } from '../support/sandbox.js';
import { DEPLOY_RULE, MIGRATION_RULE, sessionIn, slimmedSandbox, TRIGGERED_HANDBOOK } from './session.js';

const DENIED = {
  hook: 'tool-context',
  hook_event_name: 'PreToolUse',
  session_id: 's1',
  agent_id: '',
  tool_name: 'Bash',
  tool_input: '{"command":"touch deployed"}',
};

describe('a hook that the MCP server answers', () => {
  afterEach(closeMcpClients);

  it('is not listed, costs no tool call, and shares its context with the processes', async () => {
    const box = await slimmedSandbox([], { text: TRIGGERED_HANDBOOK });
    const { client, call } = await connectMcp(box, { name: 'claude-code' });
    expect((await client.listTools()).tools.map(({ name }) => name)).to.not.include('hook');
    expect((await call('hook', DENIED)).text).to.include(DEPLOY_RULE);
    const session = sessionIn(box, { id: 's1' });
    expect(await session.prompt('deploy the shop')).to.not.include(DEPLOY_RULE);
    expect(await session.prompt('add a migration')).to.include(MIGRATION_RULE);
    expect(readJsonLines(box.meterPath).filter(({ via }) => via === 'mcp')).to.deep.equal([]);
  });

  it('says nothing to bad input, to another client, or in a project that is off', async () => {
    const box = await slimmedSandbox([], { text: TRIGGERED_HANDBOOK });
    const [own, other] = await Promise.all(['claude-code', 'test'].map((name) => connectMcp(box, { name })));
    const silent = { isError: false, text: '' };
    for (const fields of [{ hook: 'none' }, { tool_input: '{' }, { tool_input: 7, session_id: [] }])
      expect(await own.call('hook', { ...DENIED, ...fields })).to.include(silent);
    expect(await other.call('hook', DENIED)).to.include(silent);
    await box.json(['off']);
    expect(await own.call('hook', DENIED)).to.include(silent);
  });
});
