import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { writeFiles } from '../support/sandbox.js';
import { createDesk, definitionOf, NOTEBOOK, numbered, stamped } from './desk.js';

describe('writing a notebook', () => {
  it('adds an entry under its timestamp, once', () => {
    const desk = createDesk();
    expect(desk.append('Use Zod.')).to.include({ timestamp: '2026-02-09 12:34:56', preview: 'Use Zod.', lines: 4 });
    expect(desk.append(' Use Zod.\r\n').duplicate).to.equal(true);
    expect(desk.textOf()).to.equal('# Notebook of scout\n\n## [2026-02-09 12:34:56]\nUse Zod.\n');
    expect(desk.append('Use').duplicate).to.equal(false);
  });

  it('keeps the lines that a write removes, and a backup on request', () => {
    const desk = createDesk({ [NOTEBOOK]: '# Scout\n- stays\n- goes\n- goes too\n' });
    expect(desk.write('# Scout\n- stays')).to.include({ lines: 2, removedLines: 2, backupPath: undefined });
    expect(desk.write('', { backup: true })).to.include({ lines: 0, removedLines: 2 });
    expect(desk.textOf('MEMORY.md.backup')).to.equal('# Scout\n- stays\n');
    expect(desk.textOf('MEMORY.removed.txt')).to.include('- goes\n- goes too\n').and.include('- stays');
    expect(desk.search('goes').totalMatches).to.equal(0);
  });

  it('moves the oldest entries to the archive past 200 lines', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(49) });
    expect(desk.append('The last that fits.')).to.include({ lines: 200, archivedLines: 0 });
    const { lines, archivedLines } = desk.append('One more.');
    expect(lines).to.be.within(157, 160);
    expect(archivedLines).to.be.above(40);
    expect(desk.textOf()).to.match(/^# Scout\n\n## \[.*\]\nFinding \d+ begins/);
    expect(desk.search('finding 0 ENDS').matches).to.deep.equal([
      { file: 'MEMORY.archive.md', line: 3, text: 'Finding 0 ends.' },
    ]);
  });

  it('cuts one long hand-written section between its items, and repeats its heading', () => {
    const desk = createDesk();
    desk.write(`# Scout\n\n## Patterns\n${numbered(150, (at) => `- item ${at}\n  more ${at}`)}`);
    expect(desk.textOf()).to.match(/^# Scout\n\n## Patterns\n- item 72\n/);
    expect(desk.write(numbered(250, (at) => `line ${at}`))).to.include({ lines: 160, archivedLines: 90 });
  });

  it('sends an entry that could never fit straight to the archive', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(3) });
    const entry = numbered(300, (at) => `step ${at}`);
    expect(desk.append(entry).entryArchived).to.equal(true);
    expect(desk.append(entry).duplicate).to.equal(true);
    expect(desk.textOf()).to.equal(stamped(3));
    expect(desk.textOf('MEMORY.archive.md')).to.include(entry);
  });

  it('starts a further archive when one is full', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(60) });
    fs.writeFileSync(desk.fileAt('MEMORY.archive.md'), 'Finding 0 of old.\n'.repeat(20_000));
    expect(desk.append('New.').archivePath).to.match(/MEMORY\.archive-2\.md$/);
    expect(desk.search('Finding 0').matches[0].file).to.equal('MEMORY.archive-2.md');
  });

  it('stays within what the client loads, and keeps every entry whole in one place', () => {
    const line = fc.oneof(
      fc.constantFrom('', '```', '# Title', '## Heading', '- item', '<!--', '---', '| a | b |'),
      fc.integer({ min: 1, max: 70 }).map((count) => 'words '.repeat(count).trim()),
    );
    const entries = fc.array(fc.array(line, { maxLength: 35, size: 'max' }), { minLength: 12, maxLength: 20 });
    const property = fc.property(entries, (bodies) => {
      const desk = createDesk();
      const texts = bodies.map((lines, at) => [`start ${at}`, ...lines, `end ${at}.`].join('\n'));
      for (const text of texts) {
        expect(desk.append(text).lines).to.be.at.most(200);
        expect(desk.textOf().length).to.be.below(25_000);
      }
      const everything = desk.textOf('MEMORY.archive.md') + desk.textOf();
      for (const text of texts) expect(everything.split(text)).to.have.length(2);
    });
    fc.assert(property, { seed: 6, numRuns: 12 });
  });

  for (const [form, encode] of Object.entries({
    'CRLF and a BOM': (text) => Buffer.from(`\ufeff${text}\n`.replaceAll('\n', '\r\n')),
    'no final newline': (text) => Buffer.from(text),
    'UTF-16': (text) => Buffer.from(`\ufeff${text}\n`, 'utf16le'),
    'Windows-1252': (text) => Buffer.from(`${text}\n`, 'latin1'),
  })) {
    it(`keeps the form of a file with ${form}`, () => {
      const desk = createDesk({ [NOTEBOOK]: encode('# Revisão\n- um') });
      desk.append('três');
      expect(fs.readFileSync(desk.fileAt())).to.deep.equal(encode('# Revisão\n- um\n\n## [2026-02-09 12:34:56]\ntrês'));
      expect(desk.write('# Revisão\n- um\n').removedLines).to.equal(2);
      expect(fs.readFileSync(desk.fileAt())).to.deep.equal(encode('# Revisão\n- um'));
    });
  }

  it('refuses secrets and over-long text, and writes nothing', () => {
    const desk = createDesk();
    for (const change of [desk.append, desk.write]) {
      expect(() => change('password=hunter22')).to.throw(/seems to hold/);
      expect(() => change('word '.repeat(3300))).to.throw(/limit is 16,000/);
    }
    expect(() => desk.append(' ')).to.throw(/empty/);
    expect(fs.readdirSync(desk.project)).to.deep.equal(['.git']);
    expect(desk.append('password=hunter22', { allowSecret: true }).lines).to.equal(4);
  });
});

