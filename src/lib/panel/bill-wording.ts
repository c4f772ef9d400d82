// It runs in the browser too.
import type { Cause } from '../bill/usage/report.js';
import { plural } from '../text/display.js';
import { compact, dollars } from './formats.js';
import type { Bill, BillState } from './views.js';

export const CAUSE_NAMES: Readonly<Record<Cause, string>> = {
  system: 'System',
  instructions: 'Instructions',
  skills: 'Skills',
  mcp: 'MCP servers',
  hooks: 'Hooks',
  prompts: 'Prompts',
  'tool-results': 'Tool results',
  output: 'Output',
  other: 'Other',
};

export const billed = ({ unit }: Bill, amount: number): string =>
  unit === 'usd' ? dollars(amount) : `${compact(amount)} tokens`;

export const billSpan = ({ requests, dayCount }: Bill): string =>
  `${plural(requests, 'request')} in ${plural(dayCount, 'day')}`;

/** Why there is no bill to show, if there is none. */
export function noBillReason({ bill, isReading, fault }: BillState): string | undefined {
  if (isReading) return "Reading the clients' transcripts…";
  return fault ?? (bill?.requests ? undefined : 'No transcript has a request for this project and period.');
}
