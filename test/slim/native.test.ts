import { expect } from 'chai';
import { driftedCopies } from '../../src/lib/slim/native/drift.js';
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
