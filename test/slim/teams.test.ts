import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { writeFiles } from '../support/sandbox.js';
import { about, createProject, padded, range } from './support.js';

const radius = (km) => padded(`## Delivery\n<!-- thrift:on-demand -->\n\nThe delivery radius is ${km} km.`);
const DELIVERY = '.thrift/topics/delivery.md';

function slimmed(files: object = { 'CLAUDE.md': radius(3) }) {
  const project = createProject(files);
  for (const file of Object.keys(files)) project.apply(file);
  project.commit();
  return project;
}

async function pushed(project, folder = '.', env = {}) {
  const cwd = project.at(folder);
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd, prompt: 'change the delivery radius' });
  return (await project.run(['prompt-context'], { cwd, input, env })).stdout;
}

describe('a slim in a monorepo', () => {
  const files = { 'apps/bike/CLAUDE.md': radius(3), 'apps/car/CLAUDE.md': radius(12) };

  it('gives each package its own rules, at paths that resolve from its folder', async () => {
    const project = slimmed(files);
    expect(await pushed(project, 'apps/car'))
      .to.include('12 km')
      .and.not.include('3 km');
    const core = project.read('apps/bike/CLAUDE.md');
    const folder = /In `(.*)` beside this file/.exec(core)[1];
    expect(project.read(path.join('apps/bike', folder, /^- (delivery\.md)/m.exec(core)[1]))).to.include('3 km');
  });

  it('is undone from the root after a package was renamed', () => {
    const project = slimmed(files);
    project.git(['mv', 'apps/bike', 'apps/cycle']);
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'apps/car/CLAUDE.md': radius(12), 'apps/cycle/CLAUDE.md': radius(3) });
  });

  it("keeps the topics of a file in a client's folder at the root, and says where both ways", async () => {
    const project = slimmed({ '.claude/CLAUDE.md': radius(3) });
    expect(project.read('.claude/CLAUDE.md')).to.include(
      "In `../.thrift/topics/` (`.thrift/topics/` from the repository's root)",
    );
    expect(await pushed(project)).to.include('3 km');
  });
});

