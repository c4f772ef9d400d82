// All that the panel takes from the clients' transcripts.
import { type Spending, spendingOf } from '../../accounting/saving/spending.js';
import type { SavingCheck } from '../../bill/tune/report.js';
import { tuneOf } from '../../bill/tune/tune.js';
import type { UsageReport } from '../../bill/usage/report.js';
import { usageOf } from '../../bill/usage/usage.js';
import type { Site } from '../../clients/client.js';
import { findClient } from '../../clients/registry.js';
import type { Conversation } from '../../conversations/conversation.js';
import type { Bill, Course } from '../views.js';
import { courseOf } from './course.js';

const CHARTED_DAYS = 30;

export interface Scope {
  /** As the transcripts name them. Absent for all. */
  projects?: string[];
  /** A local day. */
  since?: string;
  /** Asks for this session's course instead of a bill. */
  sessionId?: string;
}

export interface Reading {
  /** Of every project, whatever the scope. */
  spending: Spending[];
  checks: SavingCheck[];
  bill?: Bill;
  course?: Course;
}

function causesOf({
  totalUsd,
  totalTokens,
  causes,
  days,
}: Omit<UsageReport, 'saving'>): Pick<Bill, 'unit' | 'total' | 'days' | 'causes'> {
  // Tokens stand in where no model has a price.
  const amountOf = ({ usd, tokens }: { usd: number | null; tokens: number }): number =>
    totalUsd === null ? tokens : (usd ?? 0);
  const charted = days.slice(-CHARTED_DAYS);
  const spent = causes.map((cause) => ({
    id: cause.id,
    amount: amountOf(cause),
    byDay: charted.map((day) => amountOf(day.causes.find(({ id }) => id === cause.id) ?? { usd: 0, tokens: 0 })),
  }));
  return {
    unit: totalUsd === null ? 'tokens' : 'usd',
    total: totalUsd ?? totalTokens,
    days: charted.map(({ day }) => day),
    causes: spent.filter(({ amount }) => amount > 0).sort((a, b) => b.amount - a.amount),
  };
}

export const inScope = (all: readonly Conversation[], { projects }: Scope): Conversation[] =>
  all.filter(({ project = '' }) => projects?.includes(project) ?? true);

export function readingOf(all: readonly Conversation[], site: Site, scope: Scope): Reading {
  const { since, sessionId } = scope;
  const spending = spendingOf(all);
  if (sessionId) return { spending, checks: [], course: courseOf(all.filter((it) => it.sessionId === sessionId)) };

  const conversations = inScope(all, scope);
  const usage = usageOf(conversations, site, { all: true, since });
  const { changes, curves, checks, notes } = tuneOf(conversations, site, { since });
  const { requests, dayCount } = usage;
  const isCut = usage.days.length > CHARTED_DAYS;
  const billNotes = [
    ...(isCut ? [`The bars show the last ${CHARTED_DAYS} days with requests.`] : []),
    ...usage.notes.filter((note) => !notes.includes(note)),
  ];
  const named = curves.map((curve) => ({ ...curve, client: findClient(curve.client)?.name ?? curve.client }));
  return {
    spending,
    checks,
    bill: { ...causesOf(usage), requests, dayCount, notes: billNotes, changes, curves: named, changeNotes: notes },
  };
}
