import { expect } from 'chai';
import { driftedCopies } from '../../src/lib/slim/native/drift.js';
import { firstKeyOf } from '../../src/lib/slim/native/meaning.js';
import { readSlimmed } from '../../src/lib/topics/slimmed.js';
import { about, createProject, padded } from './support.js';

const vans = (text) => padded(`## Vans\n\n${text}\n\n${about('van', 3)}`);
const TEXT = vans('Routes are in `src/vans/`, as [the guide](docs/vans.md) says.');
const TOPIC = '.thrift/topics/vans.md';
const RULE = '.claude/rules/thrift-vans.md';

describe("the rules' paths", () => {
  const files = Object.fromEntries(
    [
      'src/vans/route.ts',
      'db/migrate/1.sql',
      'Cargo.toml',
      'docs/vans.md',
      ...'abcdefg'.split('').map((name) => `${name}/x.ts`),
    ].map((name) => [name, '']),
  );
  for (const [text, paths] of [
    ['See `/src/vans/`, `src/vans/route.ts` and Cargo.toml.', ['src/vans/**', 'Cargo.toml']],
    ['Files match **db/migrate/*.sql**.', ['db/migrate/*.sql']],
    ['See `src/`, docs/vans.md, `gone/`, `../home/` and/or the db.', undefined],
    ['Mark a part with `//#region` or `/**`.', undefined],
    ['The folders are a/, b/, c/, d/, e/, f/ and g/.', undefined],
  ]) {
    it(`are ${paths ?? 'none'} for "${text}"`, () => {
      const { topics } = createProject({ ...files, 'CLAUDE.md': vans(text) }).plan();
      expect(topics.find(({ path }) => path === TOPIC).paths).to.deep.equal(paths);
    });
  }
});

