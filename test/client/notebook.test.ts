import { expect } from 'chai';
import { DEFAULT_CLIENT } from '../../src/lib/clients/registry.js';
import { notebooksLoadedFor } from '../../src/lib/notebook/loaded.js';
import { createDesk, definitionOf } from '../notebook/desk.js';
import { occurrences, runClaude } from './support/wire.mjs';

const AGENTS = ['scout', 'QA Tester', 'forgetful'];
const spawnOf = (agent) => ({
  name: 'Agent',
  input: { subagent_type: agent, description: 'work', prompt: `Work as ${agent}.`, run_in_background: false },
});

describe('notebooks in the real Claude Code', () => {
  for (const [env, expected] of [
    [{}, [true, true, false]],
    [{ CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' }, [false, false, false]],
  ] as const) {
    it(`are sent, title to newest entry, exactly where Thrift says so, with ${JSON.stringify(env)}`, async () => {
      const desk = createDesk({
        '.claude/agents/a.md': definitionOf('scout'),
        '.claude/agents/b.md': definitionOf('QA Tester'),
        '.claude/agents/c.md': definitionOf('forgetful', ''),
      });
      for (const agent of AGENTS) {
        for (let at = 0; at < 70; at++) desk.append(`${'Long words. '.repeat(40)}Entry ${at} of ${agent}.`, { agent });
      }
      const script = [{ when: 'delegate now', tools: AGENTS.map(spawnOf) }];
      const { requests } = await runClaude(desk, { prompts: ['delegate now'], script, env });

      const place = { cwd: desk.project, env: { ...desk.env, ...env } };
      const isSent = (agent) => {
        const whole = desk.read({ agent }).text.trim();
        return requests.some((request) => occurrences(request, whole) > 0);
      };
      expect(AGENTS.map(isSent)).to.deep.equal(expected);
      expect(AGENTS.map((agent) => notebooksLoadedFor(DEFAULT_CLIENT, agent, place).length > 0)).to.deep.equal(
        expected,
      );
    });
  }
});
