// What the import readers produce.
import type { Fields } from '../memory/sources/exported.js';

export const SKIP_REASONS = {
  duplicate: 'the same text is already stored',
  forgotten: 'it was forgotten or replaced, here or by an earlier import',
  secret: 'it looks like a secret (--allow-secret overrides this)',
  invalid: 'it cannot be stored',
  unreadable: 'it cannot be read',
  empty: 'it holds nothing to recall',
  pointer: 'it only points to another note',
  'not-markdown': 'it is not Markdown (name a JSON file directly)',
  link: 'it is a link to a folder, or one that is broken or leads outside',
  'no-project-folder': 'with --scope agent, files go in PROJECT/AGENT.md (or give --agent-id)',
  replaced: 'a teammate replaced it. Run "thrift forget" on its id to stop recalling it',
  'forgotten-elsewhere':
    'the file says that it was forgotten. Import the file to forget it here, or export to a new one',
  disabled: 'it is disabled',
  expired: 'it has expired',
} as const;

export interface Skip {
  reason: keyof typeof SKIP_REASONS;
  line?: number;
  detail?: string;
}

export interface Incoming {
  line: number;
  text: string;
  tags?: string[];
  cues?: string;
  pinned?: boolean;
  /** A memory that was stored before comes with its id and other fields. */
  fields?: Fields;
  /** Of the text as it was exported, before any edit by hand. */
  exportedSum?: string;
}

export interface Contents {
  format: 'markdown' | 'export' | 'log' | 'knowledge-graph';
  memories: Incoming[];
  skipped: Skip[];
  /** The ids that a log or an export says were forgotten. */
  deletedIds?: string[];
}
