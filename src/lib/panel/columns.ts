// The columns of every list, for the terminal, the web page and the subcommands. It runs in the browser too.
import { formatCount } from '../text/display.js';
import { ago, dayAndTime, dollars, localTime, signed } from './formats.js';
import { EVENT_TONES, sentSummary, stepText, topicName, topicNeed, topicNote } from './story.js';
import type { AgentView, ConversationView, ProjectFigures, ReceiptView, Step, TopicView } from './views.js';
import { agentNotes, UNATTRIBUTED, UNATTRIBUTED_MEANING } from './wording.js';

export type Tone = 'gain' | 'loss' | 'cost' | 'accent' | 'muted';

export interface Cell {
  text: string;
  tone?: Tone;
  /** A state that must be seen, such as `muted`. */
  badge?: { text: string; tone: Tone };
  /** The web page puts this below the text. */
  note?: string;
  /** The web page draws this as a bar, against the largest in the column. */
  amount?: number;
}

export interface Column<Row> {
  title: string;
  align?: 'right';
  /** In a terminal it takes the room that the others leave, and at least this much. */
  fills?: number;
  /** In a narrow terminal, the columns with the highest number here go first. */
  spare?: number;
  cell(row: Row): string | Cell;
}

export function cellOf<Row>(column: Column<Row>, row: Row): Cell {
  const cell = column.cell(row);
  return typeof cell === 'string' ? { text: cell } : cell;
}

export const plainText = ({ text, badge }: Cell): string => (badge ? `${text} (${badge.text})` : text);

/** A saving or a loss. Its sign says the same without colour. */
export function toneOf(amount: number | null): Tone | undefined {
  if (!amount) return undefined;
  return amount > 0 ? 'gain' : 'loss';
}

const muted = (text: string): Cell => ({ text, tone: 'muted' });
const netCell = (tokens: number): Cell => ({ text: signed(tokens), tone: toneOf(tokens) });
const savedCell = (usd: number | null): Cell => ({ text: dollars(usd), tone: toneOf(usd), amount: usd ?? 0 });
const billCell = (usd: number | null = null): Cell => (usd === null ? muted('–') : { text: dollars(usd), amount: usd });
const agoCell = (at: number | null): Cell => muted(at === null ? '–' : ago(at, Date.now()));

function countColumn<Row>(title: string, spare: number, countOf: (row: Row) => number): Column<Row> {
  return { title, align: 'right', spare, cell: (row) => formatCount(countOf(row)) };
}

export const AGENT_COLUMNS: readonly Column<AgentView>[] = [
  {
    title: 'Name',
    fills: 14,
    cell: (agent) => ({
      text: agent.agentId,
      badge: agent.disabled ? { text: 'muted', tone: 'loss' } : undefined,
      note: agentNotes(agent).join(', '),
    }),
  },
  { title: 'Kind', spare: 4, cell: ({ kind }) => muted(kind) },
  { title: 'Saved', align: 'right', cell: ({ estimatedUsd }) => savedCell(estimatedUsd) },
  { title: 'Net tokens', align: 'right', spare: 1, cell: ({ netSavedTokens }) => netCell(netSavedTokens) },
  countColumn('Recalls', 2, ({ runs }) => runs),
  countColumn('Tokens sent', 3, ({ injectedTokens }) => injectedTokens),
];

/** The web page has a button in its place. */
export const BUDGET_COLUMN: Column<AgentView> = {
  title: 'Budget',
  align: 'right',
  cell: ({ budget }) => (budget === null ? muted('–') : { text: formatCount(budget), tone: 'cost' }),
};

export const PROJECT_COLUMNS: readonly Column<ProjectFigures>[] = [
  {
    title: 'Project',
    fills: 14,
    cell: ({ name, path, off }) => ({
      text: name,
      badge: off ? { text: 'off', tone: 'loss' } : undefined,
      note: path ?? UNATTRIBUTED_MEANING,
    }),
  },
  { title: 'Bill', align: 'right', cell: ({ billUsd }) => billCell(billUsd) },
  { title: 'Saved', align: 'right', cell: ({ estimatedUsd }) => savedCell(estimatedUsd) },
  { title: 'Net tokens', align: 'right', spare: 1, cell: ({ netSavedTokens }) => netCell(netSavedTokens) },
  countColumn('Recalls', 2, ({ runs }) => runs),
  countColumn('Memories', 3, ({ memoryCount }) => memoryCount),
  { title: 'Last used', align: 'right', spare: 4, cell: ({ lastAt }) => agoCell(lastAt) },
];

