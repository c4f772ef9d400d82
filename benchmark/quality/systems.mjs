// Each system is given a file or a conversation, and returns `(task, budget) => { text, delivered }`.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import MiniSearch from 'minisearch';
import { installOldThrift } from '../support/peers.mjs';
import { scratchFolder } from '../support/scratch.mjs';

export const tokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** The numbers of the lines that a memory shows whole: its range, and the heading or lead-in from above it. */
function linesShown({ text, source }, lines) {
  const shown = new Set(text.split('\n'));
  const numbers = [];
  for (let number = source.to; number >= source.from; number--) if (shown.has(lines[number - 1])) numbers.push(number);
  for (const number of numbers) shown.delete(lines[number - 1]);
  for (let number = source.from - 1; number > 0; number--) if (shown.delete(lines[number - 1])) numbers.push(number);
  return numbers;
}

function storeOf(Store, documents) {
  const store = new Store();
  const keys = new Map(documents.map(({ text, keys }) => [store.add({ scope: 'org', text }, 0).id, keys]));
  return { store, keysOf: (memories) => memories.flatMap(({ id }) => keys.get(id)) };
}

const turnDocuments = ({ turns }) => turns.map(({ id, text }) => ({ text, keys: [id] }));

/** The peers cannot read files, so they get one document for each heading's section. */
function sectionDocuments({ lines }) {
  const sections = [{ keys: [] }];
  let inCode = false;
  lines.forEach((line, at) => {
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    if (!inCode && /^#{1,6} /.test(line)) sections.push({ keys: [] });
    sections.at(-1).keys.push(at + 1);
  });
  return sections
    .map(({ keys }) => ({ keys, text: keys.map((number) => lines[number - 1]).join('\n') }))
    .filter(({ text }) => text.trim());
}

function peer(name, index) {
  return {
    name,
    onFile: (file) => index(sectionDocuments(file)),
    onConversation: (conversation) => index(turnDocuments(conversation)),
  };
}

export function thrift({ JsonlStore, ScopedRetriever }) {
  return {
    name: 'Thrift',
    onFile({ lines }) {
      const fileRoot = scratchFolder();
      fs.writeFileSync(path.join(fileRoot, 'AGENTS.md'), lines.join('\n'));
      const [store, retriever] = [new JsonlStore(), new ScopedRetriever({ fileRoot })];
      return (task, tokenBudget) => {
        const { text, memories } = retriever.recall(store, { task, tokenBudget });
        return { text, delivered: memories.flatMap((memory) => linesShown(memory, lines)) };
      };
    },
    onConversation(conversation) {
      const { store, keysOf } = storeOf(JsonlStore, turnDocuments(conversation));
      return (task, tokenBudget) => {
        const { text, memories } = new ScopedRetriever().recall(store, { task, tokenBudget });
        return { text, delivered: keysOf(memories) };
      };
    },
  };
}

export async function oldThrift() {
  const { JsonlStore, ScopedRetriever } = await import(pathToFileURL(installOldThrift().library));
  return peer('thrift-memory 0.0.7', (documents) => {
    const { store, keysOf } = storeOf(JsonlStore, documents);
    return (task, tokenBudget) => {
      const { memories } = new ScopedRetriever().recall(store, { agentId: 'bench', task, tokenBudget });
      return { text: memories.map(({ text }) => text).join('\n'), delivered: keysOf(memories) };
    };
  });
}

export function miniSearch() {
  return peer('MiniSearch', (documents) => {
    const index = new MiniSearch({ fields: ['text'] });
    index.addAll(documents.map(({ text }, id) => ({ id, text })));
    const costs = documents.map(({ text }) => tokensOf(`${text}\n`));
    return (task, budget) => {
      let room = budget;
      const chosen = [];
      for (const { id } of index.search(task)) {
        if (costs[id] > room) continue;
        room -= costs[id];
        chosen.push(documents[id]);
      }
      return { text: chosen.map(({ text }) => text).join('\n'), delivered: chosen.flatMap(({ keys }) => keys) };
    };
  });
}
