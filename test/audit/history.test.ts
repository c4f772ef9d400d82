import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { auditProject } from '../../src/lib/audit/audit.js';
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { DEFAULT_CLIENT } from '../../src/lib/clients/registry.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { projectSessions } from '../../src/lib/conversations/sessions.js';
import { layOut, numberedLines } from '../clients/lay-out.js';
import { fixturePath } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { auditOf } from './run.js';

const TEXT = numberedLines(500);
const START = Date.UTC(2026, 0, 1);

function reply(id, minutes, { model = 'claude-opus-5-6', lifetime = '1h', cwd, speed } = {}) {
  const usage = { input_tokens: 3, speed, cache_creation: { [`ephemeral_${lifetime}_input_tokens`]: 9 } };
  const timestamp = new Date(START + minutes * 60_000).toISOString();
  return JSON.stringify({ type: 'assistant', timestamp, cwd, message: { id, model, usage } });
}

/** `transcripts` are named from the project's slug on. */
function historyOf(transcripts) {
  const files = (box) => {
    const entries = Object.entries(typeof transcripts === 'function' ? transcripts(box) : transcripts);
    const named = entries.map(([name, lines]) => [
      `~/.claude/projects/${slugOf(box.project)}${name}`,
      lines.join('\n'),
    ]);
    return { 'CLAUDE.md': TEXT, ...Object.fromEntries(named) };
  };
  return auditOf({ files }, { history: true }).history;
}

describe('audit --history', () => {
  it('prices a cache write and then a read for each request', () => {
    const history = historyOf({
      '/a.jsonl': [reply('1', 0), reply('1', 0), reply('2', 30), reply('3', 60)],
      '/b.jsonl': [reply('4', 24 * 60, { lifetime: '5m' })],
    });
    expect(history).to.include({ days: 2, sessions: 2, sessionsPerDay: 1, requests: 4, requestsPerSession: 2 });
    const cost = (referenceTokens(TEXT) * 1.53 * (8 + 0.2 + 0.2 + 5)) / 1e6;
    expect(history.costUsd).to.be.closeTo(cost, 1e-9);
    expect(history.monthlyCostUsd).to.be.closeTo(cost * 15, 1e-9);
  });

  it('prices each request at its own speed', () => {
    const history = historyOf({ '/a.jsonl': [reply('1', 0, { speed: 'fast' }), reply('2', 1, { speed: 'standard' })] });
    expect(history.costUsd).to.be.closeTo((referenceTokens(TEXT) * 1.53 * (16 + 0.2)) / 1e6, 1e-9);
  });

  it('writes again after a long pause, a compaction or a change of model', () => {
    const boundary = JSON.stringify({ type: 'system', subtype: 'compact_boundary' });
    const other = reply('4', 63, { model: 'claude-sonnet-5-6' });
    const { models } = historyOf({ '/a.jsonl': [reply('1', 0), reply('2', 61), boundary, reply('3', 62), other] });
    expect(models.map((use) => [use.cacheWrites, use.cacheReads])).to.deep.equal([
      [3, 0],
      [1, 0],
    ]);
  });

  it('charges sub-agents, except those that get no instruction files', () => {
    const history = historyOf({
      '/a.jsonl': [reply('1', 0)],
      '/a/subagents/agent-x.jsonl': [reply('2', 1)],
      '/a/subagents/agent-y.jsonl': [reply('3', 1)],
      '/a/subagents/agent-y.meta.json': ['{"agentType":"Explore"}'],
    });
    expect(history).to.include({ sessions: 1, subagents: 2, requests: 3 });
    expect(history.models[0].requests).to.equal(2);
  });

  it('shows an unknown price as unknown', () => {
    const history = historyOf({ '/a.jsonl': [reply('1', 0, { model: 'house-model' })] });
    expect([history.models[0].costUsd, history.costUsd, history.monthlyCostUsd]).to.deep.equal([null, null, null]);
  });

  it("counts a fork's copied requests once, and subfolders but not neighbours", () => {
    const history = historyOf((box) => ({
      '/a.jsonl': [reply('1', 0)],
      '/fork.jsonl': [reply('1', 0), reply('2', 1)],
      '-api/b.jsonl': [reply('3', 2, { cwd: path.join(box.project, 'api') })],
      '-old/c.jsonl': [reply('4', 3, { cwd: `${box.project}-old` })],
    }));
    expect(history).to.include({ sessions: 3, requests: 3 });
  });

  it('leaves out a sibling whose transcripts share the folder', () => {
    const { box, place, resolve } = layOut({ files: {} });
    const [ours, sibling] = ['外卖', '地图'].map((name) => path.join(box.root, name));
    const folder = resolve(`~/.claude/projects/${slugOf(sibling)}`);
    for (const made of [ours, sibling, folder]) fs.mkdirSync(made, { recursive: true });
    fs.writeFileSync(path.join(folder, 'a.jsonl'), reply('1', 0, { cwd: sibling }));
    const requestsIn = (cwd) => auditProject({ ...place, cwd, history: true }).history.requests;
    expect([requestsIn(ours), requestsIn(sibling)]).to.deep.equal([0, 1]);
  });

  it("ignores the letter case of a project's folder on Windows", () => {
    const { box, place, resolve } = layOut({ files: {} });
    const folder = resolve(`~/.claude/projects/${slugOf(box.project).toUpperCase()}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'a.jsonl'), reply('1', 0));
    const [site, actual] = [siteOf(place), process.platform];
    const foundOn = (platform) => {
      Object.defineProperty(process, 'platform', { value: platform });
      try {
        return projectSessions(DEFAULT_CLIENT, site).length;
      } finally {
        Object.defineProperty(process, 'platform', { value: actual });
      }
    };
    expect([foundOn('win32'), foundOn('linux')]).to.deep.equal([1, 0]);
  });

  it('reads past damaged, torn and huge lines', () => {
    const huge = JSON.stringify({ type: 'user', text: 'x'.repeat(17 * 1024 * 1024) });
    const padded = reply('2', 1).replace('{', `{${' '.repeat(2 * 1024 * 1024)}`);
    const lines = [`\ufeff${reply('1', 0)}\r`, '{"usage":', '["usage"]', huge, padded, reply('3', 2).slice(0, -5)];
    expect(historyOf({ '/a.jsonl': lines }).requests).to.equal(2);
  });

  it("reads the client's own transcripts", () => {
    const { box, place, resolve } = layOut({ files: { 'CLAUDE.md': TEXT } });
    fs.cpSync(fixturePath('claude-code', 'transcripts'), resolve(`~/.claude/projects/${slugOf(box.project)}`), {
      recursive: true,
    });
    const { history, projection } = auditProject({ ...place, history: true });
    expect(history).to.include({ sessions: 3, subagents: 1, days: 1 });
    expect(history.models.map((use) => use.model))
      .to.include('claude-opus-4-6')
      .and.not.include('<synthetic>');
    expect(projection.sessionsPerDay).to.equal(3);
  });

  it('keeps the assumed sessions when there is no transcript', () => {
    const { history, projection } = auditOf({ files: { 'CLAUDE.md': TEXT } }, { history: true });
    expect([history.sessions, history.costUsd, projection.sessionsPerDay]).to.deep.equal([0, null, 10]);
  });
});
