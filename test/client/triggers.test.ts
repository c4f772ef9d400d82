import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { DEPLOY_RULE, MIGRATION_RULE, netOf, slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { createSandbox, thriftBin, writeFiles } from '../support/sandbox.js';
import {
  occurrences,
  pluginFolder,
  requestTokens,
  runClaude,
  runCodex,
  runCopilot,
  runGemini,
  runOpenCode,
} from './support/wire.mjs';

const DEPLOY = 'cd . && STAGE=1 touch deployed';
const counts = (requests, phrase) => requests.map((request) => occurrences(request, phrase));
const oneByOne = (calls) => calls.map(([name, input]) => ({ tools: [{ name, input }] }));
const slimmed = (name) => slimmedSandbox([], { name, text: TRIGGERED_HANDBOOK });

/** Each script writes two migrations, then deploys twice. `run` takes a sandbox and the script. */
const CLIENTS = {
  'claude-code': {
    name: 'CLAUDE.md',
    run: (box, script) => runClaude(box, { script, args: ['--allowedTools', 'Bash', 'Write'] }),
    script: ({ project }) =>
      oneByOne([
        ...[1, 2].map((at) => ['Write', { file_path: path.join(project, 'db', `${at}.sql`), content: 'x' }]),
        ...[1, 2].map(() => ['Bash', { command: DEPLOY }]),
      ]),
  },
  codex: {
    name: 'AGENTS.md',
    run: (box, script) =>
      runCodex(box, { script, args: ['--dangerously-bypass-hook-trust', '--sandbox', 'danger-full-access'] }),
    script: () =>
      [
        ...[1, 2].map((at) => `apply_patch("*** Begin Patch\\n*** Add File: db/${at}.sql\\n+x\\n*** End Patch")`),
        ...[1, 2].map(() => `exec_command({cmd: "${DEPLOY}"})`),
      ].map((call) => ({ code: `text(await tools.${call})` })),
  },
  gemini: {
    name: 'GEMINI.md',
    run: (box, script) => runGemini(box, { script, args: ['--yolo'] }),
    script: () =>
      oneByOne([
        ...[1, 2].map((at) => ['write_file', { file_path: `db/${at}.sql`, content: 'x' }]),
        ...[1, 2].map(() => ['run_shell_command', { command: DEPLOY }]),
      ]),
  },
  'copilot-cli': {
    name: 'AGENTS.md',
    run: (box, script) => runCopilot(box, { script }),
    script({ project }) {
      fs.mkdirSync(path.join(project, 'db'));
      return oneByOne([
        ...[1, 2].map((at) => ['create', { path: path.join(project, 'db', `${at}.sql`), file_text: 'x' }]),
        ...[1, 2].map(() => ['bash', { command: DEPLOY, description: 'Deploy' }]),
      ]);
    },
  },
  opencode: {
    name: 'AGENTS.md',
    run: (box, script) => runOpenCode(box, { script }),
    script: ({ project }) =>
      oneByOne([
        ...[1, 2].map((at) => ['write', { filePath: path.join(project, 'db', `${at}.sql`), content: 'x' }]),
        ...[1, 2].map(() => ['bash', { command: DEPLOY, description: 'Deploy' }]),
      ]),
  },
};

describe("a topic's triggers", () => {
  for (const [id, { name, run, script }] of Object.entries(CLIENTS)) {
    it(`bring it once by file and once before a command in ${id}, at the cost that the ledger says`, async () => {
      const box = await slimmed(name);
      await box.json(['init', '--client', id]);
      const steps = script(box);
      const hasDeployed = () => fs.existsSync(path.join(box.project, 'deployed'));
      let ranAtFirst: boolean | undefined;
      const beforeRetry = () => {
        ranAtFirst ??= hasDeployed();
        return true;
      };
      const { requests } = await run(box, [...steps.slice(0, 3), { ...steps[3], when: beforeRetry }]);
      expect(counts(requests, MIGRATION_RULE)).to.deep.equal([0, 1, 1, 1, 1]);
      expect(counts(requests, DEPLOY_RULE)).to.deep.equal([0, 0, 0, 1, 1]);
      expect([ranAtFirst, hasDeployed()]).to.deep.equal([false, true]);

      const plain = createSandbox({ [name]: TRIGGERED_HANDBOOK });
      const without = await run(plain, script(plain).slice(0, 3));
      const wireTokens = requestTokens(without.requests.at(-1)) - requestTokens(requests.at(-1));
      console.log(`      net ${netOf(box)}, wire ${wireTokens}`);
      expect(netOf(box)).to.be.closeTo(wireTokens, Math.max(150, wireTokens / 10));
    });
  }

  it("reach a sub-agent through the plugin, from another folder, and leave the parent's context alone", async () => {
    const box = await slimmed('CLAUDE.md');
    writeFiles(box.project, { 'db/1.sql': 'x', 'web/a.ts': 'a' });
    const task = { description: 'd', prompt: 'look', subagent_type: 'general-purpose', run_in_background: false };
    const script = oneByOne([
      ['Agent', task],
      ['Read', { file_path: path.join(box.project, 'db', '1.sql') }],
    ]);
    const place = { home: box.home, project: path.join(box.project, 'web') };
    const { requests } = await runClaude(place, {
      script,
      args: ['--plugin-dir', pluginFolder, '--allowedTools', 'Read'],
    });
    expect(counts(requests, MIGRATION_RULE)).to.deep.equal([0, 0, 1, 0]);
  });

  it('come with the first prompt although the server is slow to start', async () => {
    const box = await slimmed('CLAUDE.md');
    await box.json(['init', '--client', 'claude-code']);
    const [file, slow] = ['.claude.json', 'slow.cjs'].map((name) => path.join(box.home, name));
    fs.writeFileSync(slow, `setTimeout(() => require(${JSON.stringify(thriftBin)}), 4000);`);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(thriftBin, slow));
    const { requests } = await runClaude(box, { prompts: ['add a migration'] });
    expect(counts(requests, MIGRATION_RULE)).to.deep.equal([1]);
  });

  it('let the command run when the server is broken', async () => {
    const box = await slimmed('CLAUDE.md');
    await box.json(['init', '--client', 'claude-code']);
    const file = path.join(box.home, '.claude.json');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('thrift.cjs', 'gone.cjs'));
    await CLIENTS['claude-code'].run(box, oneByOne([['Bash', { command: DEPLOY }]]));
    expect(fs.existsSync(path.join(box.project, 'deployed'))).to.equal(true);
  });
});
