import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, hookNames, repositoryRoot } from './support/sandbox.js';

const { commands } = JSON.parse(fs.readFileSync(path.join(repositoryRoot, 'oclif.manifest.json'), 'utf8'));
const ours = [...new Set(Object.keys(commands).map((id) => id.split(':')[0]))];

async function groupsIn(args) {
  const { stdout } = await createSandbox().run(args);
  const sections = stdout.split('\n\n').map((text) => [text.split('\n')[0], text.match(/(?<=^ {2})[a-z-]+(?= {2})/gm)]);
  return new Map<string, string[]>(sections.filter(([, names]) => names) as [string, string[]][]);
}

describe('thrift --help', () => {
  it('has every command in one group', async () => {
    const groups = await groupsIn(['--help']);
    expect(groups.get('OTHER'), 'Give these a group in src/cli/help.ts').to.equal(undefined);
    expect([...groups.values()].flat()).to.have.members([...ours, 'autocomplete', 'help']);
  });

  it('starts with the everyday commands, and ends with the hooks', async () => {
    const groups = [...(await groupsIn(['--help'])).values()];
    const everyday = ['tune', 'usage', 'audit', 'slim', 'init', 'check', 'handoff', 'panel'];
    expect(groups[0]).to.deep.equal(everyday.filter((name) => ours.includes(name)));
    expect(groups.at(-1)).to.have.members(hookNames);
  });

  it('is the same without arguments, and as a command', async () => {
    const groups = await groupsIn(['--help']);
    for (const args of [[], ['help']]) expect(await groupsIn(args)).to.deep.equal(groups);
  });
});
