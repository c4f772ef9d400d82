import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { findClient } from '../../src/lib/clients/registry.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { put } from '../client/support/furnished.mjs';
import { contextOf, hookPayload } from '../support/hooks.js';
import { createSandbox } from '../support/sandbox.js';
import { asLines, reply } from '../watch/support.js';

const USER = '~/.claude/settings.json';
const PROJECT = '.claude/settings.json';
const OPUS = 'claude-opus-5-6';
const at = (autoCompactWindow) => ({ autoCompactWindow });
const forModel = (model, window) => ({ modelSettings: { [model]: at(window) } });

function siteWith(files, env = {}) {
  const box = createSandbox();
  put(box, typeof files === 'function' ? files(box) : files);
  return siteOf({ cwd: box.project, env: { ...box.env, ...env } });
}

describe("Claude Code's compaction point", () => {
  const CASES = [
    ['is 367,000 by default', {}, 367_000],
    ['is the setting less 33,000', { [USER]: at(200_000) }, 167_000],
    ['ignores a value under the minimum', { [USER]: at(200_000), [PROJECT]: at(50_000) }, 167_000],
    ['ignores a number in quotes', { [USER]: at('200000') }, 367_000],
    ['is capped by the window', { [USER]: at(5_000_000) }, 967_000],
    ['takes local settings first', { [PROJECT]: at(200_000), '.claude/settings.local.json': at(300_000) }, 267_000],
    ["takes the model's own key", { [USER]: { ...at(200_000), ...forModel(OPUS, 300_000) } }, 267_000],
    ["takes its family's key", { [USER]: forModel('opus', 300_000) }, 267_000],
    ["ignores another model's key", { [USER]: forModel('claude-sonnet-5-6', 300_000) }, 367_000],
    ["takes the project's before the model's", { [USER]: forModel(OPUS, 300_000), [PROJECT]: at(200_000) }, 167_000],
    ['is the default again with "auto"', { [USER]: { ...at(200_000), ...forModel(OPUS, 'auto') } }, 367_000],
    ['takes the variable first', { [USER]: at(200_000) }, 67_000, { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '50000' }],
    ['takes it from settings too', { [USER]: { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '250000' } } }, 217_000],
    ['is never reached when switched off', { [USER]: { ...at(200_000), autoCompactEnabled: false } }, Infinity],
  ];
  for (const [title, files, expected, env] of CASES) {
    it(title, () => {
      expect(findClient('claude-code').tuning.compaction.inForce(siteWith(files, env), OPUS).value).to.equal(expected);
    });
  }

  for (const settings of [at(200_000), forModel(OPUS, 200_000)]) {
    it(`is followed by context-watch, under ${Object.keys(settings)}`, async () => {
      const box = createSandbox();
      const transcript = path.join(box.root, 'session.jsonl');
      fs.writeFileSync(transcript, asLines([reply(140_000, OPUS)]));
      const input = hookPayload('user-prompt-submit', { transcript_path: transcript, cwd: box.project });
      expect((await box.run(['context-watch'], { input })).stdout).to.equal('');
      put(box, { [USER]: settings });
      expect(contextOf(await box.run(['context-watch'], { input }))).to.include('140,000');
    });
  }
});

describe("Claude Code's cache lifetime", () => {
  it('follows the variables that win, then the setting, then the one that loses', () => {
    const lifetime = (settings, env) =>
      findClient('claude-code').tuning.cache.inForce(siteWith({ [USER]: settings }, env)).value;
    expect(lifetime({})).to.equal(undefined);
    expect(lifetime({}, { ENABLE_PROMPT_CACHING_1H: '1' })).to.equal('1h');
    expect(lifetime({ promptCacheTtl: '5m' }, { ENABLE_PROMPT_CACHING_1H: '1' })).to.equal('5m');
    expect(lifetime({ promptCacheTtl: '5m' }, { CLAUDE_CODE_PROMPT_CACHE_TTL: '1h' })).to.equal('1h');
    expect(lifetime({ promptCacheTtl: '1h' }, { FORCE_PROMPT_CACHING_5M: '1' })).to.equal('5m');
  });
});

describe("the other clients' compaction point", () => {
  const pointOf = (id, files) => findClient(id).tuning.compaction.inForce(siteWith(files), undefined, 258_400).value;
  const limit = (tokens) => `model_auto_compact_token_limit = ${tokens}\n`;

  it("is Codex's limit, in a trusted project that project's, and never above the default", () => {
    const trust = (box) => `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n`;
    const own = { '.codex/config.toml': limit(120_000) };
    expect(pointOf('codex', {})).to.equal(244_800);
    expect(pointOf('codex', { '~/.codex/config.toml': limit(900_000) })).to.equal(244_800);
    expect(pointOf('codex', { ...own, '~/.codex/config.toml': limit(160_000) })).to.equal(160_000);
    expect(pointOf('codex', (box) => ({ ...own, '~/.codex/config.toml': trust(box) }))).to.equal(120_000);
  });

  it("is Gemini CLI's share of its window", () => {
    expect(pointOf('gemini', {})).to.equal(524_288);
    expect(pointOf('gemini', { '~/.gemini/settings.json': { model: { compressionThreshold: 0.25 } } })).to.equal(
      262_144,
    );
  });
});
