import { withCredit } from '../../accounting/meter/credit.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import {
  type ConversationSums,
  conversationCount,
  conversationOf,
  findConversations,
  latestConversations,
  rowsOfConversation,
} from '../../accounting/meter/summary/conversations.js';
import type { MeterSummary } from '../../accounting/meter/summary/meter-summary.js';
import { latestRows, type RowFilter, rowNumbered } from '../../accounting/meter/summary/queries.js';
import { billOf, type Spending } from '../../accounting/saving/spending.js';
import { ThriftError } from '../../base/errors.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import type { Bills } from '../bill/bills.js';
import { NO_COURSE, READING } from '../bill/wording.js';
import { pageOf } from '../pages.js';
import { type KnownProject, projectAt } from '../projects.js';
import type {
  ConversationView,
  Narrowing,
  Page,
  PageRequest,
  ReceiptDetails,
  ReceiptView,
  Timeline,
} from '../views.js';
import { Causes } from './causes.js';
import { receiptViews, sentAndLeftOut } from './receipts.js';
import { joinedRows, stepsOf } from './timeline.js';

const gone = (what: string): ThriftError =>
  new ThriftError('not_found', `There is no such ${what}. Go back to the list.`);

/** What happened, row by row: receipts, conversations, and the explanation of each. */
export class History {
  private readonly causes = new Causes();

  constructor(
    private readonly store: MemoryStore,
    private readonly meter: MeterSummary,
    private readonly filterFor: (narrowing: Narrowing) => RowFilter,
    private readonly projects: () => KnownProject[],
    private readonly spendingIn: (narrowing: Narrowing) => Spending[],
    private readonly bills: Bills | undefined,
  ) {}

  /** Newest first. A context's first has its credit, as in the timeline, unless it is wanted as the meter has it. */
  receipts(query: Narrowing & PageRequest, form: 'credited' | 'as-metered' = 'credited'): Page<ReceiptView> {
    const [{ offset, limit }, filter] = [query, this.filterFor(query)];
    const { rows, total } = this.meter.read((db) => latestRows(db, filter, offset, limit));
    const shown = rows.map(({ credit, ...row }) => (form === 'credited' ? withCredit(row, credit) : row));
    return { items: receiptViews(this.store, shown, this.projects()), offset, total };
  }

  /** The latest to be active first. A period keeps those that were active in it, each with all its figures. */
  conversations(query: Narrowing & PageRequest): Page<ConversationView> {
    const { offset, limit, since = 0 } = query;
    const filter = this.filterFor(query);
    const recorded = this.sessionsOf(query).filter(({ lastAt }) => lastAt >= since);
    const ids = recorded.map(({ id }) => id);
    const { metered, others } = this.meter.read((db) => ({
      metered: [...latestConversations(db, filter, offset + limit), ...findConversations(db, ids)],
      others: conversationCount(db, filter, ids),
    }));
    const views = this.joined(metered, recorded).sort((a, b) => b.lastAt - a.lastAt);
    return { ...pageOf(views, query), total: new Set(ids).size + others };
  }

  timeline(id: string, page: PageRequest): Timeline {
    const recorded = this.sessionsOf({}).filter((session) => session.id === id);
    const [conversation] = this.joined(
      this.meter.read((db) => findConversations(db, [id])),
      recorded,
    );
    if (!conversation) throw gone('conversation');
    const { course, isReading, fault } = this.bills?.of({ sessionId: id }) ?? {};
    const noCourse = course ? undefined : (fault ?? (isReading ? READING : NO_COURSE));
    return { conversation, course, noCourse, ...pageOf(stepsOf(this.rowsOf(id), course?.marks), page) };
  }

  /** The receipt with this number or, given a conversation, its step with this number. */
  details(number: number, conversation?: string): ReceiptDetails {
    const listed = conversation === undefined ? this.meter.read((db) => rowNumbered(db, number)) : undefined;
    const row = listed ? withCredit(listed, listed.credit) : this.rowsOf(conversation)[number];
    const projects = this.projects();
    const [receipt] = receiptViews(this.store, row ? [{ ...row, number }] : [], projects);
    if (!row || !receipt) throw gone('receipt');
    const cause = this.causes.of(row, () => this.rowsOf(conversationOf(row)));
    return { receipt, conversation: conversationOf(row), cause, ...sentAndLeftOut(this.store, row, projects) };
  }

  private rowsOf(id: string | undefined): ReadRow[] {
    const [sums] = id === undefined ? [] : this.meter.read((db) => findConversations(db, [id]));
    return sums ? joinedRows(rowsOfConversation(this.meter.meterPath, sums)) : [];
  }

  /** As their transcripts have them. */
  private sessionsOf(narrowing: Narrowing): ConversationView[] {
    const projects = this.projects();
    return this.spendingIn(narrowing).flatMap(({ project, sessions }) => {
      const name = projectAt(projects, project.path)?.name;
      return sessions.map((session) => {
        const { days: _, ...facts } = session;
        return { ...facts, project: name, usd: billOf([session]), netSavedTokens: 0 };
      });
    });
  }

  private joined(metered: readonly ConversationSums[], recorded: readonly ConversationView[]): ConversationView[] {
    const names = new Map(this.projects().flatMap(({ name, meterKeys }) => meterKeys.map((key) => [key, name])));
    const views = new Map(recorded.map((view) => [view.id, view]));
    for (const { id, project, client, firstAt, lastAt, netTokens } of metered) {
      const view = views.get(id) ?? { id, project: names.get(project), client, firstAt, lastAt };
      views.set(id, { ...view, lastAt: Math.max(lastAt, view.lastAt), netSavedTokens: netTokens });
    }
    return [...views.values()];
  }
}
