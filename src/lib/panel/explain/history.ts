import { withCredit } from '../../accounting/meter/credit.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import {
  type ConversationSums,
  conversationOf,
  findConversation,
  latestConversations,
  rowsOfConversation,
} from '../../accounting/meter/summary/conversations.js';
import type { MeterSummary } from '../../accounting/meter/summary/meter-summary.js';
import { latestRows, type RowFilter, rowNumbered } from '../../accounting/meter/summary/queries.js';
import { ThriftError } from '../../base/errors.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import { pageOf } from '../pages.js';
import type { KnownProject } from '../projects.js';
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
  new ThriftError('not_found', `The meter has no such ${what}. Go back to the list.`);

/** What happened, row by row: receipts, conversations, and the explanation of each. */
export class History {
  private readonly causes = new Causes();

  constructor(
    private readonly store: MemoryStore,
    private readonly meter: MeterSummary,
    private readonly filterFor: (narrowing: Narrowing) => RowFilter,
    private readonly projects: () => KnownProject[],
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
    const [{ offset, limit }, filter] = [query, this.filterFor(query)];
    const { conversations, total } = this.meter.read((db) => latestConversations(db, filter, offset, limit));
    return { items: this.viewsOf(conversations), offset, total };
  }

  timeline(id: string, page: PageRequest): Timeline {
    const sums = this.meter.read((db) => findConversation(db, id));
    const [conversation] = this.viewsOf(sums ? [sums] : []);
    if (!conversation) throw gone('conversation');
    return { conversation, ...pageOf(stepsOf(this.rowsOf(id)), page) };
  }

  /** The receipt with this number or, given a conversation, its step with this number. */
  details(number: number, conversation?: string): ReceiptDetails {
    const listed = conversation === undefined ? this.meter.read((db) => rowNumbered(db, number)) : undefined;
    const row = listed ? withCredit(listed, listed.credit) : this.rowsOf(conversation)[number];
    const [receipt] = receiptViews(this.store, row ? [{ ...row, number }] : [], this.projects());
    if (!row || !receipt) throw gone('receipt');
    const cause = this.causes.of(row, () => this.rowsOf(conversationOf(row)));
    return { receipt, conversation: conversationOf(row), cause, ...sentAndLeftOut(this.store, row, this.projects()) };
  }

  private rowsOf(id: string | undefined): ReadRow[] {
    const sums = id === undefined ? undefined : this.meter.read((db) => findConversation(db, id));
    return sums ? joinedRows(rowsOfConversation(this.meter.meterPath, sums)) : [];
  }

  private viewsOf(conversations: readonly ConversationSums[]): ConversationView[] {
    const names = new Map(this.projects().flatMap(({ name, meterKeys }) => meterKeys.map((key) => [key, name])));
    return conversations.map(({ id, project, client, firstAt, lastAt, runs, netTokens }) => {
      return { id, project: names.get(project), client, firstAt, lastAt, runs, netSavedTokens: netTokens };
    });
  }
}