export const TOPIC_COLUMNS: readonly Column<TopicView>[] = [
  {
    title: 'Topic',
    fills: 22,
    cell: (topic) => ({
      text: topicName(topic.path),
      badge: topic.belongsInCore ? { text: 'belongs in the core', tone: 'cost' } : undefined,
      note: topicNote(topic),
    }),
  },
  { title: 'Project', spare: 3, cell: ({ project }) => project },
  {
    title: 'Tokens',
    align: 'right',
    spare: 4,
    cell: ({ tokens, isInCore }) => (tokens === undefined ? muted(isInCore ? 'in core' : 'gone') : formatCount(tokens)),
  },
  countColumn('Sent', 1, ({ pushed }) => pushed),
  countColumn('Opened', 2, ({ opened }) => opened),
  countColumn('Named', 5, ({ named }) => named),
  countColumn('Blocks', 6, ({ denied }) => denied),
  { title: 'Needed', align: 'right', cell: (topic) => ({ text: topicNeed(topic), amount: topic.share ?? 0 }) },
];

function receiptBadge({ withheld, budgetPressure }: ReceiptView): Cell['badge'] {
  if (withheld) return { text: 'withheld', tone: 'loss' };
  if (budgetPressure === 'high') return { text: 'much did not fit', tone: 'loss' };
  return budgetPressure === 'low' ? { text: 'some did not fit', tone: 'cost' } : undefined;
}

export const RECEIPT_COLUMNS: readonly Column<ReceiptView>[] = [
  { title: 'When', cell: ({ at }) => agoCell(at) },
  { title: 'Agent or hook', cell: ({ agentId, via }) => ({ text: agentId, note: via === agentId ? '' : via }) },
  { title: 'Project', spare: 2, cell: ({ projectName = '–' }) => projectName },
  {
    title: 'Sent',
    fills: 12,
    cell: (receipt) => ({ text: sentSummary(receipt) || '–', badge: receiptBadge(receipt) }),
  },
  countColumn('Tokens', 1, ({ injectedTokens }) => injectedTokens),
];

export const CONVERSATION_COLUMNS: readonly Column<ConversationView>[] = [
  { title: 'Began', cell: ({ id, firstAt }) => ({ text: localTime(firstAt).slice(0, 16), note: id }) },
  { title: 'Project', fills: 8, cell: ({ project = UNATTRIBUTED }) => project },
  { title: 'Client', spare: 2, cell: ({ client = '–' }) => client },
  { title: 'Cost', align: 'right', cell: ({ usd }) => billCell(usd) },
  {
    title: 'Peak tokens',
    align: 'right',
    spare: 1,
    cell: ({ peakTokens }) => (peakTokens ? formatCount(peakTokens) : '–'),
  },
  { title: 'Compactions', align: 'right', spare: 3, cell: ({ compactions = '–' }) => `${compactions}` },
  { title: 'Last active', align: 'right', spare: 4, cell: ({ lastAt }) => agoCell(lastAt) },
];

const STEP_COLUMNS: readonly Column<Step>[] = [
  { title: 'Time', spare: 2, cell: ({ at }) => muted(dayAndTime(at)) },
  {
    title: 'What happened',
    fills: 20,
    cell: (step) => ({
      text: stepText(step),
      tone: step.mark && step.mark.kind !== 'pause' ? 'accent' : step.events[0] && EVENT_TONES[step.events[0].event],
    }),
  },
  { title: 'Net tokens', align: 'right', spare: 1, cell: ({ mark, netTokens }) => (mark ? '' : netCell(netTokens)) },
  {
    title: 'So far',
    align: 'right',
    spare: 3,
    cell: ({ runningNetTokens: tokens }) => (tokens === undefined ? '' : netCell(tokens)),
  },
];

/** The two columns of tokens are Thrift's own, and would stay empty beside marks alone. */
export const stepColumns = (steps: readonly Step[]): readonly Column<Step>[] =>
  steps.every(({ mark }) => mark) ? STEP_COLUMNS.slice(0, 2) : STEP_COLUMNS;
