import type { AuditReport, History, ModelUse } from '../../lib/audit/report.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { dollars } from '../../lib/text/figures.js';

/** An average, with no more digits than matter, and never rounded to zero. */
function averaged(amount: number, noun: string): string {
  const rounded = Number(amount < 0.1 ? amount.toPrecision(1) : amount.toFixed(amount < 100 ? 1 : 0));
  return Number.isInteger(rounded) ? plural(rounded, noun) : `${rounded} ${noun}s`;
}

export function projectionLines({ projection, pricing }: AuditReport): string[] {
  const { tokensPerSession, tokensPerDay, tokensPerMonth, monthlyCostUsd, tokenBudget, projectedSavingPct } =
    projection;
  const budget = `${plural(tokenBudget, 'token')} at start (--budget)`;
  const price = pricing ? Number(projection.pricePerMTok.toPrecision(3)) : projection.pricePerMTok;
  const from = pricing?.basis === 'history' ? 'as in your history' : 'assumed until you have a history';
  const basis = pricing
    ? ` That is the price of sending them in ${averaged(pricing.requestsPerContext, 'cached request')} to ${pricing.model}, ${from}.`
    : '';
  return [
    `${dollars(monthlyCostUsd)} a month, for ${plural(tokensPerSession, 'token')} a session (${formatCount(tokensPerDay)} a day, ${formatCount(tokensPerMonth)} a month).`,
    projectedSavingPct > 0
      ? `Loading only ${budget} would save at best ${Math.round(projectedSavingPct * 100)}%.`
      : `That is already within ${budget}.`,
    `This assumes ${averaged(projection.sessionsPerDay, 'session')} a day (--sessions), and $${price} for a million tokens in a session (--price-per-mtok).${basis}`,
    "Tokens are counted with OpenAI's tokenizer, and other models count differently.",
  ];
}

function modelLine({ model, cacheWrites, cacheReads, tokenFactor, costUsd }: ModelUse): string {
  const factor = tokenFactor === 1 ? '' : `, at ${tokenFactor} times the token count`;
  const cost = costUsd === null ? 'an unknown price' : dollars(costUsd);
  return `${model}: ${cost} for ${plural(cacheWrites, 'cache write')} and ${plural(cacheReads, 'cache read')}${factor}.`;
}

export function historyLines(history: History, clientName: string): string[] {
  const { days, sessions, subagents, models, costUsd, monthlyCostUsd, startTokens } = history;
  if (history.requests === 0)
    return [`No transcript of this project was found. Run ${clientName} here, then try again.`];
  const rates = `${averaged(history.sessionsPerDay, 'session')} a day, ${averaged(history.requestsPerSession, 'request')} a session`;
  const known = models.some((use) => use.costUsd === null) ? ' on the models with a known price' : '';
  const total =
    costUsd === null || monthlyCostUsd === null
      ? 'The cost is unknown, because no model here has a known price.'
      : `Today's ${plural(startTokens, 'token')} would have cost ${dollars(costUsd)}${known}: ${dollars(monthlyCostUsd)} a month at that pace.`;
  return [
    `${plural(sessions, 'session')} and ${plural(subagents, 'sub-agent')} in ${plural(days, 'day')}: ${rates}.`,
    ...models.map(modelLine),
    total,
    'This is an estimate at list prices.',
  ];
}