describe('edits to a list that a plan divided', () => {
  const hot = '- Hot bags are collected from the depot on Monday mornings and signed for at the desk.\n';
  const text = padded(
    `## Bags\n\n${hot}- Never put drinks in a hot bag.\n- Cold bags are washed by the courier and swapped for new ones every spring.`,
  );
  const autumn = (some) => some.replace('spring', 'autumn');
  const wrap = (some) =>
    some.replace(/^(- )?(?![#<]).{61,}$/gm, (line, mark = '') =>
      line.match(/\S.{0,57}(?= |$)/g).join(`\n${' '.repeat(mark.length)}`),
    );
  const changes = {
    'a reworded item with a new sub-item': (some) => autumn(some).replace('desk.', 'gate.\n  - Bring your badge.'),
    'a deleted item': (some) => autumn(some).replace(hot, ''),
    'a formatter that wraps lines and changes bullets': (some) => wrap(some).replace(/^- /gm, '* '),
    'every item reworded': (some) => some.replaceAll('bag', 'box'),
  };
  for (const [name, change] of Object.entries(changes)) {
    for (const slimsAgain of [false, true]) {
      it(`come back in place after ${name}${slimsAgain ? ' and another slim' : ''}`, () => {
        const project = createProject({ 'CLAUDE.md': text });
        const when = 'collecting, washing or swapping the hot and cold carriers of the couriers';
        project.follow([{ name: 'gear', when, ranges: [range(text, 'Hot bags'), range(text, 'Cold bags')] }]);
        for (const file of ['CLAUDE.md', '.thrift/topics/gear.md']) project.edit(file, change);
        if (slimsAgain) expect(project.apply().status).to.equal('unchanged');
        project.undo();
        expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': change(text) });
      });
    }
  }
});

describe('a slim over time', () => {
  it('keeps hand edits to the index, also when a new section moves', () => {
    const project = slimmed();
    project.edit(
      'CLAUDE.md',
      (text) =>
        `${text.replace(/menus\.md: .*/, '$&, dish sizes').replace('only then:', 'ask Ops:')}\nAsk if unsure.\n`,
    );
    const edited = project.read('CLAUDE.md');
    expect(project.apply().status).to.equal('unchanged');
    project.edit('CLAUDE.md', (text) => `${text}\n## Fuel\n\n${about('fuel')}\n`);
    project.apply();
    expect(project.read('CLAUDE.md')).to.equal(edited.replace(/alerts\.md: Alerts(.*\n)/, '$&- fuel.md: Fuel$1'));
    expect(project.git(['status', '--porcelain'])).to.equal(' M CLAUDE.md\n?? .thrift/topics/fuel.md\n');
  });

  for (const [where, change] of Object.entries({
    "above the index's sentence": (text, rule) => text.replace('In `.thrift', `${rule}\n$&`),
    'below that sentence': (text, rule) => text.replace('only then:', `$&\n${rule}`),
    'under one of its lines': (text, rule) => text.replace(/menus\.md: .*/, `$&\n  ${rule}`),
  })) {
    it(`brings back a rule that was written ${where}`, () => {
      const project = slimmed();
      project.edit('CLAUDE.md', (text) => change(text, 'Never deploy on a Friday.'));
      project.undo();
      expect(project.snapshot()['CLAUDE.md'].replace(/\n *Never deploy on a Friday\.\n$/, '')).to.equal(radius(3));
      expect(project.read('CLAUDE.md')).to.include('Never deploy');
    });
  }

  it("knows the index by another wording, and says at --undo which of a person's words go with it", () => {
    const project = slimmed();
    project.edit('CLAUDE.md', (text) =>
      text
        .replace(/^In `.*/m, 'Open these files in .thrift/topics when relevant:')
        .replace(/menus\.md: .*/, '$&, dish sizes'),
    );
    expect(project.apply().status).to.equal('unchanged');
    expect(project.undo().notes).to.deep.equal([
      `This line of the index was edited by hand, and is removed with the index: "menus.md: Menus (earlier, groups, customer), dish sizes".`,
    ]);
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': radius(3) });
  });

  it('renews a line of the index whose topic got a "when"', () => {
    const project = slimmed();
    project.edit(DELIVERY, (text) => text.replace('\n', '\n<!-- thrift:when changing how far we deliver -->\n'));
    project.apply();
    expect(project.read('CLAUDE.md')).to.include('- delivery.md: changing how far we deliver\n');
  });

  it('leaves the tree clean when nothing moves', () => {
    const project = slimmed();
    project.edit(DELIVERY, (text) => text.replace('3 km', '4 km'));
    project.commit();
    expect(project.apply().status).to.equal('unchanged');
    expect(project.git(['status', '--porcelain'])).to.equal('');
  });

  it('merges two branches that each edit a topic, add a section and slim again', () => {
    const project = slimmed();
    const start = project.git(['rev-parse', 'HEAD']).trim();
    const changes = {
      menus: (text) => text.replace('## Menus\n\n', '$&Menus change daily.\n\n'),
      shifts: (text) => text.replace('## Shifts\n\n', '$&Shifts last four hours.\n\n'),
    };
    const fuel = `\n## Fuel\n\n${about('fuel')}\n`;
    for (const [name, change] of Object.entries(changes)) {
      project.git(['checkout', '-qb', name, start]);
      project.edit(`.thrift/topics/${name}.md`, change);
      if (name === 'menus') project.edit('CLAUDE.md', (text) => text + fuel);
      project.apply();
      project.commit();
    }
    project.git(['merge', '-q', '--no-edit', 'menus']);
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': changes.menus(changes.shifts(radius(3))) + fuel });
  });

  it('follows a topic that was renamed together with its line', () => {
    const project = slimmed();
    fs.renameSync(project.at(DELIVERY), project.at('.thrift/topics/range.md'));
    project.edit('CLAUDE.md', (text) => text.replace('delivery.md', 'range.md'));
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': radius(3) });
  });

  for (const [name, change] of Object.entries({
    'its line is deleted from the index': (text) => text.replace(/^- delivery.*\n/m, ''),
    'the whole file is put back': () => radius(5),
  })) {
    it(`pushes no topic once ${name}`, async () => {
      const project = slimmed();
      expect(await pushed(project)).to.include('3 km');
      project.edit('CLAUDE.md', change);
      expect(await pushed(project)).to.not.include('3 km');
    });
  }

  it('pushes a small note at once, and says that large ones are not indexed yet', async () => {
    const log = Array.from({ length: 500 }, (_, at) => `- Order ${at} was late.`).join('\n');
    const logs = Object.fromEntries([1, 2, 3].map((at) => [`.thrift/log${at}.md`, `# Log ${at}\n\n${log}`]));
    const project = createProject({ ...logs, '.thrift/zones.md': 'The delivery radius is 3 km.\n' });
    expect(await pushed(project, '.', { CLOCK_STEP_MS: '130' }))
      .to.include('3 km')
      .and.include('still indexing');
  });

  it('is not held up by links that lead in circles', async () => {
    const project = slimmed();
    const folders = Array.from({ length: 12 }, (_, at) => project.at(`.thrift/d${at}`));
    for (const folder of folders) writeFiles(folder, { 'note.md': 'A note.\n' });
    for (const folder of folders)
      for (const other of folders) fs.symlinkSync(other, path.join(folder, path.basename(other)), 'junction');
    expect(await pushed(project)).to.include('3 km');
  });
});
