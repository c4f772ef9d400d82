import { creditFor, withCredit } from '../../accounting/meter/credit.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import { SESSION_HOOK } from '../../disk/hook-health.js';
import { plural } from '../../text/display.js';
import { topicName } from '../story.js';
import type { Mark, Step, StepEvent } from '../views.js';
import { REMINDERS } from '../wording.js';

export function joinedRows(rows: readonly ReadRow[]): ReadRow[] {
  const joined: ReadRow[] = [];
  for (const [at, row] of rows.entries()) {
    const credit = creditFor(row, rows[at - 1]);
    if (credit) joined.pop();
    joined.push(withCredit(row, credit));
  }
  return joined;
}

function eventsOf(row: ReadRow): StepEvent[] {
  const { began, loaded = [], netItems = {}, topics = [], memoryIds = [], via = 'mcp', kind, withheld } = row;
  const events: StepEvent[] = [];
  const add = (event: StepEvent['event'], names: readonly string[]): unknown =>
    names.length > 0 && events.push({ event, what: names.join(', ') });
  const topicsThat = (arrives: string, isDenial = false): string[] =>
    topics.flatMap((topic) =>
      topic.arrives === arrives && (topic.by === 'command') === isDenial ? topicName(topic.path) : [],
    );
  const memories = memoryIds.length > 0 ? [plural(memoryIds.length, 'memory', 'memories')] : [];

  if (began === 'compact') add('compacted', ['the context']);
  if (began || netItems.slim || netItems.standing) {
    const slimmed = loaded.length > 0 ? loaded.map((file) => `${file} (slimmed)`) : ['slimmed instructions'];
    add('loaded', netItems.slim ? slimmed : ["Thrift's tools, but no slimmed file"]);
  }
  add(
    'blocked',
    [...topicsThat('whole', true), ...topicsThat('pointer', true)].map((name) => `a command, once, for ${name}`),
  );
  add('sent', [...topicsThat('whole'), ...(via === 'mcp' ? [] : memories)]);
  add('named', topicsThat('pointer'));
  const opened = topicsThat('opened');
  add('opened', opened.length === 0 && netItems.topics ? ['a topic'] : opened);
  if (withheld) add('withheld', ['a recall']);
  else if (via === 'mcp' && kind !== 'ledger')
    add('recalled', memories.length > 0 ? memories : [row.injectedTokens > 0 ? 'notes' : 'nothing']);
  if (events.length > 0) return events;
  if (REMINDERS.includes(via)) return [{ event: 'reminded', what: `by ${via}` }];
  if (via === SESSION_HOOK.agentId) return [{ event: 'sent', what: 'earlier words, or a note on how to find them' }];
  return [
    netItems.hook ? { event: 'sent', what: 'a hook’s text' } : { event: 'called', what: 'one of Thrift’s tools' },
  ];
}

/** In order of time. The transcript's word on a compaction takes the place of the meter's. */
export function stepsOf(rows: readonly ReadRow[], marks: readonly Mark[] = []): Step[] {
  let runningNetTokens = 0;
  const knowsCompactions = marks.some(({ kind }) => kind === 'compaction');
  const steps = rows.map((row, number): Step => {
    const { at, netTokens = 0, contextId = '', agentId } = row;
    runningNetTokens += netTokens;
    const subAgent = contextId.includes('/') ? agentId : undefined;
    const events = eventsOf(row).filter(({ event }) => !knowsCompactions || event !== 'compacted');
    return { number, at, subAgent, events, netTokens, runningNetTokens };
  });
  const marked = marks.map((mark): Step => ({ number: -mark.number, at: mark.at, mark, events: [], netTokens: 0 }));
  // The rows keep the order of their running sum, whatever their clocks say.
  for (const step of marked) {
    const next = steps.findIndex(({ at }) => at > step.at);
    steps.splice(next < 0 ? steps.length : next, 0, step);
  }
  return steps;
}
