import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { put } from '../client/support/furnished.mjs';
import { createSandbox, fixturePath } from '../support/sandbox.js';
import { changeOf, Session, USER } from './sessions.js';

const CODEX = '~/.codex/config.toml';
const GEMINI = '~/.gemini/settings.json';
const fileOf = (box, name) => path.join(box.home, name.slice(2));
const read = (box, name) => fs.readFileSync(fileOf(box, name), 'utf8');
const setAt = (box, tokens, ...more) => box.json(['tune', '--apply', '--yes', `--compact-at=${tokens}`, ...more]);

function heavyUser(files = {}) {
  const box = createSandbox();
  put(box, files);
  new Session(box).typed().work(500, { point: 367_000 }).save();
  return box;
}

describe('thrift tune', () => {
  it('proposes an earlier compaction to a heavy user, with a range and a chart, and changes nothing', async () => {
    const box = heavyUser();
    const report = await box.json(['tune']);
    const { client, compactAtTokens, savedUsd, savedShare } = changeOf(report, 'compaction');
    expect(client).to.equal('claude-code');
    expect(compactAtTokens).to.be.within(160_000, 300_000);
    expect(savedUsd.low).to.be.within(0.02 * report.totalUsd, savedUsd.high);
    expect(savedShare.high).to.be.closeTo(savedUsd.high / report.totalUsd, 1e-9);

    const usage = await box.json(['usage', '--all']);
    expect(report.totalUsd).to.be.closeTo(usage.totalUsd, 1e-6);
    expect(usage.advice[0]).to.include({ id: 'compact', usd: savedUsd.low });
    const { stdout } = await box.run(['tune']);
    expect(stdout).to.match(/█.*← new.*█.*← now.*cannot see quality.*thrift tune --apply/s);
    expect(fs.existsSync(fileOf(box, USER))).to.equal(false);
  });

  it('proposes no lower point once its proposal is applied', async () => {
    const box = heavyUser();
    expect((await box.json(['tune', '--apply', '--yes'])).applied).to.have.length(1);
    expect((await box.json(['tune'])).changes).to.deep.equal([]);
  });

  it('counts only what is saved beyond the setting in force, also in a project', async () => {
    for (const file of [USER, '.claude/settings.json'])
      expect((await heavyUser({ [file]: { autoCompactWindow: 200_000 } }).json(['tune'])).changes).to.deep.equal([]);
  });

  it('says plainly when there is little history, or nothing to gain', async () => {
    const box = createSandbox();
    expect((await box.run(['tune'])).stdout).to.match(/found no sessions.*too little history/s);
    new Session(box).work(10, { each: 30_000 }).save();
    expect((await box.run(['tune'])).stdout).to.include('too little history');
    new Session(box).work(40).save();
    expect((await box.run(['tune'])).stdout).to.include('proposes none');
  });

  it('says how many more compactions a week it means', async () => {
    const box = createSandbox();
    new Session(box)
      .work(120)
      .pause(13 * 24 * 60)
      .work(1)
      .save();
    const { moreCompactionsPerWeek } = changeOf(await box.json(['tune', '--compact-at=200000']), 'compaction');
    expect(moreCompactionsPerWeek).to.equal(0.5);
  });

  it("proposes the longer cache only where the user's breaks would pay for it", async () => {
    const box = createSandbox();
    const talk = new Session(box);
    for (let turn = 0; turn < 20; turn++) talk.work(2).pause(20);
    talk.save();
    expect(changeOf(await box.json(['tune']), 'cache')).to.include({ cacheLifetime: '1h' });
    await box.json(['tune', '--apply', '--yes']);
    expect(JSON.parse(read(box, USER))).to.deep.equal({ promptCacheTtl: '1h' });
    expect(changeOf(await box.json(['tune']), 'cache')).to.equal(undefined);
    expect(changeOf(await heavyUser().json(['tune']), 'cache')).to.equal(undefined);
  });

  it('refuses a point that the client would ignore, and --apply with no one to ask', async () => {
    const box = heavyUser();
    expect((await box.run(['tune', '--compact-at=50000'])).stderr).to.include('from 67,000 to 967,000');
    expect((await box.run(['tune', '--apply'])).stderr).to.include('Add --yes');
    expect(fs.existsSync(fileOf(box, USER))).to.equal(false);
  });
});

