import type { Environment } from '../../lib/base/values.js';
import { askForPlan, type Planning, type PlanningCost } from '../../lib/slim/plans/ask.js';
import type { SlimFile } from '../../lib/slim/slim.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { dollars } from '../../lib/text/figures.js';

const TICK_SECONDS = { terminal: 1, log: 15 };

function describeCost({ client, calls, inputTokens, outputTokens, costUsd }: PlanningCost): string {
  const money = costUsd === undefined ? 'The price is unknown' : `That is ${dollars(costUsd)} at list prices`;
  return `${plural(calls, 'call')} to ${client} used ${formatCount(inputTokens)} input tokens and ${formatCount(outputTokens)} output tokens. ${money}.`;
}

/** Asks for a plan, with the time that it takes and then its cost on stderr. */
export async function askShowingProgress(
  file: SlimFile,
  { client, model, env }: { client: Planning; model?: string; env: Environment },
  notify: (text: string) => void,
): Promise<{ plan: string; cost?: PlanningCost }> {
  const brief = file.brief();
  const { stderr } = process;
  const tickSeconds = TICK_SECONDS[stderr.isTTY ? 'terminal' : 'log'];
  const say = (text: string): void => {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
    notify(text);
  };
  say(`Asking ${client.name} to plan ${file.site.source}. This sends it the file, and often takes a minute.`);
  let seconds = 0;
  const ticker = setInterval(() => {
    seconds += tickSeconds;
    stderr.write(stderr.isTTY ? `\r\x1b[KWaiting: ${seconds} s` : `Waiting: ${seconds} s\n`);
  }, tickSeconds * 1000);

  let cost: PlanningCost | undefined;
  try {
    const plan = await askForPlan({
      ...{ client, model, env, brief },
      check: (candidate) => file.check(candidate),
      onRetry: (refusal) => say(`${refusal}\nAsking once more.`),
      onCost: (soFar) => {
        cost = soFar;
      },
    });
    return { plan, cost };
  } finally {
    clearInterval(ticker);
    if (cost) say(describeCost(cost));
  }
}
