import fs from 'node:fs';
import { expect } from 'chai';
import { findSecret } from '../../src/lib/text/secrets.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

describe('remember', () => {
  it('stores a repeat once, adding its tags and pin', () => {
    const memory = memoryIn(createSandbox());
    const first = memory.remember('Install with pnpm.', { tags: ['tooling'] });
    const second = memory.remember('  install  with pnpm.\n', { tags: ['setup'], pinned: true });
    expect(second).to.deep.include({ id: first.id, duplicate: true, tags: ['tooling', 'setup'], pinned: true });
    expect(memory.texts()).to.have.length(1);
  });

  it('says how to store a text that differs only in letter case', async () => {
    const sandbox = createSandbox();
    const { id } = await sandbox.json(['remember', 'Delete with git branch -d.']);
    const again = ['remember', 'Delete with git branch -D.'];
    expect((await sandbox.run(again)).stdout).to.include(`add --replace ${id.slice(0, 8)}`);
    expect((await sandbox.json([...again, '--replace', id])).text).to.equal(again[1]);
  });

  it("adds a repeat's cues to the old ones", () => {
    const memory = memoryIn(createSandbox());
    memory.remember('Ask Finance first.', { cues: 'chargeback dispute' });
    expect(memory.remember('Ask Finance first.', { cues: 'Dispute refund' }).cues).to.equal(
      'chargeback dispute refund',
    );
  });

  it('says that lines of a file cannot be replaced', () => {
    expect(() => memoryIn(createSandbox()).remember('New.', { replaces: 'AGENTS.md:3-4' })).to.throw(/Edit the file/);
  });

  it('finds a password in a URL or a curl command, but not in talk of passwords', () => {
    for (const text of ['redis://:s3cr3tPw99@cache:6379', 'curl -s -u admin:S3cr3tPw9 localhost'])
      expect(findSecret(text), text).to.equal('a password or token');
    for (const text of [
      'redis://:$REDIS_PASS1@cache:6379',
      'curl -u admin:password localhost',
      'Call login(user, password=password)',
      'The password is 12-characters minimum.',
    ])
      expect(findSecret(text), text).to.equal(undefined);
  });

  it('stores one copy when several processes say the same at once', async () => {
    const sandbox = createSandbox();
    const records = await Promise.all([1, 2, 3, 4].map(() => sandbox.json(['remember', 'Builds run on Fridays.'])));
    expect(new Set(records.map(({ id }) => id)).size).to.equal(1);
  });

  it('names a near-duplicate, which --replace retires', async () => {
    const sandbox = createSandbox();
    const old = await sandbox.json(['remember', 'Install dependencies with npm.', '--tag', 'tooling', '--pin']);
    await sandbox.json(['remember', 'The staging database resets on Mondays.']);
    const { similar } = await sandbox.json(['remember', 'Install dependencies with pnpm.']);
    expect(similar).to.deep.equal([{ id: old.id, text: old.text }]);

    const current = await sandbox.json([
      'remember',
      'Install dependencies with pnpm.',
      `--replace=${old.id.slice(0, 8)}`,
    ]);
    expect(current).to.deep.include({ replaced: old.id, tags: ['tooling'], pinned: true });
    expect(memoryIn(sandbox).texts('install')).to.deep.equal(['Install dependencies with pnpm.']);
  });

  it('takes text up to the limit, and from stdin', async () => {
    const record = await createSandbox().json(['remember', '-'], {
      input: Buffer.from(`\ufeff${'é'.repeat(16_000)}`, 'utf16le'),
    });
    expect(record.text).to.equal('é'.repeat(16_000));
  });

  for (const [args, message] of [
    [['  '], /text is empty/],
    [['x'.repeat(16_001)], /16,001 characters; the limit is 16,000/],
    [['A fact.', '--scope', 'team'], /project, org, agent, session/],
    [['A fact.', '--scope', 'agent'], /needs an agent id/],
    [['A fact.', '--scope', 'session'], /needs a session id/],
    [['A fact.', '--replace', 'nope'], /No stored memory has the id "nope"/],
    [['Log in with password=correcthorse9'], /--allow-secret/],
  ] as const) {
    it(`refuses with ${message}`, async () => {
      const sandbox = createSandbox();
      const { code, stdout, stderr } = await sandbox.run(['remember', ...args]);
      expect(code).to.not.equal(0);
      expect(stdout).to.equal('');
      expect(stderr).to.match(message).and.not.contain('correcthorse9');
      expect(fs.existsSync(sandbox.storePath)).to.equal(false);
    });
  }

  it('stores a likely secret when told to', async () => {
    expect(
      await createSandbox().json(['remember', 'The demo uses password=correcthorse9', '--allow-secret']),
    ).to.have.property('id');
  });
});

describe('findSecret', () => {
  // Assembled here, so that no scanner takes this file for a leak.
  const noise = (length) => 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8'.repeat(5).slice(0, length);

  for (const secret of [
    `ghp_${noise(36)}`,
    `sk_live_${noise(24)}`,
    `sk-ant-api03-${noise(93)}AA`,
    `AKIA${noise(16).toUpperCase()}`,
    `eyJ${noise(20)}.eyJ${noise(30)}.${noise(30)}`,
    `postgres://app:${noise(14)}@db.internal:5432/shop`,
    `API_KEY="${noise(32)}"`,
    'the admin password is tr0ub4dor',
  ]) {
    it(`finds ${secret.slice(0, 12)}…`, () => expect(findSecret(`Note: ${secret} for now.`)).to.be.a('string'));
  }

  for (const text of [
    'The password is hashed with argon2id.',
    'Set password=$DB_PASSWORD in the compose file.',
    'api_key = process.env.STRIPE_KEY',
    'The token: required on every request.',
    'Fixed in 3f2a9c1e5b7d4f608a1c2e3d4b5a69788796a5b4.',
    'Use the task-management-dashboard-v2-rollout flag.',
  ]) {
    it(`passes "${text}"`, () => expect(findSecret(text)).to.equal(undefined));
  }
});
