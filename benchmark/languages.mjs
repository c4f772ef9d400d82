// Does the prompt hook find a memory as well in Chinese, Japanese and Korean as in English? The same memories and
// prompts in each language, model-written and model-labelled. Further arguments are other builds' bin/thrift.cjs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { printTable } from './support/table.mjs';

const { pairs, unrelated } = JSON.parse(fs.readFileSync(new URL('fixtures/languages.json', import.meta.url), 'utf8'));

function measure(bin, language) {
  const [env, cwd] = [bareEnvironment(scratchFolder()), scratchFolder()];
  const run = (args, input) => execFileSync(process.execPath, [bin, ...args], { cwd, env, input, stdio: 'pipe' });
  const cases = pairs.map((pair) => pair[language]);
  // A day apart, as memories that were not written together.
  const records = cases.map(([text], at) => ({ id: `m${at}`, scope: 'org', text, createdAt: Date.now() - at * 864e5 }));
  fs.writeFileSync(path.join(cwd, 'facts.json'), JSON.stringify(records));
  run(['import', 'facts.json']);
  const pushedFor = (prompt) => {
    const reply = run(['prompt-context'], JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd, prompt }));
    return records.map(({ text }) => text).filter((text) => reply.includes(text));
  };
  const pushes = cases.map(([text, prompt]) => ({ text, pushed: pushedFor(prompt) }));
  return [
    `${pushes.filter(({ text, pushed }) => pushed.includes(text)).length} of ${cases.length}`,
    pushes.flatMap(({ text, pushed }) => pushed.filter((other) => other !== text)).length,
    `${unrelated[language].filter((prompt) => pushedFor(prompt).length > 0).length} of ${unrelated[language].length}`,
  ];
}

for (const bin of [thriftBin, ...process.argv.slice(2)]) {
  console.log(bin);
  printTable(
    ['', 'Found', 'Other memories pushed', 'Unrelated prompts with a push'],
    Object.keys(unrelated).map((language) => [language, ...measure(bin, language)]),
  );
}