describe('thrift tune --apply', () => {
  it('sets each client by its own rule without any history, and Codex only by name', async () => {
    const box = createSandbox();
    put(box, { [USER]: {}, [CODEX]: '[tui]\nx = 1\n', [GEMINI]: {} });
    const { applied, warnings } = await setAt(box, 262_144);
    expect(applied.map(({ client }) => client)).to.have.members(['claude-code', 'gemini']);
    expect(JSON.parse(read(box, USER))).to.deep.equal({ autoCompactWindow: 295_144 });
    expect(JSON.parse(read(box, GEMINI))).to.deep.equal({ model: { compressionThreshold: 0.25 } });
    expect(warnings.join()).to.include('hooks are not wired in Claude Code');
    await box.json(['init', '--yes', '--client=codex']);
    expect((await setAt(box, 200_000, '--client=codex')).warnings).to.deep.equal([]);
    expect(read(box, CODEX)).to.match(/^model_auto_compact_token_limit = 200000\n\[tui]/);
  });

  const FILES = [
    [USER, undefined],
    [USER, ''],
    [USER, '\ufeff{\r\n\t"model": "opus"\r\n}\r\n'],
    [USER, '{ "autoCompactWindow": 500000, "modelSettings": { "opus": { "autoCompactWindow": "auto" } } }'],
    [GEMINI, '{\n  // Mine.\n  "model": { "name": "x" }\n}\n'],
    [CODEX, undefined],
    [CODEX, '# Mine.\r\nmodel_auto_compact_token_limit = 230_000 # high\r\n[tui]\r\n'],
  ];
  for (const [name, text] of FILES) {
    it(`is undone exactly, even after a second time, in ${name} with ${JSON.stringify(text)}`, async () => {
      const box = createSandbox();
      if (text !== undefined) put(box, { [name]: text });
      const client = `--client=${{ [USER]: 'claude-code', [GEMINI]: 'gemini', [CODEX]: 'codex' }[name]}`;
      for (const tokens of [200_000, 180_000]) {
        expect((await setAt(box, tokens, client)).warnings.join()).to.not.include('overridden');
        expect((await box.json(['doctor'])).checks.map(({ detail }) => detail).join()).to.include(
          `at ${tokens / 1000},000`,
        );
      }
      expect((await box.json(['tune', '--undo'])).restored).to.have.length(1);
      expect(fs.existsSync(fileOf(box, name)) ? read(box, name) : undefined).to.equal(text);
    });
  }

  it('leaves a value that the user has changed since, and their other changes', async () => {
    const box = createSandbox();
    put(box, { [USER]: {}, [GEMINI]: {} });
    await setAt(box, 200_000);
    put(box, { [USER]: { autoCompactWindow: 300_000 }, [GEMINI]: { ...JSON.parse(read(box, GEMINI)), theme: 'dark' } });
    expect((await box.run(['tune', '--undo'])).stdout).to.match(/Restored.*Gemini CLI.*Left.*Claude Code/s);
    expect(JSON.parse(read(box, USER))).to.deep.equal({ autoCompactWindow: 300_000 });
    expect(JSON.parse(read(box, GEMINI))).to.deep.equal({ theme: 'dark' });
  });

  it('is undone in a file that it made and the user has since moved behind a link', async () => {
    const box = createSandbox();
    await setAt(box, 200_000);
    const target = path.join(box.root, 'dotfiles.json');
    fs.renameSync(fileOf(box, USER), target);
    fs.symlinkSync(target, fileOf(box, USER));
    await box.json(['tune', '--undo']);
    expect(fs.lstatSync(fileOf(box, USER)).isSymbolicLink()).to.equal(true);
    expect(fs.readFileSync(target, 'utf8')).to.not.include('autoCompactWindow');
  });

  it('warns of a file that takes the setting, but is not valid for the client', async () => {
    const box = createSandbox();
    put(box, { [USER]: '{\n  // Mine.\n}\n' });
    expect((await setAt(box, 200_000)).warnings.join()).to.match(/settings\.json.*Repair the file/);
    const tuning = (await box.json(['doctor'])).checks.find(({ name }) => name === 'Tuning');
    expect(tuning).to.include({ status: 'warning', fix: 'Repair the file.' });
  });

  it('says why a change that was named is not made', async () => {
    const box = createSandbox();
    const apply = (...more) => box.run(['tune', '--apply', '--yes', ...more]);
    expect((await apply('--only=pause', '--compact-at=200000')).stderr).to.include('has no effect');
    expect((await apply('--only=pause', '--client=gemini')).stdout).to.include('cannot have one');
    expect((await apply('--only=cache')).stdout)
      .to.include('too little history')
      .and.not.include('--compact-at');
  });

  it('writes no file if one cannot be parsed', async () => {
    const box = createSandbox();
    put(box, { [USER]: '{}', [GEMINI]: '{"model": ' });
    const { code, stderr } = await box.run(['tune', '--apply', '--yes', '--compact-at=200000']);
    expect([code, read(box, USER)]).to.deep.equal([1, '{}']);
    expect(stderr).to.include('not valid JSON');
  });

  it('is reported as overridden, at once and by doctor', async () => {
    const box = createSandbox();
    const env = { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '500000' };
    const { warnings } = await box.json(['tune', '--apply', '--yes', '--compact-at=200000'], { env });
    expect(warnings.join()).to.include('overridden by the variable CLAUDE_CODE_AUTO_COMPACT_WINDOW');
    const tuning = async () => (await box.json(['doctor'])).checks.find(({ name }) => name === 'Tuning');
    expect(await tuning()).to.include({ status: 'ok' });
    put(box, { '.claude/settings.local.json': { modelSettings: { opus: { autoCompactWindow: 400_000 } } } });
    expect((await tuning()).detail).to.match(/overridden by modelSettings.opus.*settings.local.json.*367,000/);
  });

  it('undoes a record of version 1, and refuses a damaged one', async () => {
    const box = createSandbox();
    const stored = fs.readFileSync(fixturePath('tuned-1.json'), 'utf8');
    const placed = stored.replace(/"\/home([^"]*)"/g, (_, rest) => JSON.stringify(path.join(box.home, rest)));
    put(box, { [USER]: '{"autoCompactWindow": 233000}', [CODEX]: 'model_auto_compact_token_limit = 200000\n[tui]\n' });
    put(box, { '~/.thrift/tuned.json': placed.slice(0, 80) });
    expect((await box.run(['tune', '--undo'])).stderr).to.include('it is damaged');
    expect((await box.json(['tune'])).warnings.join()).to.include('it is damaged');
    put(box, { '~/.thrift/tuned.json': placed });
    expect((await box.json(['tune', '--undo'])).restored).to.have.length(3);
    expect([read(box, USER), read(box, CODEX)]).to.deep.equal(['{"autoCompactWindow": 500000}', '[tui]\n']);
  });
});

