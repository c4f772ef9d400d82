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
    });
  }
});
