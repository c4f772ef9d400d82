// `npm run docs` rewrites the command reference and the output of every `console` example. --check only compares.
import fs from 'node:fs';
import path from 'node:path';
import { comparable, withFreshExamples } from './docs/examples.mjs';
import { commandReference } from './docs/reference.mjs';
import { root } from './ready.mjs';

const pages = fs.readdirSync(path.join(root, 'docs')).filter((name) => name.endsWith('.md'));

for (const name of ['README.md', ...pages.map((page) => `docs/${page}`)]) {
  const file = path.join(root, name);
  const current = fs.readFileSync(file, 'utf8');
  const fresh = name === 'docs/commands.md' ? commandReference : withFreshExamples(current);
  if (comparable(fresh) === comparable(current)) continue;
  if (process.argv.includes('--check')) {
    console.error(`${name} is out of date. Run "npm run docs".`);
    process.exitCode = 1;
  } else {
    fs.writeFileSync(file, fresh);
  }
}