describe('slim --native', () => {
  async function withCopies(clients, source = 'CLAUDE.md') {
    const files = { [source]: TEXT, [source.replace('CLAUDE.md', 'src/vans/route.ts')]: '' };
    const project = createProject(files);
    const { nativeCopies } = await project.json(['slim', source, '--native', clients, '--apply']);
    const drift = () =>
      driftedCopies(project.project, readSlimmed(project.at(source), project.project)).map(({ kind }) => kind);
    return { ...project, files, nativeCopies, drift };
  }

  for (const [client, file, frontMatter] of [
    ['claude-code', `app/${RULE}`, 'paths:\n  - "src/vans/**"'],
    ['cursor', 'app/.cursor/rules/thrift-vans.mdc', 'globs: src/vans/**\nalwaysApply: false'],
    ['copilot', '.github/instructions/thrift-app-vans.instructions.md', 'applyTo: "app/src/vans/**"'],
  ]) {
    it(`writes a scoped rule for ${client}, which --undo takes away`, async () => {
      const project = await withCopies(client, 'app/CLAUDE.md');
      expect(project.nativeCopies).to.deep.equal([file]);
      expect(project.read(file))
        .to.include(`---\n${frontMatter}\n---\n`)
        .and.include(about('van', 3))
        .and.not.include('thrift:');
      expect(project.read(file)).to.include(client === 'copilot' ? '(../../app/docs/vans.md)' : '(../../docs/vans.md)');
      expect(project.drift()).to.deep.equal([]);
      project.undo();
      expect(project.snapshot()).to.deep.equal(project.files);
    });
  }

  it('gives Copilot no second copy of a rule that it reads already', async () => {
    expect((await withCopies('copilot,claude-code')).nativeCopies).to.deep.equal([RULE]);
  });

  it('renews, adds and removes copies as the topics change', async () => {
    const project = await withCopies('claude-code');
    expect(project.apply().status).to.equal('unchanged');
    project.edit(TOPIC, (text) => text.replace('Routes', 'Tours'));
    project.edit('.thrift/topics/maps.md', (text) => `${text}<!-- thrift:paths maps/** -->\n`);
    expect(project.drift()).to.deep.equal(['outdated', 'missing']);
    expect(project.apply().status).to.equal('applied');
    expect(project.read(RULE)).to.include('Tours are');

    project.edit(TOPIC, (text) => text.replace(/.*thrift:paths.*\n/, ''));
    expect(project.drift()).to.deep.equal(['left-over']);
    project.apply();
    expect(Object.keys(project.snapshot())).to.include('.claude/rules/thrift-maps.md').and.not.include(RULE);
  });

  it('sees a changed sign, link or negation', async () => {
    const project = await withCopies('claude-code');
    project.edit(TOPIC, (text) => text.replace('Routes', 'Routes >= 320'));
    for (const [from, to] of [
      ['>= 320', '<= 320'],
      ['320', '3.20'],
      ['vans.md', 'cars.md'],
      ['paths src', 'paths !src'],
    ]) {
      await project.json(['slim', '--apply']);
      expect(project.drift()).to.deep.equal([]);
      project.edit(TOPIC, (text) => text.replace(from, to));
      expect(project.drift(), to).to.deep.equal(['outdated']);
    }
  });

  const SIGNS = 'Force pushes: ✅ when a ≥ 3. Run `a || b` in $HOME with max_size, for €5 a *day*.';
  const CODE =
    '```py\nif a:\n  b()\n  c()\n```\n\n| Shell | Means |\n|---|---|\n| `a || b` | or: else |\n\n* One\n* Two\n\n1. First\n1. Second';
  async function withSigns() {
    const project = await withCopies('claude-code');
    project.edit(TOPIC, (text) => text.replace('Routes', () => `${SIGNS}\n\n${CODE}\n\nRoutes`));
    project.apply();
    return project;
  }

  it("takes any change but a formatter's for a change, in the topic and in the copy", async () => {
    const project = await withSigns();
    for (const [from, to] of [
      ['✅', '❌'],
      ['≥', '≤'],
      ['||', '|'],
      ['$HOME', 'HOME'],
      ['max_size', 'maxsize'],
      ['€', '£'],
      ['  c()', 'c()'],
      ['or: else', 'or; else'],
      ['* Two', '  * Two'],
      ['a ≥ 3.', 'a ≥ 3?'],
    ]) {
      for (const [file, kind] of [
        [TOPIC, 'outdated'],
        [RULE, 'edited'],
      ]) {
        const before = project.read(file);
        project.edit(file, (text) => text.replace(from, to));
        expect(project.drift(), to).to.deep.equal([kind]);
        project.edit(file, () => before);
      }
    }
    for (const [from, to] of [
      ['*day*', '_day_'],
      [/^\* /gm, '- '],
      ['1. Second', '2. Second'],
      ['|---|---|', '| ----- | ----- |'],
      [' when a', '\nwhen a'],
      ['max_size', 'max\\_size'],
      [/```/g, '~~~'],
      ['- One\n', '- One\n\n'],
    ])
      project.edit(RULE, (text) => text.replace(from, to));
    expect(project.drift()).to.deep.equal([]);
    project.edit(TOPIC, (text) => text.replace('✅', '❌'));
    project.apply();
    expect(project.read(RULE)).to.include('❌');
  });

  it('keeps a changed sign in a copy whose key is of format version 2', async () => {
    const project = await withSigns();
    project.edit(RULE, (text) => text.replace(/\d{6} -->/, `${firstKeyOf(text.replace(/<!-- Generated.*/, ''))} -->`));
    expect(project.drift()).to.deep.equal([]);
    project.edit(TOPIC, (text) => text.replace('Routes', 'Tours'));
    expect(project.drift()).to.deep.equal(['outdated']);
    project.edit(TOPIC, (text) => text.replace('Tours', 'Routes'));
    project.edit(RULE, (text) => text.replace('✅', '❌'));
    expect(project.drift()).to.deep.equal(['edited']);
    project.undo();
    expect(project.read(RULE)).to.include('❌');
  });

  it('spells out braces and bare names for the clients that split at commas', async () => {
    const project = await withCopies('cursor,copilot');
    project.edit(TOPIC, (text) => text.replace('paths src/vans/**', 'paths src/**/*.{ts,{js,css}x} Dockerfile /a.txt'));
    project.apply();
    const globs = 'src/**/*.ts,src/**/*.jsx,src/**/*.cssx,**/Dockerfile,**/Dockerfile/**/*,a.txt';
    expect(project.read('.cursor/rules/thrift-vans.mdc')).to.include(`globs: ${globs}\n`);
    expect(project.read('.github/instructions/thrift-vans.instructions.md')).to.include(`applyTo: "${globs}"\n`);
  });

  it('never loses an edit of a copy, and takes a formatter for none', async () => {
    const project = await withCopies('claude-code');
    project.edit(RULE, (text) => text.replaceAll('"', "'").replaceAll('\n', '\r\n'));
    expect(project.drift()).to.deep.equal([]);
    project.edit(RULE, (text) => text.replace('Routes', 'Tours'));
    expect(project.drift()).to.deep.equal(['edited']);
    expect(project.apply().notes.join()).to.include(`Move the edit to ${TOPIC}`);
    expect(project.undo().notes.join()).to.include('Move the edit to CLAUDE.md');
    expect(project.read(RULE)).to.include('Tours are');
  });
});
