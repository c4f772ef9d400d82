import path from 'node:path';
import { expect } from 'chai';
import { itemOf, MIGRATION_RULE, slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { writeFiles } from '../support/sandbox.js';
import { occurrences, pluginFolder, runClaude } from './support/wire.mjs';

describe("a topic's native copy in Claude Code", () => {
  for (const [who, args] of [
    ['without Thrift', []],
    ['with its hooks too', ['--plugin-dir', pluginFolder]],
  ]) {
    it(`arrives once, at a matching file, ${who}`, async () => {
      const box = await slimmedSandbox([], { text: TRIGGERED_HANDBOOK });
      await box.json(['slim', '--native', 'claude-code', '--apply']);
      writeFiles(box.project, { 'db/1.sql': 'x' });
      const script = [{ tools: [{ name: 'Read', input: { file_path: path.join(box.project, 'db', '1.sql') } }] }];
      const { requests } = await runClaude(box, {
        script,
        args,
        prompts: ['add two migrations', 'fix the migrations'],
      });
      expect(requests.map((request) => occurrences(request, MIGRATION_RULE))).to.deep.equal([0, 1, 1]);
      if (args.length > 0) expect(itemOf(box, 'topics')).to.be.within(-70, -30);
      if (args.length > 0) expect(occurrences(requests[0], 'topics/migrations.md for this')).to.equal(1);
    });
  }

  const read = (file) => (box) => ({ name: 'Read', input: { file_path: path.join(box.project, file) } });
  const bash = (command) => () => ({ name: 'Bash', input: { command } });
  for (const [way, call, start = '.'] of [
    ['a plain cat', bash('cat db/1.sql')],
    ['a redirect, which the client does not follow', bash('echo x > db/2.sql')],
    ["a router's folder", read('app/[id]/page.js')],
    ['a file outside the folder where the client started', read('db/1.sql'), 'app'],
  ]) {
    it(`arrives once at ${way}`, async () => {
      const box = await slimmedSandbox([], { text: TRIGGERED_HANDBOOK.replace('db/**', 'db/** app/[id]/**') });
      await box.json(['slim', '--native', 'claude-code', '--apply']);
      writeFiles(box.project, { 'db/1.sql': 'x', 'app/[id]/page.js': 'x' });
      const place = { ...box, project: path.join(box.project, start) };
      const args = ['--plugin-dir', pluginFolder, '--allowedTools', 'Bash,Read'];
      const { requests } = await runClaude(place, { script: [{ tools: [call(box)] }], args });
      expect(requests.map((request) => occurrences(request, MIGRATION_RULE))).to.deep.equal([0, 1]);
    });
  }
});
