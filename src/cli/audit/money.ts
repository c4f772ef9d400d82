import type { AuditReport, History, ModelUse } from '../../lib/audit/report.js';
import { formatCount, plural } from '../../lib/text/display.js';

function dollars(amount: number): string {
  if (amount > 0 && amount < 0.005) return 'under $0.01';
  const [whole, cents] = amount.toFixed(2).split('.');
  return `$${formatCount(Number(whole))}.${cents}`;
}

/** An average, with no more digits than matter, and never rounded to zero. */
function averaged(amount: number, noun: string): string {
  const rounded = Number(amount < 0.1 ? amount.toPrecision(1) : amount.toFixed(amount < 100 ? 1 : 0));
  return Number.isInteger(rounded) ? plural(rounded, noun) : `${rounded} ${noun}s`;
}

export function projectionLines({ projection, pricing }: AuditReport): string[] {
  const { tokensPerSession, tokensPerDay, tokensPerMonth, monthlyCostUsd, tokenBudget, projectedSavingPct } =
    projection;
  const budget = `${plural(tokenBudget, 'token')} a session (--budget)`;
  const price = `$${pricing ? Number(projection.pricePerMTok.toPrecision(3)) : projection.pricePerMTok} a million (--price-per-mtok)`;
  const from = pricing?.basis === 'history' ? 'as in your history' : 'until you have a history';
  const basis = pricing
    ? `: ${averaged(pricing.requestsPerContext, 'cached request')} a context to ${pricing.model}, ${from}`
    : '';
  return [
    `${plural(tokensPerSession, 'token')} a session, ${formatCount(tokensPerDay)} a day, ${formatCount(tokensPerMonth)} a month: ${dollars(monthlyCostUsd)} a month.`,
    projectedSavingPct > 0
      ? `Loading only ${budget} would save at best ${Math.round(projectedSavingPct * 100)}%.`
      : `That is already within ${budget}.`,
    `Assumes ${averaged(projection.sessionsPerDay, 'session')} a day (--sessions), each at ${price}${basis}. Counts are o200k_base, which only approximates Claude's.`,
  ];
}

function modelLine({ model, cacheWrites, cacheReads, tokenFactor, costUsd }: ModelUse): string {
  const factor = tokenFactor === 1 ? '' : `, tokens ×${tokenFactor}`;
  const cost = costUsd === null ? 'price unknown' : dollars(costUsd);
  return `${model}: ${plural(cacheWrites, 'cache write')}, ${plural(cacheReads, 'read')}${factor}: ${cost}`;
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
    "An estimate, at list prices, with a rough factor for Claude's own tokenizer.",
  ];
}
