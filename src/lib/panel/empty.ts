// What an empty list says, which must be true of the chosen project and period. It runs in the browser too.

/** Only whether each is set matters. */
export interface Narrowed {
  project?: unknown;
  since?: unknown;
}

const LISTS = {
  agents: ['No agent has recalled anything', 'Connect one with "thrift init".'],
  projects: ['No project has a transcript, a receipt or a memory', 'Connect one with "thrift init".'],
  receipts: ['No recall has left a receipt', 'Try: thrift recall "your task"'],
  conversations: ['No conversation was held', "They show here with no set-up, from your clients' transcripts."],
} as const;

export type ListName = keyof typeof LISTS | 'topics';

/** ` in this project and period`, or nothing. */
export function narrowedTo({ project, since }: Narrowed): string {
  const parts = [project && 'project', since && 'period'].filter(Boolean);
  return parts.length > 0 ? ` in this ${parts.join(' and ')}` : '';
}

export function emptyText(list: ListName, narrowing: Narrowed): string {
  // Topics are listed whatever the period.
  if (list === 'topics') {
    const fact = narrowing.project ? 'This project has no topics' : 'No project has topics yet';
    return `${fact}. "thrift slim" shows which it would make.`;
  }
  const [fact, firstStep] = LISTS[list];
  const scope = narrowedTo(narrowing);
  return scope ? `${fact}${scope}.` : `${fact} yet. ${firstStep}`;
}
