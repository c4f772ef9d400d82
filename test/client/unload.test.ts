import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, readJsonLines } from '../support/sandbox.js';
import { described, FURNISHINGS, put, server, skills, weigh, weighBare } from './support/furnished.mjs';
import { pluginFolder, requestText, requestTokens, runClaude, runClient } from './support/wire.mjs';

const withinTarget = (figure, sent) => expect(figure).to.be.closeTo(sent, Math.max(100, sent / 20));
const labels = (items) => items.map(({ kind, name }) => `${kind} ${name}`);

const PLUGIN = {
  '~/shop/.claude-plugin/marketplace.json': {
    name: 'shop',
    owner: { name: 'dev' },
    plugins: [{ name: 'kit', source: './kit' }],
  },
  '~/shop/kit/.claude-plugin/plugin.json': { name: 'kit', version: '1.0.0' },
  '~/shop/kit/.codex-plugin/plugin.json': { name: 'kit', version: '1.0.0' },
  '~/shop/kit/skills/varnish/SKILL.md': described('varnish'),
};

async function installPlugin(id, box, verb) {
  put(box, PLUGIN);
  await runClient(id, box, { args: ['plugin', 'marketplace', 'add', path.join(box.home, 'shop')] });
  await runClient(id, box, { args: ['plugin', verb, 'kit@shop'] });
}

const CASES = {
  'claude-code': {
    addPlugin: (box) => installPlugin('claude-code', box, 'install'),
    call: { name: 'Skill', input: { skill: 'team-skill-0' } },
    unused: [
      'skill team-skill-1',
      'skill team-skill-2',
      'command ship',
      'agent qa',
      'mcp crm',
      'mcp wiki',
      'plugin kit@shop',
    ],
    gone: /team-skill-[12]|- ship|- qa|mcp__(crm|wiki)|Use (crm|wiki)|varnish/g,
  },
  codex: {
    addPlugin: (box) => installPlugin('codex', box, 'add'),
    prompt: 'Use $team-skill-0',
    unused: ['skill team-skill-2', 'mcp crm', 'mcp wiki', 'plugin kit@shop'],
    spared: ['skill team-skill-1', 'agent qa'],
    gone: /team-skill-2|mcp__(crm|wiki)|varnish/g,
  },
  gemini: {
    addPlugin: (box) =>
      put(box, {
        '~/.gemini/extensions/kit/gemini-extension.json': {
          name: 'kit',
          version: '1.0.0',
          // Unattended, it sends no tools of an extension's server.
          mcpServers: { tix: server('tix', 0) },
        },
        '~/.gemini/extensions/kit/skills/varnish/SKILL.md': described('varnish'),
      }),
    call: { name: 'mcp_crm_find_record_0', input: {} },
    unused: ['skill team-skill-0', 'skill team-skill-1', 'skill team-skill-2', 'agent qa', 'mcp wiki', 'plugin kit'],
    gone: /team-skill|- qa|Use (wiki|tix)|varnish/g,
  },
};

for (const [id, { addPlugin, call, prompt, unused, spared = [], gone }] of Object.entries(CASES)) {
  describe(`${id}, with skills, agents, servers and a plugin`, () => {
    const { run, others } = FURNISHINGS[id];

    it('carries what the audit counts, loses what is unloaded, and gets it back', async function () {
      this.timeout(240_000);
      const box = createSandbox();
      const bare = await weighBare(id, box);
      put(box, { ...skills(id, 3), ...others(box) });
      await addPlugin(box);
      const { requests } = await run(box);
      const before = requestTokens(requests.at(-1));
      const probing = ['--client', id, '--probe', '--yes'];
      withinTarget((await box.json(['audit', ...probing])).clients[0].standingTokens, before - bare);

      await run(box, { prompt, script: call && [{ when: 'hello', tools: [call] }] });
      const report = await box.json(['unload', '--apply', '--min-sessions', '2', ...probing]);
      expect(labels(report.applied)).to.have.members(unused);
      expect(labels(report.spared)).to.have.members(spared);
      const after = (await run(box)).requests.at(-1);
      expect(requestText(requests.at(-1)).match(gone)).to.have.length.least(unused.length);
      expect(requestText(after).match(gone)).to.equal(null);
      withinTarget(report.clients[0].savedTokens, before - requestTokens(after));

      await box.json(['unload', '--undo']);
      expect(await weigh(id, box)).to.be.closeTo(before, 10);
    });
  });
}

describe('what is unloaded', () => {
  it('is credited in the ledger by what it takes off the wire, even from a full list of skills', async () => {
    const box = createSandbox();
    put(box, { '.git/info/exclude': '*\n', ...skills('claude-code', 150) });
    const before = await weigh('claude-code', box);
    const only = Array.from({ length: 100 }, (_, at) => `--only=team-skill-${at}`);
    const { items } = await box.json(['unload', '--apply', '--min-sessions', '1', ...only]);
    const after = requestTokens((await runClaude(box, { args: ['--plugin-dir', pluginFolder] })).requests.at(-1));

    const rows = readJsonLines(box.meterPath);
    expect(rows[0].netItems.unload).to.be.below(items.reduce((total, { tokens }) => total + tokens, 0));
    withinTarget(
      rows.reduce((total, { netTokens }) => total + netTokens, 0),
      before - after,
    );
  });

  it("does not stop Codex once the server itself is gone from the user's settings", async () => {
    const box = createSandbox();
    put(box, FURNISHINGS.codex.others(box));
    await weigh('codex', box);
    await box.json(['unload', '--apply', '--min-sessions', '1']);
    expect(fs.readFileSync(path.join(box.project, '.codex', 'config.toml'), 'utf8')).to.include('mcp_servers.crm');
    put(box, FURNISHINGS.codex.bare(box));
    expect(await weigh('codex', box)).to.be.above(0);
  });
});