describe("a notebook's place", () => {
  it('follows the normalised name', () => {
    const desk = createDesk();
    const names = [
      'Sentinel',
      'QA-Tester',
      'My Agent',
      '审查',
      '测试',
      'Revisa\u0303o',
      '../../up',
      'CON',
      'C#',
      'C++',
    ];
    const folders = [...names, undefined].map((agent) => desk.append('x', { agent }).path.split('/')[2]);
    expect(folders.join(' ')).to.equal('sentinel qa-tester my-agent 审查 测试 revisão up con-agent c# c++ unknown');
    expect(() => desk.append('x', { agent: '..' })).to.throw(/no letter or digit/);
    expect(() => desk.append('x', { agent: 'a'.repeat(300) })).to.throw(/200 bytes/);
  });

  it('is spelled as Claude Code spells it for an agent that it loads', () => {
    const desk = createDesk({ '.claude/agents/qa.md': definitionOf('QA-Tester') });
    expect(desk.append('x', { agent: 'qa tester' }).path).to.equal('.claude/agent-memory/QA-Tester/MEMORY.md');
  });

  it('is the nearest one from a subfolder, and else at the root', () => {
    const desk = createDesk({ [`web/${NOTEBOOK}`]: '# Web\n' });
    desk.place.cwd = path.join(desk.project, 'web');
    expect(desk.append('x').path).to.equal(`web/${NOTEBOOK}`);
    expect(desk.append('x', { agent: 'other' }).path).to.equal('.claude/agent-memory/other/MEMORY.md');
  });

  for (const link of ['.claude', '.claude/agent-memory', '.claude/agent-memory/scout', NOTEBOOK]) {
    it(`is never reached through a link out at ${link}`, async () => {
      const desk = createDesk();
      const outside = path.join(desk.root, 'outside');
      writeFiles(outside, { [NOTEBOOK]: 'private diary\n' });
      fs.mkdirSync(path.dirname(path.join(desk.project, link)), { recursive: true });
      fs.symlinkSync(path.join(outside, link), path.join(desk.project, link));
      for (const use of [
        () => desk.read(),
        () => desk.search('diary'),
        () => desk.append('x'),
        () => desk.write('x'),
      ]) {
        expect(use).to.throw(/is a link/);
      }
      expect((await desk.json(['recall', 'private diary', '--agent-id', 'scout'])).text).to.equal('');
    });
  }

  it('does not write a backup through a link to another file of the project', () => {
    const desk = createDesk({ [NOTEBOOK]: 'old\n', 'README.md': 'read me' });
    fs.symlinkSync(path.join(desk.project, 'README.md'), desk.fileAt('MEMORY.md.backup'));
    expect(() => desk.write('new', { backup: true })).to.throw(/is a link/);
    expect(desk.textOf()).to.equal('old\n');
  });
});
