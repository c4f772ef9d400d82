import path from 'node:path';
import { expect } from 'chai';
import { contextOf } from '../support/hooks.js';
import { writeFiles } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';
import { HANDBOOK, itemOf, sessionIn, slimmedSandbox } from './session.js';

const RADIUS = 'The delivery radius is 3 km.';
const text = `${HANDBOOK}\n## Delivery\n<!-- thrift:paths libs/geo/zones/** -->\n\n${RADIUS}\n`;

async function inSubmodule(gitmodules = '[submodule "geo"]\n\tpath = libs/geo\n') {
  const box = await slimmedSandbox([], { text });
  writeFiles(box.project, { '.gitmodules': gitmodules, 'libs/geo/.git': 'gitdir: ../../.git/modules/geo\n' });
  return { ...box, project: path.join(box.project, 'libs', 'geo') };
}

describe('a session in a submodule', () => {
  it("gets the superproject's topics by prompt and by file, and is credited with its slim", async () => {
    const box = await inSubmodule();
    const pushed = await sessionIn(box).prompt('change the delivery radius');
    expect(pushed.split(RADIUS)).to.have.length(2);
    expect(pushed).to.include('../../.thrift/topics/');
    expect(itemOf(box, 'slim')).to.be.above(0);
    expect(contextOf(await sessionIn(box).tool('PostToolUse', 'Edit', { file_path: 'zones/a.ts' }))).to.include(RADIUS);
    expect(memoryIn(box).recall('delivery radius').text).to.include(RADIUS);
  });

  it("gets the superproject's memories, and keeps its own to itself", async () => {
    const box = await inSubmodule();
    const inside = { cwd: box.project };
    await box.json(['remember', 'Never rename a tariff.', '--pin']);
    await box.json(['remember', 'Zones are polygons.', '--pin'], inside);
    expect(await sessionIn(box).start())
      .to.include('Never rename a tariff.')
      .and.include('Zones are polygons.');
    expect((await box.json(['recall', 'zones polygons tariff'])).text).to.not.include('Zones are polygons.');
    expect((await box.run(['export'], inside)).stdout).to.not.include('tariff');
  });

  it('is not sent a topic that it has opened', async () => {
    const box = await inSubmodule();
    const [session, topic] = [sessionIn(box), box.topicWith(RADIUS)];
    await session.read(`../../${topic.path}`, topic.text);
    expect(await session.prompt('change the delivery radius')).to.not.include(RADIUS);
  });

  it('is switched off with its superproject', async () => {
    const box = await inSubmodule();
    await box.json(['off']);
    expect(await sessionIn(box).prompt('change the delivery radius')).to.equal('');
  });

  it('is not confused with a repository that only lies inside another', async () => {
    expect(memoryIn(await inSubmodule('')).recall('delivery radius').text).to.equal('');
  });
});
