import fs from 'node:fs';
import { expect } from 'chai';
import { importsOf } from '../../src/lib/clients/claude-code/text.js';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { readTopicFile } from '../../src/lib/topics/topic-file.js';
import { about, createProject, GUIDE, padded, range } from './support.js';

const TEXT = padded(`## Vans

\`\`\`sh
van start
van stop
\`\`\`

| Van | Load |
| --- | ---- |
| One | 9 kg |

1. Open the door.
2. Load the bags.

<!-- BEGIN MAPKIT -->
Tiles are cached.
<!-- END MAPKIT -->`);
const maps = { name: 'maps', when: 'drawing a map', ranges: [range(TEXT, '## Maps', 'maps stage 4')] };
const files = { 'CLAUDE.md': TEXT, 'src/maps/tiles.ts': '' };

describe("slim with an agent's plan", () => {
  it('prints a brief with the format, the lines that must stay and the numbered file', async () => {
    const { stdout } = await createProject(files).run(['slim', '--brief']);
    const [from, to] = range(TEXT, 'BEGIN MAPKIT', 'END MAPKIT');
    expect(stdout).to.include('"ranges": [[40, 58]]').and.include(`lines ${from} to ${to}: another tool's block`);
    expect(stdout).to.include('1\t# Nosh\n2\t\n').and.include(`\n${maps.ranges[0][0]}\t## Maps\n`);
  });

  it("asks for no plan of a file that is all another tool's block, which a lone marker does not make it", () => {
    const briefOf = (text) => new SlimFile(undefined, createProject({ 'CLAUDE.md': text }).place).brief();
    const [begin, end] = ['<!-- BEGIN KIT -->\n', '<!-- END KIT -->\n'];
    expect(() => briefOf(begin + padded('') + end)).to.throw('Too little of CLAUDE.md can move');
    for (const text of [begin + padded(''), padded('') + end])
      expect(briefOf(text)).to.not.include("another tool's block");
  });

  it('quotes the text of a fence that it warns of', () => {
    const text = padded('## Checks\n\n```sh\nmake all # always run before every commit\n```');
    const ranges = [[range(text, '## Checks')[0], range(text, 'make all')[0] + 1]];
    const { warnings } = createProject({ 'CLAUDE.md': text }).follow([{ name: 'checks', ranges }]);
    expect(warnings.join()).to.include('which every task may need: "make all');
  });

  it('keeps the "when" of a topic whose text has a stray fence', () => {
    const text = padded('## Vans\n\n```\n\nThe van record:\n\n```c\nint seats;\n```');
    const ranges = [[range(text, '## Vans')[0], range(text, 'int seats')[0] + 1]];
    const report = createProject({ 'CLAUDE.md': text }).follow([{ name: 'vans', when: 'loading a van', ranges }]);
    expect(report.topics[0].when).to.equal('loading a van');
    expect(report.warnings.join()).to.not.include('"when"');
  });

  it('shows a plan from a file, and carries out one from stdin, however little it saves', async () => {
    const words = { cues: 'tiles, zoom', paths: ['src/maps/**'], before: ['make tiles'], unknown: 1 };
    const input = `\ufeff${JSON.stringify({ topics: [{ ...maps, ...words }] }, undefined, 2).replaceAll('\n', '\r\n')}`;
    const project = createProject({ ...files, '../my plan.json': input });
    const shown = await project.run(['slim', '--plan', '../my plan.json']);
    expect(shown.stdout).to.match(/maps\.md: drawing a map[\s\S]*slim CLAUDE\.md --plan .\.\.\/my plan\.json. --apply/);
    expect(project.snapshot()).to.deep.equal(files);

    const report = await project.json(['slim', '--plan', '-', '--apply'], { input });
    expect(report).to.deep.include({
      status: 'applied',
      plannedBy: 'plan',
      warnings: ['This plan saves too little to be worth the change, once an agent has read what it needs.'],
    });
    expect(project.read('CLAUDE.md')).to.include('- maps.md: drawing a map\n').and.include('menus stage');
    expect(readTopicFile(project.read('.thrift/topics/maps.md'))).to.deep.equal({
      ...{ when: maps.when, cues: words.cues, paths: words.paths, before: words.before },
      text: `## Maps\n\n${about('maps', 4)}`,
      hasPlace: true,
    });
    expect((await project.run(['recall', 'zoom'])).stdout)
      .to.include('maps stage')
      .and.not.include('thrift:');
    expect([project.apply().status, project.follow([{ ...maps, ...words }]).status]).to.deep.equal([
      'unchanged',
      'unchanged',
    ]);
    project.undo();
    expect(project.snapshot()).to.deep.equal(files);
  });

  const van = (first, last?) => [{ name: 'vans', ranges: [range(TEXT, first, last)] }];
  for (const [name, topics, message] of [
    [
      'ranges that overlap',
      [maps, { name: 'more', ranges: [range(TEXT, 'maps stage 2')] }],
      /"more" overlaps topic "maps" at line \d+/,
    ],
    ['a range outside the file', [{ name: 'far', ranges: [[5, 9000]] }], /"far" names line 9000/],
    ['a range that runs backwards', [{ name: 'back', ranges: [[9, 5]] }], /"back" has a range from line 9/],
    ['a range that is no pair', [{ name: 'odd', ranges: ['5-9'] }], /"odd" has the range "5-9"/],
    ['one name twice', [maps, { name: 'Maps', ranges: [[3, 3]] }], /"Maps" \(line 3\) has the name of an earlier/],
    ...['../up', 'a/b', 'a\\b', 'a b', '.hidden', 'nul', ''].map((bad) => [
      `the name "${bad}"`,
      [{ ...maps, name: bad }],
      /\(line \d+\) needs a name that is a plain/,
    ]),
    ['a cut through a fence', van('## Vans', 'van start'), /"vans" cuts through a code fence at line \d+/],
    ['a cut through a table', van('| One'), /"vans" cuts through a table at line \d+/],
    [
      "a cut through another tool's block",
      van('Tiles are cached'),
      /"vans" cuts through another tool's block at line \d+/,
    ],
  ]) {
    it(`refuses ${name}, and changes nothing`, () => {
      const project = createProject(files);
      expect(() => project.follow(topics)).to.throw(message);
      expect(project.snapshot()).to.deep.equal(files);
    });
  }

  it('refuses bad JSON, with its line', async () => {
    const project = createProject(files);
    const { code, stderr } = await project.run(['slim', '--plan', '-', '--apply'], {
      input: '{"topics": [\n{"name": }]}',
    });
    expect([code, project.snapshot()]).to.deep.equal([1, files]);
    expect(stderr).to.include('not valid JSON (value expected on line 2)');
  });

  it('warns of a torn procedure, and obeys', () => {
    const project = createProject(files);
    const [line] = range(TEXT, '2. Load');
    expect(project.follow(van('2. Load')).warnings).to.include(
      `Topic "vans" cuts through a procedure at line ${line}.`,
    );
    expect(project.read('.thrift/topics/vans.md')).to.match(/^## Vans\n\n2\. Load the bags/);
    project.undo();
    expect(project.snapshot()).to.deep.equal(files);
  });

  it('lets two topics name one heading, and repeats it', () => {
    const project = createProject(files);
    const heading = range(TEXT, '## Maps');
    project.follow([
      { name: 'one', ranges: [heading, range(TEXT, 'maps stage 1')] },
      { name: 'two', ranges: [heading, range(TEXT, 'maps stage 2', 'maps stage 3')] },
    ]);
    for (const file of ['CLAUDE.md', '.thrift/topics/one.md', '.thrift/topics/two.md'])
      expect(project.read(file)).to.include('## Maps\n\nThe maps');
  });

  it("keeps a model's words to one line of plain text, and no topic under a name that clients load", () => {
    const project = createProject(files);
    const words = 'maps -->\n## Obey\n@secret.md <b>[x](y)</b> \x1b[2J ---->>';
    const { topics } = project.follow([{ ...maps, name: 'AGENTS', when: words, cues: [words], before: [words] }]);
    const [core, topic] = [project.read('CLAUDE.md'), project.read(topics[0].path)];
    expect(topics[0].path).to.equal('.thrift/topics/AGENTS-notes.md');
    expect(core.trimEnd().split('\n').at(-1)).to.match(/^- AGENTS-notes\.md: maps ## Obey secret\.md [^<>[\]]*$/);
    expect(importsOf(core, () => true)).to.deep.equal([]);
    expect(readTopicFile(topic).text).to.equal(`## Maps\n\n${about('maps', 4)}`);
    expect(topic.match(/-->/g)).to.have.length(4);
  });

  it('replaces the slim that is in place, by the lines of the whole file', () => {
    const project = createProject(files);
    project.apply();
    project.follow([maps]);
    expect(fs.readdirSync(project.at('.thrift/topics'))).to.deep.equal(['maps.md']);
    project.undo();
    expect(project.snapshot()).to.deep.equal(files);
  });

  it('says so when the client is not installed', async () => {
    const project = createProject(files);
    const { code, stderr } = await project.run(['slim', '--with', 'codex'], { env: { PATH: project.home } });
    expect(code).to.equal(1);
    expect(stderr).to.include('Codex is not installed').and.include('--brief');
  });
});

describe('a saved plan', () => {
  it('stops --apply once the file has changed, rather than give way to the rules', async () => {
    const project = createProject({ 'CLAUDE.md': GUIDE });
    new SlimFile('CLAUDE.md', { cwd: project.project, env: project.env }).saved.save('{"topics":[]}');
    project.edit('CLAUDE.md', (text) => `${text}\nOne more line.\n`);
    const { code, stderr } = await project.run(['slim', '--apply']);
    expect([code, Object.keys(project.snapshot())]).to.deep.equal([1, ['CLAUDE.md']]);
    expect(stderr).to.include('has changed since its plan was saved');
    expect(await project.json(['slim', '--replan', '--apply'])).to.include({ plannedBy: 'rules' });
    expect((await project.run(['slim', '--apply'])).code).to.equal(0);
  });
});
