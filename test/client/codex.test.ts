import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { sandboxWith } from '../hooks/session.js';
import { thriftBin, writeFiles } from '../support/sandbox.js';
import { newestText, occurrences, runCodex } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';
const TRUST_HOOKS = '--dangerously-bypass-hook-trust';
const WAIT_FOR_SERVERS = 'mcp_optional_startup_grace_ms = 20000\n';
const LIST_TOOLS = [{ code: 'text("tools: " + Object.keys(tools).filter((name) => name.includes("thrift")).length)' }];

async function wired(editConfig) {
  const box = sandboxWith([{ id: 'abcdef12-0000-4000-8000-000000000000', text: FACT }]);
  await box.json(['init', '--client', 'codex']);
  const file = path.join(box.home, '.codex', 'config.toml');
  fs.writeFileSync(file, editConfig(fs.readFileSync(file, 'utf8'), box));
  return box;
}

/** What each call returned to the model. */
async function callAll(box, calls) {
  const code = `for (const [name, args] of ${JSON.stringify(Object.entries(calls))})
    text(name + " -> " + JSON.stringify(await tools["mcp__thrift__" + name](args).catch(String)));`;
  const { requests } = await runCodex(box, { script: [{ code }] });
  return Object.fromEntries(
    [...newestText(requests[1]).matchAll(/^(\w+) -> (\{.*|".*)$/gm)].map((found) => found.slice(1)),
  );
}

describe('Thrift in codex exec', () => {
  it('has every tool run unasked, except the one that deletes', async () => {
    const replies = await callAll(await wired((config) => WAIT_FOR_SERVERS + config), {
      remember: { text: 'Parcels are weighed twice.' },
      recall: { task: 'refunds' },
      search_memory: { task: 'parcels' },
      memory_write: { agent: 'qa', content: 'Freeze the clock.' },
      memory_append: { agent: 'qa', entry: 'Seed the dice.' },
      memory_read: { agent: 'qa' },
      memory_search: { agent: 'qa', query: 'dice' },
      forget: { id: 'abcdef12' },
    });
    expect(replies.recall).to.include(FACT);
    expect(replies.search_memory).to.include('weighed twice');
    expect(replies.memory_read).to.include('Freeze the clock.');
    expect(replies.memory_search).to.include('Seed the dice.');
    expect(replies.forget).to.match(/cancel|approval/);
  });

  it('can forget once the user approves that tool', async () => {
    const approval = '[mcp_servers.thrift.tools.forget]\napproval_mode = "approve"\n';
    const box = await wired((config) => WAIT_FOR_SERVERS + config + approval);
    expect((await callAll(box, { forget: { id: 'abcdef12' } })).forget).to.include('forgotten');
  });

  it('starts, with its memories, although the server is broken', async () => {
    const box = await wired((config) => config.replace('thrift.cjs', 'gone.cjs'));
    expect(occurrences((await runCodex(box, { args: [TRUST_HOOKS] })).requests[0], FACT)).to.equal(1);
  });

  it("has a slow server's tools from the start only if told to wait", async () => {
    for (const [setting, count] of [
      ['', 0],
      [WAIT_FOR_SERVERS, 8],
    ]) {
      const box = await wired((config, { home }) => {
        writeFiles(home, { 'slow.cjs': `setTimeout(() => require(${JSON.stringify(thriftBin)}), 6000);` });
        return setting + config.replace(thriftBin, path.join(home, 'slow.cjs'));
      });
      const { requests } = await runCodex(box, { script: LIST_TOOLS });
      expect(occurrences(requests[1], `tools: ${count}`)).to.equal(1);
    }
  });
});