describe('thrift tune, afterwards', () => {
  async function checkAfter(work) {
    const box = heavyUser();
    await setAt(box, 167_000, '--only=compaction');
    expect((await box.json(['tune'])).checks).to.deep.equal([]);
    work(Object.assign(new Session(box), { at: Date.now() + 1000 })).save('later');
    return { box, ...(await box.json(['tune'])).checks[0] };
  }

  it('shows what the new sessions saved against the old settings', async () => {
    const { sessions, billedUsd, savedUsd, isLoss } = await checkAfter((it) => it.work(170, { point: 167_000 }));
    const untuned = createSandbox();
    new Session(untuned).work(170).save();
    const savedReally = (await untuned.json(['usage'])).totalUsd - billedUsd;
    expect([sessions, isLoss]).to.deep.equal([1, false]);
    // These sessions record no request for their summaries, which the check pays for.
    expect(savedUsd.low).to.be.within(0.85 * savedReally, savedReally);
  });

  it('claims nothing from a session that did not follow the setting', async () => {
    const { savedUsd } = await checkAfter((it) => it.work(400, { point: 367_000 }));
    expect(savedUsd).to.deep.equal({ low: 0, high: 0 });
  });

  it('claims nothing from a session that began between two settings for the later one', async () => {
    const box = createSandbox();
    const pause = { id: 'pause', client: 'claude-code', at: 0, value: true, edits: [], isNewFile: false };
    put(box, { '~/.thrift/tuned.json': { version: 1, entries: [pause] } });
    new Session(box).typed().work(400, { point: 367_000 }).save();
    await setAt(box, 300_000, '--only=compaction');
    expect((await box.json(['tune'])).checks[0].savedUsd).to.deep.equal({ low: 0, high: 0 });
  });

  it('says so, and offers the undo, when it was a loss', async () => {
    const { box, isLoss } = await checkAfter((it) => it.work(75).autoCompact(90_000).work(2));
    expect(isLoss).to.equal(true);
    expect((await box.run(['tune'])).stdout).to.match(/a\s+loss\s+of.*--undo/s);
  });
});
