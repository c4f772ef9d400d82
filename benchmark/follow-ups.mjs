// What real prompts bring: `node benchmark/follow-ups.mjs --mirrors DIR [--plans DIR] [--release DIR] [--pushes FILE] HOME...`.
//
// Each HOME, named OWNER+NAME, holds a repository's published sessions, and MIRRORS/OWNER+NAME/repo is its git folder.
// Its instruction file is slimmed by the rules, and by PLANS/OWNER+NAME.json. For memories, the file's sentences are
// stored instead. Every prompt goes to the real hook in a context that holds nothing, so that no earlier push can hide
// a match. "Steering" are the model-written prompts of fixtures/follow-ups.json, which have no subject of their own.
// The tokens are those of each session replayed in order, and --pushes writes what was pushed then, for a judge.
// --release runs a built checkout of an earlier release beside this one.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { createRepository } from './support/instructions.mjs';
import { writeStore } from './support/memories.mjs';
import { connect } from './support/prompt-hook.mjs';
import { sessionsIn } from './support/published-prompts.mjs';
import { repositoryRoot } from './support/scratch.mjs';
import { mean, percent, printTable } from './support/table.mjs';

const text = { type: 'string' };
const { values, positionals: homes } = parseArgs({
  options: { mirrors: text, plans: text, release: text, pushes: text },
  allowPositionals: true,
});
if (!values.mirrors || homes.length === 0) throw new Error('Give --mirrors DIR and at least one HOME.');

const STEERING = JSON.parse(fs.readFileSync(new URL('fixtures/follow-ups.json', import.meta.url), 'utf8'));
const SHORT_CHARACTERS = 60;
/** A first task that matches nothing. */
const OPENER = 'Compose limericks concerning walruses';
const DAY_MS = 86_400_000;

function instructionsOf(name) {
  const git = (...args) =>
    execFileSync('git', ['-C', path.join(values.mirrors, name, 'repo'), ...args], { encoding: 'utf8' });
  const [file] = git('ls-tree', '--name-only', 'HEAD', 'AGENTS.md', 'CLAUDE.md').split('\n');
  if (!file) throw new Error(`${name} has no instruction file at its root. Leave it out.`);
  return git('show', `HEAD:${file}`);
}

function slimmed(name, planFile) {
  const repository = createRepository(instructionsOf(name));
  repository.slim(planFile);
  return repository;
}

function remembered(name) {
  const repository = createRepository();
  const records = instructionsOf(name)
    .split('\n')
    .map((line) => line.replace(/^\s*([-*]|\d+\.) /, ''))
    .filter((line) => /^[A-Z*`].{58,298}[^:]$/.test(line))
    .map((text, at) => ({ id: randomUUID(), scope: 'org', text, createdAt: at * DAY_MS, updatedAt: at * DAY_MS }));
  writeStore(path.join(repository.home, '.thrift', 'memories.jsonl'), records);
  return repository;
}

const WAYS = {
  'Topics, by the rules': (name) => slimmed(name),
  ...(values.plans && { 'Topics, by a plan': (name) => slimmed(name, path.join(values.plans, `${name}.json`)) }),
  Memories: remembered,
};

/** A line that only names a topic does not count. */
const bringsText = (pushed) => /^- |, whole: do not open it\]$/m.test(pushed);

async function replay(repository, sessions, checkout) {
  const { push, close } = await connect(repository, checkout);
  async function brings(prompt, isLater) {
    const session = randomUUID();
    if (isLater) await push(OPENER, session);
    return bringsText(await push(prompt, session));
  }
  const results = { first: [], later: [], short: [], steering: [], steeringFirst: [], tokens: [], pushes: [] };
  for (const prompt of STEERING) {
    results.steering.push(await brings(prompt, true));
    results.steeringFirst.push(await brings(prompt, false));
  }
  for (const turns of sessions) {
    const session = randomUUID();
    let tokens = 0;
    for (const [at, { prompt, lastReply, isRepeat }] of turns.entries()) {
      const pushed = await push(prompt, session);
      tokens += countTokens(pushed);
      if (isRepeat) continue;
      if (pushed) results.pushes.push({ prompt, previousPrompt: turns[at - 1]?.prompt, lastReply, pushed });
      const hasBrought = at === 0 ? bringsText(pushed) : await brings(prompt, true);
      results[at === 0 ? 'first' : 'later'].push(hasBrought);
      if (at > 0 && prompt.length <= SHORT_CHARACTERS) results.short.push(hasBrought);
    }
    results.tokens.push(tokens);
  }
  await close();
  return results;
}

const checkouts = { now: repositoryRoot, ...(values.release && { release: values.release }) };
const repositories = homes.map((home) => ({ name: path.basename(home), sessions: sessionsIn(home) }));
const table = [];
const pushes = [];
for (const [way, prepare] of Object.entries(WAYS)) {
  for (const [version, checkout] of Object.entries(checkouts)) {
    const results = [];
    for (const { name, sessions } of repositories) results.push(await replay(prepare(name), sessions, checkout));
    const all = (field) => results.flatMap((result) => result[field]);
    const shareOf = (field) => `${percent(mean(all(field), Number))} of ${all(field).length}`;
    const shares = ['first', 'later', 'short', 'steering', 'steeringFirst'].map(shareOf);
    table.push([`${way}, ${version}`, ...shares, Math.round(mean(all('tokens'), Number))]);
    if (version === 'now') pushes.push(...all('pushes').map((one) => JSON.stringify({ way, ...one })));
  }
}
printTable(['', 'First', 'Later', 'Later and short', 'Steering', 'Steering, as first', 'Tokens a session'], table);
if (values.pushes) fs.writeFileSync(values.pushes, `${pushes.join('\n')}\n`);
