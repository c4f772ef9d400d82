import fs from 'node:fs';
import { expect } from 'chai';
import { walkThrough } from '../../src/cli/review/walk.js';
import { JsonlStore } from '../../src/index.js';
import { DAY_MS } from '../../src/lib/base/time.js';
import { forget, undoRemoval } from '../../src/lib/memory/forget.js';
import { mergeEffect } from '../../src/lib/memory/review/finding.js';
import { review } from '../../src/lib/memory/review/review.js';
import { mergePair } from '../../src/lib/memory/review/settle.js';
import { sandboxWith } from '../hooks/session.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { memoryIn } from '../support/workspace.js';

const fresh = (memories, files = {}) =>
  sandboxWith(
    memories.map((memory) => ({ createdAt: Date.now(), ...(typeof memory === 'string' ? { text: memory } : memory) })),
    files,
  );
const LIMITS = ['Refunds over 200 euros need an approver.', 'Refunds over 500 euros need an approver.'];

describe('review', () => {
  after(closeMcpClients);

  for (const [a, b, reason] of [
    [...LIMITS, 'number'],
    ['Use the v1 payments API.', 'Use the v2 payments API.', 'number'],
    ['Retry a webhook three times.', 'Retry a webhook 5 times.', 'number'],
    ['The timeout is 30s.', 'The timeout is 30ms.', 'number'],
    ['Keep the freezer at -18 degrees.', 'Keep the freezer at 18 degrees.', 'number'],
    ['Retry 3 times with 5 seconds between.', 'Retry 5 times with 3 seconds between.', 'number'],
    ['Uploads stop at twenty MB.', 'Uploads stop at fifty MB.', 'number'],
    ['配送半径是三公里', '配送半径是五公里', 'number'],
    ['Always squash commits on merge.', 'Never squash commits on merge.', 'negation'],
    ['Mock the database in tests.', 'Don’t mock the database in tests.', 'negation'],
    ['Indent with tabs, not spaces.', 'Indent with spaces, not tabs.', 'negation'],
    ['Migrationen laufen automatisch.', 'Migrationen laufen nicht automatisch.', 'negation'],
    ['周五可以部署生产环境', '周五不可以部署生产环境', 'negation'],
    ['Run the linter before you commit.', 'Always run the linter before committing.', 'nearly the same'],
    ['Uploads are limited to 1,000 files.', 'The upload limit is 1000 files.', 'nearly the same'],
    ['Never commit secrets.', 'Secrets must not be committed.', 'nearly the same'],
    ['Use date-fns, never moment.', 'Never use moment.js; format dates with date-fns.', 'nearly the same'],
    ['Install with pnpm instead of npm.', 'Do not install with npm, use pnpm.', 'nearly the same'],
    ['Format invoice dates with luxon.', 'Format invoice dates with luxon; never use moment.', 'nearly the same'],
    ['Tokens must not appear in logs.', 'Logs should never show tokens, or have them appear.', 'nearly the same'],
    ['Never import lodash, moment or jquery.', 'Never import moment, jquery or lodash.', 'nearly the same'],
    ['Never merge without a review.', 'Always review before you merge.', 'nearly the same'],
    ['Force pushes to main are forbidden.', 'Never force push to main.', 'nearly the same'],
    ['Use moment, never date-fns.', 'Never use moment.js; format dates with date-fns.', 'negation'],
    ['Do not use tabs, prefer spaces.', 'Do not use spaces, prefer tabs.', 'negation'],
    ['Prefer yarn over pnpm.', 'Prefer pnpm over yarn.', 'negation'],
    ['Never merge without a review.', 'Merge without a review.', 'negation'],
    ['Never, ever rebase shared branches.', 'Rebase shared branches.', 'negation'],
    ['The billing service runs on port 8080.', 'The search service runs on port 9090.', undefined],
    ['Never push to main.', 'Push tags after a release.', undefined],
  ]) {
    it(`finds ${reason ?? 'nothing'} in "${a}" and "${b}"`, () => {
      const store = new JsonlStore();
      for (const text of [a, 'Invoices are sent monthly.', b]) store.add({ scope: 'org', text });
      const reasons = store.review().map((finding) => finding.reason);
      expect(reasons).to.have.length(reason ? 1 : 0);
      if (reason) expect(reasons[0]).to.include(reason);
    });
  }

  it("says that a merge would spread a project's exception", () => {
    const box = fresh([{ text: LIMITS[0], scope: 'org', project: undefined }, LIMITS[1]]);
    expect(review(memoryIn(box).workspace)[0].reason).to.include('they would hold for the whole org');
  });

  it('says what a merge does to who recalls it and to its expiry', () => {
    const [own, shared] = [{ scope: 'agent', agentId: 'qa', expiresAt: Date.now() + DAY_MS }, { scope: 'project' }];
    expect(mergeEffect(own as never, shared as never))
      .to.include('Agent qa will no longer recall it in other projects')
      .and.include('It will never expire');
    expect(mergeEffect(shared as never, shared as never)).not.to.match(/expire|belong/);
  });

  it('restores both halves of a merge, and keeps what was done to the merged memory since', () => {
    const merged = 'Large refunds need an approver.';
    const later = {
      pinned: [({ store }, id) => store.update(id, () => ({ pinned: true }), Date.now()), LIMITS],
      reworded: [({ store }, id) => store.update(id, () => ({ text: 'New.' }), Date.now()), [...LIMITS, 'New.']],
      'forgotten and restored': [(workspace, id) => forget(workspace, id) && undoRemoval(workspace), LIMITS],
    };
    for (const [name, [change, texts]] of Object.entries<never>(later)) {
      const expiresAt = Date.now() + DAY_MS;
      const box = fresh([LIMITS[0], { text: LIMITS[1], expiresAt }]);
      const { workspace } = memoryIn(box);
      const [older, newer] = review(workspace)[0].memories;
      change(workspace, mergePair(workspace, [older, newer], merged).id);
      expect(undoRemoval(workspace), name).to.have.length(2);
      const stored = new JsonlStore({ path: box.storePath }).list();
      expect(
        stored.map(({ text }) => text),
        name,
      ).to.have.members(texts);
      expect(stored.find(({ text }) => text === LIMITS[1])).to.include({ expiresAt, pinned: name === 'pinned' });
    }
  });

  it('misses no file that has a space in its path, or that a subfolder ignores', () => {
    const texts = [
      'Logos are in docs/My Notes/logo guide.md.',
      'Tenants come from web/gen/tenants.json.',
      'See web/old.ts.',
    ];
    const box = fresh(texts, { 'docs/My Notes/logo guide.md': '', 'web/.gitignore': 'gen/\n' });
    expect(review(memoryIn(box).workspace).map(({ files }) => files)).to.deep.equal([['web/old.ts']]);
  });

  it('pairs no memories that are never seen together', () => {
    const box = fresh([LIMITS[0], { text: LIMITS[1], project: { id: 'other', path: '/other' } }]);
    expect(review(memoryIn(box).workspace, { allProjects: true })).to.be.empty;
  });

  it('names missing files, and nothing that only looks like one', () => {
    const texts = [
      'Tokens are checked in src/auth/jwt.ts:40.',
      'Release with `deploy.sh`, then look in scripts/old/.',
      'Routes live in api/users.ts, or Users.ts for short.',
      'We use Node.js and/or Next.js; see https://example.com/a/b.md or github.com/acme/x/README.md.',
      'Settings: config/local.json, dist/main.css, /etc/app/app.yml, ~/.app/rc.json, src/**/*.test.ts.',
      'src/legacy.ts was removed in May.',
      { text: 'Every repository has docs/index.md.', scope: 'org' },
    ];
    const box = fresh(texts, { 'src/api/users.ts': '', '.gitignore': '\ufeffconfig/local.json\r\n' });
    const files = review(memoryIn(box).workspace).map((finding) => finding.files);
    expect(files).to.deep.equal([['src/auth/jwt.ts'], ['deploy.sh', 'scripts/old/']]);
  });

  it('lists the old that were never recalled, and changes nothing', async () => {
    const createdAt = Date.now() - 40 * DAY_MS;
    const box = fresh([
      { text: 'Deploy on Tuesdays.', createdAt },
      { text: 'The fax is upstairs.', createdAt },
      'Tea is free.',
    ]);
    await box.json(['recall', 'deploy']);
    const log = fs.readFileSync(box.storePath, 'utf8');
    const { stdout } = await box.run(['review']);
    expect(stdout).to.match(/^Never recalled\n.*40 days old\): The fax is upstairs\.\n\n1 finding\./);
    expect((await box.json(['review', '--idle=0s'])).findings).to.have.length(2);
    expect(fs.readFileSync(box.storePath, 'utf8')).to.equal(log);
  });

  it("shows an agent only what it may see, under the owner's controls", async () => {
    const box = fresh([
      ...LIMITS,
      { text: 'Private.', scope: 'agent', agentId: 'qa', project: undefined, expiresAt: 1 },
    ]);
    const mcp = await connectMcp(box);
    const found = await mcp.json('search_memory', { review: true });
    expect(found.map(({ reason }) => reason)).to.deep.equal(['These differ in a number']);
    await box.json(['panel', 'kill', 'on']);
    const { blocks } = await mcp.call('search_memory', { review: true });
    expect(blocks[0]).to.equal('[]');
    expect(blocks[1]).to.include('kill switch');
  });

  it("leaves a teammate's words in the shared file when their memory is merged away", async () => {
    const { text } = await fresh([{ text: LIMITS[0], createdAt: Date.now() - DAY_MS }]).json(['export']);
    const box = fresh([LIMITS[1]], { '.thrift/memories.md': text });
    await box.json(['import', '.thrift/memories.md']);
    const { workspace } = memoryIn(box);
    const [older, newer] = review(workspace)[0].memories;
    mergePair(workspace, [older, newer], 'Large refunds need an approver.');
    const { path } = await box.json(['export', '.thrift/memories.md']);
    expect(fs.readFileSync(path, 'utf8')).to.include(LIMITS[0]).and.include('Large refunds');
  });

  describe('in a terminal', () => {
    async function answering(...answers) {
      const box = fresh([
        { text: LIMITS[0], tags: ['old'], pinned: true },
        { text: LIMITS[1], tags: ['new'] },
      ]);
      const { workspace } = memoryIn(box);
      const said = [];
      await walkThrough(workspace, review(workspace), {
        say: (text) => said.push(text),
        ask: async () => answers.shift(),
      });
      const list = () => new JsonlStore({ path: box.storePath }).list();
      return { workspace, said, list, texts: list().map(({ text }) => text) };
    }

    it('does not ask again about what was kept, until it is edited', async () => {
      const { workspace, texts, list } = await answering('k');
      expect(texts).to.deep.equal(LIMITS);
      expect(review(workspace)).to.be.empty;
      workspace.store.update(list()[0].id, () => ({ text: LIMITS[0].replace('200', '300') }), Date.now());
      expect(review(workspace)).to.have.length(1);
    });

    it('merges into one with the labels of both, and can bring both back', async () => {
      const { workspace, list } = await answering('m', 'Large refunds need an approver.');
      expect(list()).to.have.length(1);
      expect(list()[0]).to.deep.include({
        text: 'Large refunds need an approver.',
        tags: ['new', 'old'],
        pinned: true,
      });
      undoRemoval(workspace);
      expect(list().map(({ text }) => text)).to.have.members(LIMITS);
    });

    it('edits or forgets the one that is picked, and refuses a secret', async () => {
      expect((await answering('f', '1')).texts).to.deep.equal([LIMITS[1]]);
      const { texts, said } = await answering('e', '2', `token ghp_${'a1B2c3'.repeat(6)}`, 'One⏎two');
      expect(texts).to.deep.equal([LIMITS[0], 'One\ntwo']);
      expect(said.join()).to.include('seems to hold');
    });

    it('changes nothing on Enter, a wrong key or a break', async () => {
      for (const answers of [[''], ['x', 'q'], ['f', ''], ['m']]) {
        expect((await answering(...answers)).texts).to.deep.equal(LIMITS);
      }
    });
  });
});
