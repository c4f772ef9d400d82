import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import { cleanup, render } from 'ink-testing-library';
import { createElement } from 'react';
import stringWidth from 'string-width';
import { App } from '../../src/lib/panel/tui/app.js';
import { longSession } from './billing.js';
import { FIRST_PAGE, ledger, memory, panelOn, receipt } from './support.js';

const [ENTER, BACKSPACE, LEFT, END] = ['\r', '\x7f', '\x1b[D', '\x1b[F'];

async function openTui(content = {}) {
  const box = content.panel ? content : panelOn(content);
  const { stdin, stdout, lastFrame } = render(createElement(App, { panel: box.panel, hasColour: false, pollMs: 50 }));
  const frame = () => stripVTControlCharacters(lastFrame());
  const until = async (holds) => {
    for (let tries = 0; tries < 3000 && !holds(); tries++) await sleep(10);
  };
  const sees = async (text) => {
    const words = () => frame().replace(/ *\n */g, ' ');
    await until(() => words().includes(text));
    expect(words(), frame()).to.contain(text);
  };
  const resize = async (columns, rows) => {
    const before = frame();
    Object.defineProperty(stdout, 'columns', { value: columns, configurable: true });
    Object.assign(stdout, { rows }).emit('resize');
    await until(() => frame() !== before);
  };
  /** All at once, as from a quick typist. */
  const press = (...keys) => stdin.write(keys.join(''));
  const stored = () => box.open().memories(FIRST_PAGE).items;
  await until(() => stdin.listenerCount('readable') > 0);
  await resize(80, 24);
  return { ...box, frame, rawFrame: lastFrame, press, sees, resize, stored };
}

