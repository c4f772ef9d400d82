import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { sinceNote, topicName, topicNote } from '../../src/lib/panel/story.js';
import { MIGRATION_RULE, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { conversed } from './conversing.js';
import { FIRST_PAGE, ledger, panelOn, receipt } from './support.js';

function write(root, file, text = '## Database\n\n- Use the pool.\n') {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
}

describe("the panel's topics", () => {
  it("lists all of the root's and of each package's, told apart", () => {
    const { panel, project, addRows } = panelOn();
    for (const start of ['', 'packages/api/', 'packages/web/', 'node_modules/other/'])
      write(project, `${start}.thrift/topics/database.md`);
    write(project, 'packages/api/.thrift/topics/routes.md');
    const topics = [{ path: 'packages/api/.thrift/topics/database.md', arrives: 'whole' }];
    addRows([receipt({ project: { path: project }, topics })]);
    expect(panel.topics(FIRST_PAGE).items.map((topic) => topicName(topic.path))).to.have.members([
      'database.md',
      'packages/api/database.md',
      'packages/api/routes.md',
      'packages/web/database.md',
    ]);
  });

  it('stay with their project through a session in a second clone, and its removal', () => {
    const { panel, project, root, addRows } = panelOn();
    const clone = path.join(root, 'clone');
    for (const folder of [project, clone]) write(folder, '.thrift/topics/database.md');
    const [first, second] = [project, clone].map((folder) => ({ origin: 'example.com/shop', path: folder }));
    const topics = [{ path: '.thrift/topics/database.md', arrives: 'whole' }];
    addRows([ledger(500, { project: first, at: 1 }), receipt({ project: second, topics, contextId: 's' })]);
    for (const change of [() => {}, () => fs.rmSync(clone, { recursive: true })]) {
      change();
      expect(panel.projects().map(({ name, netSavedTokens }) => [name, netSavedTokens])).to.eql([['project', 400]]);
      expect(panel.topics(FIRST_PAGE).items.map(({ tokens, pushed }) => [tokens > 0, pushed])).to.eql([[true, 1]]);
      expect(panel.history.receipts(FIRST_PAGE).items[0].projectName).to.equal('project');
    }
  });

  for (const cues of ['', '<!-- thrift:cues schema -->\n']) {
    it(`says that one ${cues ? 'with' : 'without'} cues was moved to the core, and keeps its receipts' text`, async () => {
      const box = await conversed(TRIGGERED_HANDBOOK.replace('## Migrations\n', `$&${cues}`));
      const topic = box.topicWith(MIGRATION_RULE);
      write(box.project, topic.path, topic.text.replace('## Migrations\n', '$&<!-- thrift:always -->\n'));
      await box.json(['slim', '--apply']);
      const listed = box.panel.topics(FIRST_PAGE).items.find((each) => each.path === topic.path);
      const [sent] = box.step(2).sent;
      expect([topicNote(listed), sinceNote(sent)]).to.eql(['Moved to the core.', 'Moved to the core.']);
      expect(sent.text).to.include(MIGRATION_RULE);
    });
  }
});
