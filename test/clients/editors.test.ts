import { expect } from 'chai';
import { layOut, marked } from './lay-out.js';

const rule = (frontMatter, body = 'A rule.') => `---\n${frontMatter}\n---\n${body}`;

/** Each file that the client loads, with "start" or its condition. */
function triggers(client, layout, subfolders) {
  const { load, nameOf } = layOut(layout);
  const { files } = load(client, subfolders);
  return Object.fromEntries(
    files.map((file) => [nameOf(file.source.path), file.load === 'start' ? 'start' : file.note]),
  );
}

const NESTED = 'when a file in its folder is touched';
const allAtStart = (names) => Object.fromEntries(names.map((name) => [name, 'start']));

describe('the editors', () => {
  it('Cursor sends a rule according to its front matter, and ignores .md rules', () => {
    const files = {
      ...marked('AGENTS.md', '.cursorrules', 'CLAUDE.md', 'x/AGENTS.md', '.cursor/rules/plain.md'),
      '.cursor/rules/deep/always.mdc': rule('globs: *.ts\nalwaysApply: true'),
      '.cursor/rules/commas.mdc': rule('globs: *.ts, *.{js,jsx}\nalwaysApply: false'),
      '.cursor/rules/list.mdc': rule('globs:\n  - "a/**"'),
      '.cursor/rules/chosen.mdc': rule('description: For releases: all steps\nglobs:'),
      '.cursor/rules/bare.mdc': 'No front matter.',
      'x/.cursor/rules/own.mdc': rule('alwaysApply: true'),
    };
    expect(triggers('cursor', { files }, ['x'])).to.deep.equal({
      ...allAtStart(['AGENTS.md', 'CLAUDE.md', '.cursorrules', '.cursor/rules/deep/always.mdc']),
      '.cursor/rules/commas.mdc': 'for *.ts, *.{js,jsx}',
      '.cursor/rules/list.mdc': 'for a/**',
      '.cursor/rules/chosen.mdc': 'when the agent chooses it',
      '.cursor/rules/bare.mdc': 'when mentioned',
      'x/AGENTS.md': NESTED,
      'x/.cursor/rules/own.mdc': NESTED,
    });
  });

  it('Windsurf sends always_on rules from as far up as the git root', () => {
    const plain = ['app/AGENTS.md', 'app/.windsurfrules', '~/.codeium/windsurf/memories/global_rules.md'];
    const files = {
      ...marked(...plain, 'app/x/AGENTS.md'),
      '../.windsurf/rules/above.md': rule('trigger: always_on'),
      '.windsurf/rules/root.md': rule('trigger: always_on'),
      'app/.devin/rules/new.md': rule('trigger: "always_on"'),
      'app/.windsurf/rules/glob.md': rule('trigger: glob\nglobs: *.py'),
      'app/.windsurf/rules/model.md': rule('trigger: model_decision'),
      'app/.windsurf/rules/manual.md': rule('trigger: manual'),
    };
    expect(triggers('windsurf', { files, cwd: 'app' }, ['app/x'])).to.deep.equal({
      ...allAtStart([...plain, '.windsurf/rules/root.md', 'app/.devin/rules/new.md']),
      'app/.windsurf/rules/glob.md': 'for *.py',
      'app/.windsurf/rules/model.md': 'when the agent chooses it',
      'app/.windsurf/rules/manual.md': 'when mentioned',
      'app/x/AGENTS.md': NESTED,
    });
  });

  it('Windsurf cuts the global rules at 6,000 characters and a rule at 12,000', () => {
    const long = 'x'.repeat(12_010);
    const { load } = layOut({
      files: {
        '~/.codeium/windsurf/memories/global_rules.md': long,
        '.windsurf/rules/a.md': rule('trigger: always_on', long),
      },
    });
    expect(load('windsurf').files.map((file) => [file.sentText().length, file.cut.text.length])).to.deep.equal([
      [6000, 6010],
      [12_000, 10],
    ]);
  });

  it("Cline sends its rule folders and other editors' files", () => {
    const plain = [
      ...['.clinerules/a.md', '.clinerules/b.txt', '.cline/rules/c.md', 'AGENTS.md', '.cursorrules', '.windsurfrules'],
      ...['~/Documents/Cline/Rules/d.md', '~/.agents/AGENTS.md'],
    ];
    const files = {
      ...marked(...plain, '.clinerules/data.json', '.clinerules/workflows/release.md', 'CLAUDE.md'),
      '.clinerules/scoped.md': rule('paths: [src/**]'),
    };
    expect(triggers('cline', { files })).to.deep.equal({
      ...allAtStart(plain),
      '.clinerules/scoped.md': 'for src/**',
      '.clinerules/workflows/release.md': 'when mentioned',
    });
    expect(triggers('cline', { files: marked('.clinerules') })).to.deep.equal({ '.clinerules': 'start' });
  });

  it("Copilot sends its own files, Claude Code's, and instructions that apply to everything", () => {
    const plain = [
      ...['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
      ...['~/.claude/CLAUDE.md', '.claude/rules/plain.md'],
    ];
    const files = {
      ...marked(...plain, 'GEMINI.md', '.github/instructions/none.instructions.md', '.github/instructions/other.md'),
      '.github/instructions/deep/all.instructions.md': rule("applyTo: '**'"),
      '~/.copilot/instructions/cs.instructions.md': rule('applyTo: "**/*.cs"'),
      '.claude/rules/scoped.md': rule('paths: src/**'),
    };
    expect(triggers('copilot', { files })).to.deep.equal({
      ...allAtStart([...plain, '.github/instructions/deep/all.instructions.md']),
      '.github/instructions/none.instructions.md': 'when mentioned',
      '~/.copilot/instructions/cs.instructions.md': 'for **/*.cs',
      '.claude/rules/scoped.md': 'for src/**',
    });
  });
});
