import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { DEFAULT_CLIENT as client } from '../../src/lib/clients/registry.js';
import sessionContext from '../../src/lib/hooks/entries/session-context.js';
import toolContext from '../../src/lib/hooks/entries/tool-context.js';
import { parseHookFlags } from '../../src/lib/hooks/flags.js';
import { respond } from '../../src/lib/hooks/respond.js';
import { mayAct } from '../../src/lib/hooks/tool-gate.js';
import { writeFiles } from '../support/sandbox.js';
import { MIGRATION_RULE, slimmedSandbox, TRIGGERED_HANDBOOK } from './session.js';

const FILES = ['db/1.sql', 'tests/test_a.py', 'web/Dockerfile', 'caf\u00e9/a.ts', 'linked/gone.sql', 'README.md'];
const GLOBS = ['db/**', 'test_*.py', 'Dockerfile', 'cafe\u0301/', '*.{sql,py}', '"[a-z]eb/*"', '** !*.md'];
const ENTRIES = ['git push', 'make dep*', './d\u00e9ploy.sh', '"rm -rf, x"', '[', 'pytest'];
const COMMANDS = ['g"i"t p\\ush', 'rtk make deploy', 'sh d\u00e9ploy.sh', '[ a ]', 'eval "py"test', 'git status', 'ls'];

const some = (items) => fc.shuffledSubarray(items, { minLength: 1, maxLength: 3 });
const comments = fc
  .tuple(
    some(GLOBS),
    some(ENTRIES),
    fc.constantFrom(' ', '\n', `\n${' '.repeat(20)}`),
    fc.constantFrom('thrift', 'Thrift'),
  )
  .map(([globs, entries, gap, name]) =>
    [`paths${gap}${globs.join(gap)}`, `before:${gap}${entries.join(`,${gap}`)}`]
      .map((words) => `<!--${gap}${name}:${words}${gap}-->\n`)
      .join(''),
  );
const savings = fc.constantFrom(
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
);
const call = (hook_event_name, tool_name, tool_input) => ({ hook_event_name, tool_name, tool_input });
const calls = fc.constantFrom(
  ...COMMANDS.flatMap((command) => ['PreToolUse', 'PostToolUse'].map((event) => call(event, 'Bash', { command }))),
  ...FILES.flatMap((file) => [
    call('PostToolUse', 'Edit', { file_path: `app/${file}` }),
    call('PostToolUse', 'Read', { file_path: `app/${file}` }),
    call('PostToolUse', 'Bash', { command: `cd app && cat ${file}` }),
  ]),
);

describe("the tool hook's gate", () => {
  it('lets through every call at which the whole hook would speak', async () => {
    const box = await slimmedSandbox([], { name: 'app/CLAUDE.md', text: TRIGGERED_HANDBOOK });
    writeFiles(box.project, { 'CLAUDE.md': '@app/CLAUDE.md\n' });
    for (const file of FILES.filter((one) => !one.includes('gone'))) writeFiles(box.project, { [`app/${file}`]: 'x' });
    fs.symlinkSync(path.join(box.project, 'app/db'), path.join(box.project, 'app/linked'), 'junction');
    const topic = box.topicWith(MIGRATION_RULE);
    const report = (_, failure) => expect.fail(String(failure));
    const request = { client, flags: parseHookFlags([], () => {}), cwd: box.project, env: box.env, report };
    const seen = { spoken: 0, stopped: 0 };

    const property = fc.property(comments, savings, fc.array(calls, { minLength: 4 }), (written, save, tools) => {
      writeFiles(box.project, { [topic.path]: save(written + topic.text.replace(/.*thrift:paths.*\n/, '')) });
      const session = { session_id: randomUUID(), cwd: box.project };
      respond(sessionContext, { ...request, payload: { ...session, hook_event_name: 'SessionStart' } });
      for (const tool of tools) {
        const payload = { ...session, ...tool };
        let passes = true;
        try {
          passes = mayAct(client.hooks.read(payload, box.project, box.env), box.thriftHome);
        } catch {
          // The whole hook runs if the gate throws.
        }
        const speaks = !!respond(toolContext, { ...request, payload })?.stdout;
        if (speaks) expect(passes, JSON.stringify(tool)).to.equal(true);
        seen.spoken += Number(speaks);
        seen.stopped += Number(!passes);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(Math.min(seen.spoken, seen.stopped)).to.be.above(10);
  });
});
