// Compares the audit's standingTokens with what the real clients add to a request, against a loopback mock.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { FURNISHINGS, put, skills, weigh, weighBare } from '../test/client/support/furnished.mjs';

const THRIFT = fileURLToPath(new URL('../bin/thrift.cjs', import.meta.url));
const SKILL_COUNTS = [0, 5, 50, 200];

async function measure(id, count, hasOthers) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-standing-')));
  const place = { home: path.join(root, 'home'), project: path.join(root, 'project') };
  const options = { cwd: place.project, env: { PATH: process.env.PATH, HOME: place.home }, stdio: 'pipe' };
  try {
    for (const folder of Object.values(place)) fs.mkdirSync(folder);
    execFileSync('git', ['init'], options);
    const bare = await weighBare(id, place);
    put(place, { ...skills(id, count), ...(hasOthers ? FURNISHINGS[id].others(place) : {}) });
    const sent = (await weigh(id, place)) - bare;
    const audit = (...flags) =>
      JSON.parse(execFileSync(process.execPath, [THRIFT, 'audit', '--json', '--client', id, ...flags], options))
        .clients[0].standingTokens;
    const [audited, probed] = [audit(), audit('--probe', '--yes')];
    const isMet = Math.abs(probed - sent) <= Math.max(100, sent * 0.05);
    return { client: id, skills: count, others: hasOthers, sent, audited, probed, isMet };
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

const rows = [];
for (const id of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FURNISHINGS)) {
  for (const count of SKILL_COUNTS) rows.push(await measure(id, count, count === 0 || count === 200));
}
console.table(rows);