describe('the terminal panel', () => {
  afterEach(cleanup);

  it('says what to do next, then follows what other processes write', async () => {
    const tui = await openTui();
    await tui.sees('thrift init');
    tui.addRows([receipt(), ledger(-1150)]);
    await tui.sees('Thrift cost $0.0084 more than it saved.');
    await tui.sees('estimated from 1,250 tokens');
  });

  it('fills the screen exactly in every view and size, and passes on no control sequence', async () => {
    const text = '周五下午不发布 👩‍👩‍👧 \x1b[2J\x1b]0;title\x07\x9b\t'.repeat(40);
    const note = memory(1, text, { tags: [text.slice(0, 40)] });
    const rows = [
      receipt({
        agentId: text,
        via: text,
        memoryIds: [note.id, text],
        contextId: text,
        project: { path: text },
        topics: [{ path: text, arrives: 'whole' }],
      }),
    ];
    const tui = await openTui({ memories: [note], rows });
    for (const [columns, height] of [
      [40, 14],
      [131, 45],
      [80, 24],
    ]) {
      await tui.resize(columns, height);
      const steps = [
        ['2', '[2 Agents]'],
        ['3', '[3 Memories]'],
        [ENTER, 'esc back'],
        ['q4', '[4 Receipts]'],
        ['5', '[5 Timeline]'],
        [ENTER, 'all conversations'],
        [ENTER, 'esc back'],
        ['q6', '[6 Topics]'],
        ['7', '[7 Projects]'],
        ['1', '[1 Overview]'],
      ];
      for (const [keys, shown] of steps) {
        tui.press(keys);
        await tui.sees(shown);
        const lines = tui.frame().split('\n');
        expect(lines, tui.frame()).to.have.length(height);
        expect(Math.max(...lines.map((line) => stringWidth(line))), tui.frame()).to.be.at.most(columns);
        expect(lines.at(-1), tui.frame()).to.match(/quit|back/);
        for (const control of ['\x1b[2J', '\x1b]', '\x07', '\x9b', '\t'])
          expect(tui.rawFrame()).to.not.contain(control);
      }
    }
    await tui.resize(30, 8);
    await tui.sees('Make the window');
  });

  it("shows tune's advice and chart, and a conversation's course with what was brought back", async () => {
    const box = panelOn();
    longSession(box);
    const tui = await openTui({ ...box, panel: await box.openLive() });
    await tui.resize(80, 60);
    for (const text of ['Tool results', 'thrift tune --apply', '← now']) await tui.sees(text);
    await tui.resize(80, 24);
    tui.press('5', ENTER);
    await tui.sees('Paused for 3 hours');
    expect(tui.frame()).to.match(/^ +H +P +C *$/m);
    tui.press(END, ENTER);
    await tui.sees('Never touch the <b>ledger</b> table');
  });

  it('asks before the kill switch, and then shows it in every view', async () => {
    const tui = await openTui({ oldFiles: true });
    tui.press('K', 'n', '4');
    await tui.sees('[4 Receipts]');
    expect(tui.controls().killSwitch).to.equal(false);
    tui.press('K', 'y', '\t');
    await tui.sees('KILL SWITCH IS ON');
    tui.press('K');
    await tui.sees('Kill switch is off.');
    expect(tui.controls().killSwitch).to.equal(false);
  });

  it('sets a budget, refusing a bad one, and mutes', async () => {
    const tui = await openTui({ rows: [receipt()] });
    tui.press('2', 'b', '30x', ENTER);
    await tui.sees('must be a whole number');
    tui.press(BACKSPACE, ENTER, 'm');
    await tui.sees('Muted dev.');
    expect(tui.controls()).to.deep.include({ agentBudgets: { dev: 30 }, agentDisabled: { dev: true } });
  });

  it('pages and searches memories, and marks the selected one', async () => {
    const tui = await openTui({ memories: Array.from({ length: 40 }, (_, n) => memory(n + 10, `Note ${n}.`)) });
    tui.press('3', END);
    await tui.sees('› Note 0.');
    await tui.sees('40 of 40');
    tui.press('/', 'note 17.', ENTER, 'p', 'd');
    await tui.sees('Disabled 27aaaaaa.');
    await tui.sees('1 of 1');
    expect(tui.stored()[0]).to.include({ text: 'Note 17.', pinned: true, disabled: true });
  });

  it('deletes the memory that was selected, only after asking, and never for pasted text', async () => {
    const tui = await openTui({ memories: [memory(1, 'Doomed')] });
    tui.press('3', '\x1b[200~xy\x1b[201~', 'o');
    await tui.sees('least recalled');
    tui.press('oo');
    await tui.sees('then newest');
    tui.addMemories([memory(2, 'Newcomer')]);
    await tui.sees('2 of 2');
    tui.press('x');
    await tui.sees('│ Doomed');
    expect(tui.stored()).to.have.length(2);
    tui.press('y');
    await tui.sees('Deleted 1aaaaaaa.');
    expect(tui.stored().map(({ text }) => text)).to.deep.equal(['Newcomer']);
  });

  it('edits a memory, and keeps the typed text when another process got there first', async () => {
    const tui = await openTui({ memories: [memory(1, 'Use npm.')] });
    tui.press('3', 'e', LEFT, ' 或 pnpm', ENTER);
    await tui.sees('Saved 1aaaaaaa.');
    expect(tui.stored()[0].text).to.equal('Use npm 或 pnpm.');
    tui.press('e', ' Mine.');
    await tui.sees('Mine.');
    tui.addMemories([memory(1, 'Theirs.')]);
    tui.press(ENTER);
    await tui.sees('Another process changed this memory');
    await tui.sees('pnpm. Mine.');
    expect(tui.stored()[0].text).to.equal('Theirs.');
  });

  it('moves by rows and erases whole characters in the editor, and takes a paste as text', async () => {
    const [UP, HOME, DELETE] = ['\x1b[A', '\x1b[H', '\x1b[3~'];
    const tui = await openTui({ memories: [memory(1, `e\u0301\n${'word '.repeat(20)}👩‍👩‍👧`)] });
    tui.press('3', 'e', BACKSPACE, UP, UP, HOME, DELETE, '\x1b[200~a\r\nb\x1b[201~', '\nc', ENTER);
    await tui.sees('Saved 1aaaaaaa.');
    expect(tui.stored()[0].text.trimEnd()).to.equal(`a\nb\nc\n${'word '.repeat(20).trimEnd()}`);
    tui.press('e');
    await tui.sees('esc cancel');
    tui.press('\x1b');
    await tui.sees('x delete');
  });

  it("shows a receipt's surface, pressure and memories", async () => {
    const note = memory(1, 'Money is integer cents.', { updatedAt: 1 });
    const tui = await openTui({ memories: [note], rows: [receipt({ budgetPressure: 'high', memoryIds: [note.id] })] });
    tui.press('4');
    await tui.sees('1aaaaaaa  Money is integer cents.');
    expect(tui.frame()).to.match(/dev .*1 memory \(much did not fit\) +100/);
    await tui.sees('against loading all 1,000 tokens in scope, it saved 900 (90%)');
  });

  it('keeps a draft through Escape, and replaces a newer text only at a second Enter', async () => {
    const tui = await openTui({ memories: [memory(1, 'Use npm.')] });
    tui.press('3', 'e', ' Mine.');
    await tui.sees('Mine.');
    tui.press('\x1b');
    await tui.sees('x delete');
    tui.addMemories([memory(1, 'Theirs.')]);
    await tui.sees('› Theirs.');
    tui.press('e', ENTER);
    await tui.sees('(enter replaces that) to: Theirs.');
    tui.press(ENTER);
    await tui.sees('Saved 1aaaaaaa.');
    expect(tui.stored()[0].text).to.equal('Use npm. Mine.');
  });

  it('keeps a changed row in its place, so that a second press undoes the first', async () => {
    const tui = await openTui({ memories: Array.from({ length: 40 }, (_, n) => memory(n + 10, `Note ${n}.`)) });
    tui.press('3', END, 'd', 'd');
    await tui.sees('Enabled 10aaaaaa.');
    expect(tui.stored().filter(({ disabled }) => disabled)).to.deep.equal([]);
  });

  it('narrows every view to a project and a period, and switches the project off', async () => {
    const [shop, blog] = [{ path: '/code/shop' }, { path: '/code/blog' }];
    const rows = [
      ledger(700, { project: shop }),
      ledger(20, { project: shop, at: Date.now() }),
      ledger(5, { project: blog }),
    ];
    const tui = await openTui({ rows });
    tui.press('7', 'o', 'y', ENTER);
    await tui.sees('estimated from 720 tokens');
    await tui.sees('Thrift is off in shop.');
    tui.press('t', 't');
    await tui.sees('estimated from 20 tokens');
    expect(tui.controls().projectsOff).to.deep.equal([shop]);
    tui.press('4');
    await tui.sees('No recall has left a receipt in this project and period.');
  });

  it('expires and deletes a selection, undoes that, and merges a pair in review', async () => {
    const texts = ['Uploads are limited to 20 MB a file.', 'Uploads are limited to 50 MB a file.', 'Use pnpm.'];
    const tui = await openTui({ memories: texts.map((text, at) => memory(at + 1, text)) });
    tui.press('3', ' ', 'j', ' ', 'w', '7d', ENTER);
    await tui.sees('Set the expiry of 2 memories.');
    tui.press('A', 'x', 'y');
    await tui.sees('Deleted 3 memories.');
    tui.press('u');
    await tui.sees('Undone: deleted 3 memories');
    tui.press('v');
    await tui.sees('These differ in a number');
    tui.press(' ', 'm', 'y');
    await tui.sees('Merged the two into one.');
    expect(tui.stored().map(({ text }) => text)).to.have.members(texts.slice(1));
  });

  const threeNotes = { memories: ['One.', 'Two.', 'Three.'].map((text, at) => memory(at + 1, text)) };

  it('leaves a memory that is rewritten while the question stands', async () => {
    const tui = await openTui(threeNotes);
    tui.press('3', 'x');
    await tui.sees('Delete this memory?');
    tui.addMemories([memory(3, 'Worth keeping.')]);
    tui.press('y');
    await tui.sees('Left 1 memory that another process had changed.');
    expect(tui.stored()).to.have.length(3);
  });

  it('acts on a selection in which one was edited', async () => {
    const tui = await openTui(threeNotes);
    tui.press('3', ' ', 'j', ' ', 'e', '!', ENTER);
    await tui.sees('✓ Two.!');
    tui.press('d');
    await tui.sees('Disabled 2 memories.');
  });

  it('names what it will undo, and lists what comes back', async () => {
    const tui = await openTui(threeNotes);
    tui.press('3', 'x', 'y', 'p');
    await tui.sees('u undoes: pinned "Two."');
    tui.press('u');
    await tui.sees('u undoes: deleted "Three."');
    tui.press('u', 'j', 'j', 'j');
    await tui.sees('3 of 3');
    for (const text of ['One. ', 'Two. ', 'Three. ']) await tui.sees(text);
  });

  it('stays open on a damaged control file, and says that nothing is injected', async () => {
    const tui = await openTui({ rows: [receipt()] });
    fs.writeFileSync(tui.controlPath, '[');
    await tui.sees('so nothing is injected');
    await tui.sees('estimated from 100 tokens');
  });
});
