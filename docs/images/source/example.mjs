// An invented web shop, and three weeks of Thrift's own commands and hooks run on it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../../../benchmark/support/memories.mjs';
import { thriftBin } from '../../../benchmark/support/scratch.mjs';

const DAYS = 21;
const DAYS_BEFORE_SLIM = 4;
const HOUR_MS = 3_600_000;
const CLOCK = fileURLToPath(new URL('clock.cjs', import.meta.url));

const AREAS = [
  'Checkout',
  'Invoices',
  'Refunds',
  'Catalogue',
  'Search',
  'Shipping',
  'Coupons',
  'Webhooks',
  'Emails',
  'Reports',
];

const sectionOn = (area, name = area.toLowerCase()) => `## ${area}

- The ${name} module is in \`src/${name}/\`. Its public functions are re-exported from \`src/${name}/index.ts\`.
- Its tables are prefixed \`${name}_\`, and its migrations are in \`db/${name}/\`, numbered in the order they run.
- \`pnpm test ${name}\` runs its unit tests. The slower suite, \`pnpm e2e ${name}\`, needs the local database.
- Fixtures for ${name} are built by \`test/factories/${name}.ts\`, which takes overrides for every field.
- Background work for ${name} goes on the \`${name}\` queue, where a failed job is retried five times.
- The ${name} routes are versioned under \`/v2/${name}\`; their schemas generate the client in \`packages/sdk\`.
- Changes to ${name} ship behind a flag named \`${name}.<feature>\`, which is removed after two releases.
- The ${name} dashboard shows latency and error rate; its alerts are defined in \`ops/alerts/${name}.yml\`.
`;

const INSTRUCTIONS = `# Shop\n\nA web shop in TypeScript. Always run \`pnpm lint\` before a commit.\n\n${AREAS.map((area) => sectionOn(area)).join('\n')}`;

const MEMORIES = [
  ['The staging database moved to Postgres 15 in March.', '--tag', 'ops'],
  ['Thumbnails were resized by a cron job before the image service existed.'],
  ['Money is stored as integer cents, never as floats.', '--pin', '--tag', 'billing'],
  ['Deploy only on green CI, and never on a Friday afternoon.', '--scope', 'org', '--tag', 'release'],
  ['Refunds above 500 euros need a second approval, recorded in refund_approvals.', '--tag', 'billing'],
  ['Payment webhooks can arrive twice and out of order, so handlers check the event id first.', '--tag', 'webhooks'],
  ['Invoice numbers have no gaps: take one inside the transaction that finalises the invoice.', '--tag', 'billing'],
  [
    'The checkout test needs a frozen clock, or coupon expiry makes it flaky.',
    '--scope',
    'agent',
    '--agent-id',
    'test-runner',
  ],
  ['Search reindexing takes twenty minutes. Build the new index beside the old one, then swap the alias.'],
  ['Shipping rates are cached for an hour, by country and weight band.'],
  ['Coupons never stack: checkout applies the one that saves the customer most.'],
  ['Flag any migration that locks the orders table.', '--scope', 'agent', '--agent-id', 'code-reviewer'],
];

const PROMPTS = [
  'Why was this refund of 800 euros paid without a second approval?',
  'The payment webhook handler ran twice for one event',
  'There is a gap in the invoice numbers after a failed transaction',
  'Two coupons stack at checkout, fix it',
  'Search reindexing made the site slow, can we swap the index alias instead?',
  'Shipping rates are stale for one country',
];

export function buildExample(home, env) {
  const project = path.join(home, 'shop');
  fs.mkdirSync(project, { recursive: true });
  execFileSync('git', ['init', '--quiet'], { cwd: project, env });
  fs.writeFileSync(path.join(project, 'CLAUDE.md'), INSTRUCTIONS);

  const random = seededRandom(3);
  const pick = (items) => items[Math.floor(random() * items.length)];
  let time = Date.now() - DAYS * 24 * HOUR_MS;
  const thrift = (args, input) => {
    time += 60_000;
    const variables = { ...env, EXAMPLE_TIME: String(time), CLAUDE_PROJECT_DIR: project };
    const options = { cwd: project, env: variables, input: JSON.stringify(input ?? {}), stdio: 'pipe' };
    execFileSync(process.execPath, ['--require', CLOCK, thriftBin, ...args], options);
  };

  const converse = (id) => {
    const session = {
      session_id: id,
      cwd: project,
      transcript_path: path.join(home, '.claude', 'projects', 'shop', `${id}.jsonl`),
    };
    thrift(['session-context'], { ...session, hook_event_name: 'SessionStart', source: 'startup' });
    thrift(['prompt-context'], { ...session, hook_event_name: 'UserPromptSubmit', prompt: pick(PROMPTS) });
    if (random() > 0.5) return;
    const agent = { agent_id: `a${id}`, agent_type: pick(['code-reviewer', 'test-runner']) };
    thrift(['session-context'], { ...session, ...agent, hook_event_name: 'SubagentStart' });
  };

  for (const memory of MEMORIES) thrift(['remember', ...memory]);
  for (let day = 0; day < DAYS; day++) {
    time = Date.now() - ((DAYS - 1 - day) * 24 + 1) * HOUR_MS;
    if (day === DAYS_BEFORE_SLIM) thrift(['slim', '--apply']);
    const sessions = 1 + Math.floor(random() * 5);
    for (let session = 0; session < sessions; session++) converse(`${day}-${session}`);
    if (day % 2 === 0) thrift(['recall', pick(PROMPTS), '--agent-id', 'release-bot', '--budget', pick(['60', '400'])]);
  }
  thrift(['panel', 'budget', 'test-runner', '600']);
  thrift(['remember', 'Order exports are written in UTC, whatever the time zone of the shop.']);
}
