// An invented web shop and its blog, and three weeks of Thrift's own commands and hooks run on them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../../../benchmark/support/memories.mjs';
import { thriftBin } from '../../../benchmark/support/scratch.mjs';
import { Transcript } from './transcript.mjs';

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

const TRIGGERED = `## Migrations
<!-- thrift:paths db/** -->

- Every migration has a down step, and never locks the orders table.

## Deploys
<!-- thrift:before pnpm deploy -->

- Announce a deploy in the release channel first, and wait for green CI.
`;

const INSTRUCTIONS = `# Shop\n\nA web shop in TypeScript. Always run \`pnpm lint\` before a commit.\n\n${AREAS.map((area) => sectionOn(area)).join('\n')}\n${TRIGGERED}`;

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
  ['Shipping rates are cached for 15 minutes, by country and weight band.'],
  ['The sale banner stays up until the end of the month.', '--expires', '4w'],
  ['Shipping rates are cached for 60 minutes, by country and weight band.'],
  ['Coupons never stack: checkout applies the one that saves the customer most.'],
  ['Flag any migration that locks the orders table.', '--scope', 'agent', '--agent-id', 'code-reviewer'],
];

const AGENTS = ['code-reviewer', 'test-runner'];

const PROMPTS = [
  'Why was this refund of 800 euros paid without a second approval?',
  'The payment webhook handler ran twice for one event',
  'There is a gap in the invoice numbers after a failed transaction',
  'Two coupons stack at checkout, fix it',
  'Search reindexing made the site slow, can we swap the index alias instead?',
  'Shipping rates are stale for one country',
];

export function buildExample(home, env) {
  const [shop, blog] = ['shop', 'blog'].map((name) => path.join(home, name));
  for (const project of [shop, blog]) execFileSync('git', ['init', '--quiet', project], { env });
  fs.writeFileSync(path.join(shop, 'CLAUDE.md'), INSTRUCTIONS);

  const random = seededRandom(3);
  const pick = (items) => items[Math.floor(random() * items.length)];
  let time = Date.now() - DAYS * 24 * HOUR_MS;
  const thrift = (args, input, project = shop) => {
    time += 60_000;
    const variables = { ...env, EXAMPLE_TIME: String(time), CLAUDE_PROJECT_DIR: project };
    const options = { cwd: project, env: variables, input: JSON.stringify(input ?? {}), stdio: 'pipe' };
    return execFileSync(process.execPath, ['--require', CLOCK, thriftBin, ...args], options).toString();
  };

  function begin(project) {
    const transcript = new Transcript(home, project, () => time);
    const hook = (name, event, fields) => {
      const session = { session_id: transcript.id, cwd: project, transcript_path: transcript.file };
      transcript.hookOutput(event, thrift([name], { ...session, hook_event_name: event, ...fields }, project));
    };
    const tool = (event, name, input, response) =>
      hook('tool-context', event, { tool_name: name, tool_input: input, tool_response: response });
    const ask = (prompt) => {
      transcript.prompt(prompt);
      hook('prompt-context', 'UserPromptSubmit', { prompt });
      for (let turn = 8 + random() * 20; turn > 0; turn--)
        transcript.run(pick(['pnpm test', 'git diff']), random() * 9000);
    };
    hook('session-context', 'SessionStart', { source: 'startup' });
    return { transcript, hook, tool, ask };
  }

  function converse(project) {
    const { hook, tool, ask } = begin(project);
    ask(project === shop ? pick(PROMPTS) : 'Why are the post dates a day off?');
    if (random() < 0.85 && project === shop) tool('PostToolUse', 'Edit', { file_path: 'db/orders/0042.sql' });
    if (random() < 0.15) hook('session-context', 'SubagentStart', { agent_id: 'a1', agent_type: pick(AGENTS) });
  }

  /** One of everything that a timeline shows. */
  function converseAtLength() {
    const { transcript, hook, tool, ask } = begin(shop);
    const topic = path.join(shop, '.thrift', 'topics', 'emails.md');
    ask('The payment webhook handler ran twice for one event');
    tool('PostToolUse', 'Edit', { file_path: 'db/webhooks/0007.sql' });
    tool('PostToolUse', 'Read', { file_path: topic }, { file: { content: fs.readFileSync(topic, 'utf8') } });
    hook('session-context', 'SubagentStart', { agent_id: 'a1', agent_type: 'code-reviewer' });
    const work = (requests) => {
      for (let left = requests; left > 0; left--) {
        time += 20_000;
        transcript.run('pnpm test', random() * 14_000);
      }
    };
    work(70);
    time += 2 * HOUR_MS;
    transcript.loseCache();
    work(60);
    transcript.compact('The webhook handler now checks the event id first. '.repeat(200));
    hook('session-context', 'SessionStart', { source: 'compact' });
    work(40);
    transcript.run('pnpm deploy', 100);
    tool('PreToolUse', 'Bash', { command: 'pnpm deploy' });
  }

  for (const memory of MEMORIES) thrift(['remember', ...memory]);
  thrift(['remember', 'Post dates are written in UTC.'], {}, blog);
  for (let day = 0; day < DAYS; day++) {
    time = Date.now() - ((DAYS - 1 - day) * 24 + 5) * HOUR_MS;
    if (day === DAYS_BEFORE_SLIM) thrift(['slim', '--apply']);
    for (let sessions = random() * 2.5; sessions > 0; sessions--) converse(random() < 0.85 ? shop : blog);
    if (day % 5 === 0) thrift(['recall', pick(PROMPTS), '--agent-id', 'release-bot', '--budget', pick(['60', '400'])]);
  }
  thrift(['panel', 'budget', 'test-runner', '600']);
  time = Date.now() - 4 * HOUR_MS;
  converseAtLength();
}
