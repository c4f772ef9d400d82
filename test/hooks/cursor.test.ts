// The payloads follow Cursor's documentation. Cursor itself is not run.
import path from 'node:path';
import { expect } from 'chai';
import { DEPLOY_RULE, MIGRATION_RULE, slimmedSandbox, TRIGGERED_HANDBOOK } from './session.js';

const FACT = 'Refunds are approved by the duty manager.';
const DEPLOY = { tool_name: 'Shell', tool_input: { command: 'touch deployed' } };

async function conversation() {
  const box = await slimmedSandbox([FACT], { text: TRIGGERED_HANDBOOK });
  const common = { conversation_id: 'c1', cursor_version: '3.9.16', workspace_roots: [box.project], cwd: '' };
  async function call([hook, ...flags], hook_event_name, fields = {}) {
    const input = JSON.stringify({ ...common, hook_event_name, ...fields });
    const { stdout, stderr } = await box.run([hook, '--client', 'cursor', ...flags], { input, cwd: box.home });
    expect(stderr).to.equal('');
    return JSON.parse(stdout || '{}');
  }
  return { box, call };
}

describe("Cursor's hooks", () => {
  it('bring memories at the start, and a topic once by file', async () => {
    const { box, call } = await conversation();
    expect((await call(['session-context'], 'sessionStart')).additional_context).to.include(FACT);
    const write = { tool_name: 'Write', tool_input: { file_path: path.join(box.project, 'db', '1.sql') } };
    expect((await call(['tool-context'], 'postToolUse', write)).additional_context).to.include(MIGRATION_RULE);
    expect(await call(['tool-context'], 'postToolUse', write)).to.deep.equal({});
  });

  it('serve the root that holds the file or command, in a workspace of several', async () => {
    const { box, call } = await conversation();
    const workspace_roots = [path.join(box.root, 'other'), box.project];
    const ask = (id, event, tool) => call(['tool-context'], event, { workspace_roots, conversation_id: id, ...tool });
    const write = { tool_name: 'Write', tool_input: { file_path: path.join(box.project, 'db', '1.sql') } };
    expect((await ask('a', 'postToolUse', write)).additional_context).to.include(MIGRATION_RULE);
    expect(await ask('b', 'preToolUse', DEPLOY)).to.deep.equal({});
    for (const [id, fields] of Object.entries({
      cwd: { cwd: box.project },
      folder: { tool_input: { command: 'touch deployed', working_directory: box.project } },
      cd: { tool_input: { command: `cd '${box.project}' && touch deployed` } },
    }))
      expect(await ask(id, 'preToolUse', { ...DEPLOY, ...fields }), id).to.include({ permission: 'deny' });
  });

  it('deny a command once, and once more after a compaction', async () => {
    const { call } = await conversation();
    const deploy = () => call(['tool-context'], 'preToolUse', DEPLOY);
    const { permission, agent_message, user_message } = await deploy();
    expect(permission).to.equal('deny');
    expect(agent_message).to.include(DEPLOY_RULE).and.equal(user_message);
    expect(await deploy()).to.deep.equal({});
    expect(await call(['session-context', '--budget', '0'], 'preCompact')).to.deep.equal({});
    expect(await deploy()).to.include({ permission: 'deny' });
  });
});
