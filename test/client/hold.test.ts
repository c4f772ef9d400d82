import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { put } from './support/furnished.mjs';
import { occurrences, pluginFolder, runClaude, runClient } from './support/wire.mjs';

const RULE = 'Never touch the vendor folder.';
const PROMPT = 'Now add refunds.';
const LARGE = [{ when: RULE, repeat: true, text: 'Noted.', usage: { input_tokens: 190_000 } }];
const [STASH, UP, ENTER] = ['\x13', '\x1b[A', '\r'];

/** Dates all that the client has recorded three hours back, in place, since it may hold the file open. */
function goAway(folder) {
  for (const name of fs.readdirSync(folder, { recursive: true }).filter((it) => it.endsWith('.jsonl'))) {
    const file = path.join(folder, name);
    const earlier = (time) => new Date(Date.parse(time) - 3 * 3_600_000).toISOString();
    const text = fs.readFileSync(file, 'utf8').replace(/(?<="timestamp":")[\d-]+T[\d:]+\.\d{3}Z/g, earlier);
    fs.writeFileSync(file, text, { flag: 'r+' });
  }
}

/** Types a rule, leaves, is held, and then presses `keys`. Returns the request that carries the held prompt. */
async function returnTo(client, box, { args = [], ready, transcripts, keys }) {
  const sentBefore = [];
  async function drive(child, requests) {
    let screen = '';
    child.stdout.on('data', (text) => {
      screen += text;
    });
    const shows = (text) => stripVTControlCharacters(screen).replace(/\s/g, '').includes(text.replace(/\s/g, ''));
    const until = async (isDone) => {
      while (!isDone() && child.exitCode === null && child.signalCode === null) await sleep(100);
    };
    // Keys that come together are taken for a paste.
    async function press(...all) {
      for (const key of all) {
        await sleep(2000);
        child.stdin.write(key);
      }
    }
    await until(() => shows(ready));
    await press(RULE, ENTER);
    await until(() => shows('Noted.'));
    await sleep(3000);
    goAway(path.join(box.home, transcripts));
    await press(PROMPT, ENTER);
    await until(() => shows('Away 3 hours: this would resend 190,000 tokens'));
    sentBefore.push(...requests.filter((it) => occurrences(it, PROMPT) > 0));
    await press(...keys);
    await until(() => requests.some((it) => occurrences(it, PROMPT) > 0 && occurrences(it, RULE) > 0));
    await press('/exit', ENTER);
  }
  const options = { args, script: LARGE, terminal: true, env: { TERM: 'xterm' }, timeoutMs: 110_000, drive };
  const { requests } = await runClient(client, box, options);
  expect(sentBefore).to.deep.equal([]);
  return requests.find((it) => occurrences(it, PROMPT) > 0 && occurrences(it, RULE) > 0);
}

async function claudeBox({ isWired = true } = {}) {
  const box = createSandbox();
  const projects = { [box.project]: { hasTrustDialogAccepted: true } };
  put(box, {
    '~/.claude.json': { hasCompletedOnboarding: true, projects, customApiKeyResponses: { approved: ['sk-ant-dummy'] } },
  });
  if (isWired) await box.json(['init', '--client=claude-code']);
  await box.json(['tune', '--apply', '--yes', '--only=pause', '--client=claude-code']);
  return box;
}

const CLAUDE = { ready: '❯', transcripts: '.claude/projects', keys: [STASH, '/clear', ENTER, ENTER] };
const isHandedOver = (request) => occurrences(request, `<typed>${RULE}`) === 1;

describe('the hold before an expensive return', () => {
  it('lets Claude Code go on from the handoff after /clear, with the same prompt', async () => {
    expect(isHandedOver(await returnTo('claude-code', await claudeBox(), CLAUDE))).to.equal(true);
  });

  it('does so through the plugin too', async () => {
    const options = { ...CLAUDE, args: ['--plugin-dir', pluginFolder] };
    expect(isHandedOver(await returnTo('claude-code', await claudeBox({ isWired: false }), options))).to.equal(true);
  });

  it('lets Claude Code go on in the old context when the prompt is sent again', async () => {
    expect(isHandedOver(await returnTo('claude-code', await claudeBox(), { ...CLAUDE, keys: [ENTER] }))).to.equal(
      false,
    );
  });

  it('never stops a headless Claude Code', async () => {
    const box = await claudeBox();
    await runClaude(box, { prompts: [RULE], script: LARGE });
    goAway(path.join(box.home, CLAUDE.transcripts));
    const { requests } = await runClaude(box, { prompts: [PROMPT], args: ['--continue'] });
    expect(occurrences(requests.at(-1), PROMPT)).to.equal(1);
  });

  it('lets Codex go on from the handoff after /clear, with the same prompt', async () => {
    const box = createSandbox();
    put(box, { '~/.codex/config.toml': `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n` });
    await box.json(['init', '--client=codex']);
    await box.json(['tune', '--apply', '--yes', '--only=pause', '--client=codex']);
    const keys = ['/clear', ENTER, UP, ENTER];
    const options = { args: ['--dangerously-bypass-hook-trust'], ready: '›', transcripts: '.codex/sessions', keys };
    expect(isHandedOver(await returnTo('codex', box, options))).to.equal(true);
  });
});
