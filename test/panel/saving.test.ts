import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { parse } from 'shell-quote';
import { savingHeadline } from '../../src/lib/accounting/saving/wording.js';
import { HANDBOOK } from '../hooks/session.js';
import { HANDOFF, longSession, RECORD, sessionAt } from './billing.js';
import { DAY, FIRST_PAGE, ledger, panelOn } from './support.js';

const total = (items, field) => items.reduce((sum, item) => sum + item[field], 0);
const credit = (folder, at, netItems, more = {}) =>
  ledger(total(Object.entries(netItems), 1), { at, netItems, project: { path: folder }, ...more });

async function until(read) {
  for (let tries = 0; tries < 1200 && !read(); tries++) await sleep(50);
  return read();
}

describe('the saving', () => {
  const start = Date.now() - 3 * DAY;

  it("is the same in the summary and in usage, adds up, and takes each project's own price", async () => {
    const box = panelOn();
    const other = path.join(box.root, 'other');
    fs.mkdirSync(other);
    sessionAt(box, box.project, start, 'claude-opus-5-6').work(20);
    sessionAt(box, other, start, 'claude-sonnet-5-6').work(10);
    box.addRows([box.project, other].map((folder) => credit(folder, start, { slim: 3000, unload: 500, index: -200 })));

    const { saving } = await box.json(['panel', 'summary']);
    expect(saving.sources.flatMap(({ id, tokens }) => [id, tokens])).to.eql([
      'slim',
      6000,
      'unload',
      1000,
      'added',
      -400,
    ]);
    const usage = await box.json(['usage', '--all']);
    expect(usage.saving).to.eql(saving);
    expect(saving.share).to.be.closeTo(saving.netUsd / (usage.totalUsd + saving.netUsd), 1e-9);
    expect((await box.json(['usage'])).saving).to.eql((await box.json(['panel', 'summary', '--project', '.'])).saving);
    for (const command of [
      ['usage', '--all'],
      ['panel', 'summary'],
    ])
      expect((await box.run(command)).stdout).to.contain(savingHeadline(saving));

    // One cache write and then a read for each request, in Claude's own tokens.
    const [opus, sonnet] = [5 + 19 * 0.2, 2.5 + 9 * 0.1].map((price) => (3300 * 1.53 * price) / 1e6);
    const { projects } = await box.json(['panel', 'projects']);
    const { agents } = await box.json(['panel', 'agents']);
    expect(projects.find(({ name }) => name === 'other').estimatedUsd).to.be.closeTo(sonnet, 1e-9);
    for (const usd of [total(projects, 'estimatedUsd'), total(agents, 'estimatedUsd'), saving.netUsd])
      expect(usd).to.be.closeTo(opus + sonnet, 1e-9);
    expect(total(projects, 'billUsd')).to.be.closeTo(usage.totalUsd, 1e-9);
  });

  it('is a share of only the days that have both Thrift and a transcript', async () => {
    const [early, late] = [panelOn(), panelOn()];
    for (const box of [early, late]) {
      sessionAt(box, box.project, start).work(20);
      box.addRows([credit(box.project, start, { slim: 3000 })]);
    }
    early.addRows([credit(early.project, start - 90 * DAY, { slim: 900_000 })]);
    sessionAt(late, late.project, start - 9 * DAY, 'claude-opus-5-6').work(50);
    const [first, second] = await Promise.all([early, late].map((box) => box.json(['panel', 'summary'])));
    expect(first.saving.share).to.be.closeTo(second.saving.share, 1e-9).and.above(0);
    expect((await early.run(['panel', 'summary'])).stdout.replace(/\s+/g, ' ')).to.contain('It leaves out $6.06');
  });

  it('counts what tuning really saved, and offers the undo for a loss', async () => {
    const box = panelOn();
    await box.json(['tune', '--apply', '--yes', '--compact-at', '160000']);
    const { transcript, work } = sessionAt(box, box.project, Date.now());
    work(50);
    // It compacts at the new point and then ends, so the compaction never pays.
    transcript.compact('What happened so far. '.repeat(900));
    work(1);
    const [{ checks }, { saving }] = await Promise.all([box.json(['tune']), box.json(['panel', 'summary'])]);
    expect(saving.sources).to.eql([{ id: 'tune', usd: checks[0].savedUsd.low, basis: 'measured' }]);
    expect(saving.netUsd).to.be.below(0);
    expect((await box.run(['panel', 'summary'])).stdout).to.contain('"thrift tune --undo"');
    expect((await box.openLive()).overview().bill.checks[0].message).to.contain('thrift tune --undo');
  });

  it("keeps a project's name and adds to its bill when a second clone is used and removed", async () => {
    const box = panelOn();
    const clone = path.join(box.root, 'clone');
    fs.mkdirSync(clone);
    for (const [at, folder] of [box.project, clone].entries()) {
      sessionAt(box, folder, start + at * DAY).work(5 + at);
      box.addRows([ledger(100, { at: start + at * DAY, project: { origin: 'example.com/shop', path: folder } })]);
    }
    fs.rmSync(clone, { recursive: true });
    const { projects } = await box.json(['panel', 'projects']);
    expect(projects.map(({ name }) => name)).to.eql(['project']);
    expect(projects[0].billUsd).to.be.closeTo((await box.json(['usage', '--all'])).totalUsd, 1e-9);
  });
});

describe('a live panel, with transcripts alone', () => {
  it("charts a conversation's context and cost, with what happened and what was brought back", async () => {
    const box = panelOn();
    const { id } = longSession(box);
    const panel = await box.openLive();
    const [listed] = panel.history.conversations(FIRST_PAGE).items;
    expect(listed).to.include({ id, project: 'project', compactions: 1 });
    const { points, marks } = await until(() => panel.history.timeline(id, FIRST_PAGE).course);
    expect(marks.map(({ kind, number, broughtBack }) => [kind, number, broughtBack])).to.eql([
      ['handoff', 1, HANDOFF],
      ['pause', 101, undefined],
      ['compaction', 121, `${RECORD}\n\n${RECORD}`],
    ]);
    expect(marks[1].text).to.contain('Paused for 3 hours');
    expect(points[119].contextTokens)
      .to.equal(listed.peakTokens)
      .and.above(10 * points[120].contextTokens);
    for (const usd of [listed.usd, (await box.json(['usage'])).totalUsd])
      expect(points.at(-1).usd).to.be.closeTo(usd, 1e-9);
  });

  it('gives advice that works from any folder, and drops it once it was followed', async () => {
    const box = panelOn();
    execFileSync('git', ['init', '-q', box.project], { env: box.env });
    fs.writeFileSync(path.join(box.project, 'CLAUDE.md'), HANDBOOK);
    for (let day = 1; day < 15; day++)
      sessionAt(box, box.project, Date.now() - day * DAY, 'claude-opus-5-6').work(30, 100);
    const slimAdvice = async () => {
      const panel = await box.openLive();
      return (await until(() => panel.overview().bill.bill)).changes.filter(({ id }) => id === 'slim');
    };
    const [{ command }] = await slimAdvice();
    const { code, stderr } = await box.run([...parse(command).slice(1), '--apply'], { cwd: box.root });
    expect(code, command + stderr).to.equal(0);
    expect(await slimAdvice()).to.eql([]);
  });
});
