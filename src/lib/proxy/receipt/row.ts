import type { IncomingHttpHeaders } from 'node:http';
import type { ProxyRow } from '../../accounting/meter/proxy-row.js';
import type { ProxySettings } from '../settings.js';
import type { Draft } from '../trim/drafts.js';
import type { Format } from '../trim/formats.js';
import { moneyOf } from './money.js';
import type { Billing } from './usage.js';

/** A request that the provider accepted. */
export interface Outcome extends Billing {
  format: Format;
  requestHeaders: IncomingHttpHeaders;
  draft: Draft;
  status: number;
  retries: number;
}

const MAX_LABEL_CHARACTERS = 200;

function label(value: unknown): string | undefined {
  return typeof value === 'string' ? value.trim().slice(0, MAX_LABEL_CHARACTERS) || undefined : undefined;
}

/** Node reads header bytes as Latin-1, but a shell sends an id with accents as UTF-8. */
function headerLabel(value: unknown): string | undefined {
  const asUtf8 = typeof value === 'string' ? Buffer.from(value, 'latin1').toString() : undefined;
  return label(asUtf8?.includes('\ufffd') ? value : asUtf8);
}

/** Counts and labels only: no key and no text of the conversation. */
export function proxyRow(outcome: Outcome, { trim, budgetTokens }: ProxySettings, now: number): ProxyRow {
  const { format, requestHeaders, draft, status, retries, usage } = outcome;
  const model = label(outcome.model);
  return {
    at: now,
    agentId: headerLabel(requestHeaders['x-thrift-agent-id']) ?? 'proxy',
    injectedTokens: draft.tokens.after,
    baselineTokens: draft.tokens.before,
    savedTokens: draft.tokens.before - draft.tokens.after,
    via: 'proxy',
    model,
    trim,
    status,
    retries,
    usage,
    budgetTokens,
    overBudget: draft.overBudget,
    ...(model && usage && moneyOf(model, format, usage, draft, outcome.advisors)),
  };
}
