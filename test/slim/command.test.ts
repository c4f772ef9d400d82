import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { Picker } from '../../src/cli/picker.js';
import { sectionList } from '../../src/cli/slim/picker.js';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { createProject, GUIDE } from './support.js';

describe('thrift slim', () => {
  it('shows the plan, and acts only when told to', async () => {
    const project = createProject();
    const { stdout } = await project.run(['slim']);
    expect(stdout).to.match(/Database +\d+ +\d+ +split +a prohibition/);
    expect(stdout)
      .to.match(/Expect to save [\d,]+ tokens .* once a task has read [\d,]+ tokens of topics\.\nBefore that/)
      .and.include('thrift slim CLAUDE.md --apply')
      .and.include('thrift slim CLAUDE.md --with claude (or codex or gemini)');
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': GUIDE });

    expect(await project.json(['slim', '--apply'])).to.include({ file: 'CLAUDE.md', status: 'applied' });
    expect((await project.run(['recall', 'replicas lag'])).stdout).to.include('Replicas lag by up to two seconds');
    expect((await project.run(['slim', '--undo'])).stdout).to.equal('Restored CLAUDE.md from 6 topics.\n');
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': GUIDE });
  });

  it('declines a small file', async () => {
    const project = createProject({ 'CLAUDE.md': '# Small\n\nWords.\n' });
    const [shown, applied] = await Promise.all([project.run(['slim']), project.run(['slim', '--apply'])]);
    expect([shown.code, applied.code]).to.deep.equal([0, 1]);
    for (const text of [shown.stdout, applied.stderr]) expect(text).to.include('too small to gain');
  });

  it('lets only one of two runs at once write', async () => {
    const project = createProject();
    await Promise.all([project.run(['slim', '--apply']), project.run(['slim', '--apply'])]);
    expect(project.undo().files[0].topics).to.equal(6);
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': GUIDE });
  });

  it("shows a heading's control characters as text", async () => {
    const project = createProject({ 'CLAUDE.md': GUIDE.replace('## Mail', '## Mail\x1b[2J') });
    expect((await project.run(['slim'])).stdout).to.include('Mail\ufffd[2J');
  });

  it('says what to do about a missing file', () => {
    const project = createProject({});
    expect(() => project.plan()).to.throw(/Name one: thrift slim FILE/);
    expect(() => project.plan('NOPE.md')).to.throw(/NOPE\.md: it does not exist/);
  });
});

describe("slim's picker", () => {
  async function open() {
    const results = [];
    const { plan } = new SlimFile(undefined, createProject().place).job();
    const onDone = ({ choices, isAccepted = false }) => results.push({ choices, applies: isAccepted });
    const app = render(createElement(Picker, { list: sectionList(plan), onDone }));
    const press = async (key, expected) => {
      await setTimeout(30);
      app.stdin.write(key);
      const isShown = () => (expected ? expected.test(app.lastFrame()) : results.length > 0);
      for (let tries = 0; tries < 200 && !isShown(); tries++) await setTimeout(10);
      expect(isShown(), app.lastFrame()).to.equal(true);
    };
    return { press, results };
  }

  it('toggles a section, and applies after a yes', async () => {
    const { press, results } = await open();
    await press('j', /> General rules/);
    await press('j', /> Invoices .* move[\s\S]*and 6 topics/);
    await press(' ', /> Invoices .* keep +your choice[\s\S]*and 5 topics/);
    await press('a', /Rewrite CLAUDE\.md/);
    await press('y', undefined);
    expect(results).to.deep.equal([{ choices: new Map([[10, 'keep']]), applies: true }]);
  });

  it('applies nothing after a no', async () => {
    const { press, results } = await open();
    await press('a', /\(y\/n\)/);
    await press('n', /q quit/);
    await press('q', undefined);
    expect(results[0].applies).to.equal(false);
  });
});
