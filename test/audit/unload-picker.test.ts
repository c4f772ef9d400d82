import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { Picker } from '../../src/cli/picker.js';
import { itemList } from '../../src/cli/unload/picker.js';

const DOWN = '\x1b[B';
const items = ['a', 'b', 'c'].map((name) => ({ client: 'codex', kind: 'skill', name, tokens: 5, monthlyUsd: null }));

async function chosenBy(keys) {
  let chosen: string[] | undefined;
  const onDone = (state) => {
    chosen = state.isAccepted ? state.chosen.map(({ name }) => name) : [];
  };
  const { stdin, unmount } = render(createElement(Picker, { list: itemList(items), onDone }));
  await sleep(50);
  for (const key of keys) stdin.write(key);
  while (!chosen) await sleep(10);
  unmount();
  return chosen;
}

describe("unload's picker", () => {
  it('gives what is ticked at Enter, however fast the keys come', async () => {
    expect(await chosenBy([DOWN, ' ', '\r'])).to.deep.equal(['a', 'c']);
    expect(await chosenBy(['a', ' ', '\r'])).to.deep.equal(['a']);
  });

  it('gives nothing when the user quits', async () => {
    expect(await chosenBy(['q'])).to.deep.equal([]);
  });
});
