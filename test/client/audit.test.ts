import { expect } from 'chai';
import { auditProject } from '../../src/lib/audit/audit.js';
import { standing } from '../../src/lib/clients/claude-code/standing.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { agent, clientOf, pathsOf } from '../audit/run.js';
import { CLAUDE_CODE_LAYOUTS, shortName } from '../clients/claude-code-layouts.js';
import { layOut, marked, numberedLines } from '../clients/lay-out.js';
import { CODEX_LAYOUTS, COPILOT_LAYOUTS, GEMINI_LAYOUTS, OPENCODE_LAYOUTS } from '../clients/other-layouts.js';
import { referenceTokens } from '../support/tokens.js';
import { requestText, runClaude, runClient, runCodex, runCopilot, runGemini, runOpenCode } from './support/wire.mjs';

const ENTRY = /^Contents of (.+) \(.*\):\n\n([\s\S]*?)(?=\n\nContents of |\n<\/system-reminder>)/gm;

const placeOf = ({ box, place }) => ({ home: box.home, project: place.cwd });
const marksIn = (request) => [...requestText(request).matchAll(/\[\[([\w~./-]+\.md)\]\]/g)].map(([, name]) => name);

/** The files in a request, without the remarks that the client puts around auto-memory. */
function entriesOf(request) {
  return [...requestText(request).matchAll(ENTRY)].map(([, file, text]) => ({
    file,
    text: text.replace(/^Each line's leading.*\n\n|\n> \n> WARNING: .*$/g, ''),
  }));
}

describe('the audit equals what Claude Code sends:', () => {
  for (const layout of CLAUDE_CODE_LAYOUTS) {
    it(layout.title, async () => {
      const laid = layOut(layout);
      const { files } = clientOf(auditProject(laid.place), 'claude-code');
      const { requests } = await runClaude(placeOf(laid), { env: laid.extraEnv });
      const sent = entriesOf(requests[0]);

      const absolute = (file) => (file.startsWith('/') ? file : `${laid.place.cwd}/${file}`);
      const audited = files.filter(({ load }) => load === 'start').map(({ path, tokens }) => [absolute(path), tokens]);
      expect(audited).to.have.deep.members(sent.map(({ file, text }) => [file, referenceTokens(text)]));
      expect(sent.map(({ file }) => shortName(laid.nameOf(file)))).to.have.members(layout.sent);
    });
  }

  it('files on demand, once their folder is touched', async () => {
    const files = {
      ...marked('AGENTS.md', 'a/AGENTS.md', 'a/CLAUDE.md', 'b/AGENTS.md', 'b/.claude/rules/r.md', 'a/x.txt', 'b/x.txt'),
      '.claude/rules/scoped.md': '---\npaths: a/**\n---\n[[.claude/rules/scoped.md]]',
    };
    const laid = layOut({ files });
    const report = auditProject(laid.place);
    const tools = ['a/x.txt', 'b/x.txt'].map((file_path) => ({ name: 'Read', input: { file_path } }));
    const { requests } = await runClaude(placeOf(laid), { script: [{ when: 'hello', tools }] });
    expect(marksIn(requests[0])).to.deep.equal(['AGENTS.md']);
    expect(marksIn(requests[1])).to.have.members(['AGENTS.md', ...pathsOf(report, 'claude-code', 'on-demand')]);
  });

  it("the lines about skills, commands and agents, a plugin's too", async () => {
    const skill = (fields) => `---\n${fields}\n---\nSteps.`;
    const laid = layOut({
      files: {
        '.claude/skills/ship/SKILL.md': skill('name: release\ndescription: OURS: ships.\nwhen_to_use: On Fridays.'),
        '.claude/skills/long/SKILL.md': skill(`description: OURS ${'word '.repeat(400)}`),
        '.claude/skills/off/SKILL.md': skill('description: OURS off\ndisable-model-invocation: true'),
        '.claude/skills/twin/SKILL.md': skill('description: OURS in the project'),
        '~/.claude/skills/twin/SKILL.md': skill('description: OURS at home'),
        '.claude/commands/git/sync.md': `# OURS ${'long '.repeat(40)}`,
        '.claude/agents/qa.md': skill('name: qa\ndescription: OURS checks.\ntools: Read, Grep'),
        '~/shop/.claude-plugin/marketplace.json':
          '{"name":"shop","owner":{"name":"dev"},"plugins":[{"name":"kit","source":"./kit"}]}',
        '~/shop/kit/.claude-plugin/plugin.json': '{"name":"kit","version":"1.0.0"}',
        '~/shop/kit/commands/lint.md': skill('description: OURS lints.'),
      },
    });
    await runClient('claude-code', placeOf(laid), { args: ['plugin', 'marketplace', 'add', laid.resolve('~/shop')] });
    await runClient('claude-code', placeOf(laid), { args: ['plugin', 'install', 'kit@shop'] });
    const { requests } = await runClaude(placeOf(laid));
    const listed = requestText(requests[0]).match(/^.*OURS.*$/gm);
    expect(listed).to.have.length(6);
    expect(standing.inventory(siteOf(laid.place)).definitions.map(({ listing }) => listing)).to.have.members(listed);
  });

  for (const [limit, settings, env, described] of [
    ['its share of a 1M window', {}, {}, 62],
    ['a 200k window', {}, { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' }, 0],
    ['skillListingBudgetFraction', { skillListingBudgetFraction: 0.02 }, {}, 146],
    ['SLASH_COMMAND_TOOL_CHAR_BUDGET', {}, { SLASH_COMMAND_TOOL_CHAR_BUDGET: '15000' }, 22],
  ] as const) {
    it(`150 skills, cut to ${limit}`, async () => {
      const skills = Array.from({ length: 150 }, (_, at) => [
        `.claude/skills/s${100 + at}/SKILL.md`,
        `---\ndescription: OURS ${'word '.repeat(at % 7 === 6 ? 10 : 80)}end\n---\nSteps.`,
      ]);
      const laid = layOut({
        files: { ...Object.fromEntries(skills), '.claude/settings.json': JSON.stringify(settings) },
        env,
      });
      const { requests } = await runClaude(placeOf(laid), { env });
      const listed = requestText(requests[0]).match(/^- s\d{3}\b.*$/gm);
      expect(listed.filter((line) => line.includes('OURS'))).to.have.length(described);
      const { descriptionTokens } = clientOf(auditProject(laid.place), 'claude-code');
      const sent = listed.reduce((total, line) => total + referenceTokens(line), 0);
      expect(descriptionTokens).to.be.closeTo(sent, sent / 50);
    });
  }

  it('a notebook, to its agent alone, and the history of that session', async () => {
    const files = {
      ...marked('CLAUDE.md'),
      '.claude/agents/tester.md': agent('qa', 'memory: project'),
      '.claude/agent-memory/qa/MEMORY.md': numberedLines(210, 'Lesson'),
    };
    const laid = layOut({ files });
    const input = { subagent_type: 'qa', description: 'Check', prompt: 'Check it.', run_in_background: false };
    const { requests } = await runClaude(placeOf(laid), {
      script: [{ when: 'hello', tools: [{ name: 'Agent', input }] }],
    });
    expect(requests.map((request) => requestText(request).match(/Lesson \d+$/gm)?.length ?? 0)).to.deep.equal([
      0, 200, 0,
    ]);

    const { notebooks, history } = auditProject({ ...laid.place, history: true });
    expect(notebooks[0]).to.include({ agent: 'qa', tokens: referenceTokens(numberedLines(200, 'Lesson')) });
    expect(history).to.include({ sessions: 1, subagents: 1, requests: requests.length });
  });
});

for (const [client, layouts, run] of [
  ['codex', CODEX_LAYOUTS, runCodex],
  ['gemini', GEMINI_LAYOUTS, runGemini],
  ['copilot-cli', COPILOT_LAYOUTS, runCopilot],
  ['opencode', OPENCODE_LAYOUTS, runOpenCode],
]) {
  describe(`the audit equals what ${client} sends:`, () => {
    for (const layout of layouts) {
      it(layout.title, async () => {
        const laid = layOut(layout);
        const { requests } = await run(placeOf(laid), { env: laid.extraEnv });
        const files = laid.load(client).files.filter(({ load }) => load === 'start');
        expect(marksIn(requests.at(-1))).to.deep.equal(files.map(({ source }) => laid.nameOf(source.path)));

        // Gemini CLI pastes an import over its `@` name, so a text is whole only up to there.
        const text = requestText(requests.at(-1));
        for (const file of files) expect(text).to.include(file.sentText().split('@')[0]);
        for (const file of files.filter(({ cut }) => cut))
          expect(text).to.not.include(file.sentText() + file.cut.text.slice(0, 2));
      });
    }
  });
}
