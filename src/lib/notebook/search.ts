import type { Allowance } from '../accounting/controls.js';
import { ThriftError } from '../base/errors.js';
import { readTextFile } from '../disk/files.js';
import { NOTEBOOK_FILE } from '../memory/sources/notebook-folders.js';
import { printable } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import { meterReading, notebookAllowance, type Reader } from './access.js';
import { isBlank, linesOf } from './entries.js';
import { locateNotebook, type Notebook, type NotebookPlace } from './place.js';
import { sideFiles } from './side-files.js';

const MAX_MATCHES = 20;
const EXCERPT_CHARACTERS = 400;

export interface Match {
  /** The notebook, or one of its archives. */
  file: string;
  line: number;
  text: string;
}

export interface Findings {
  agent: string;
  matches: Match[];
  totalMatches: number;
  hasNotebook: boolean;
  /** Set when a control left matches out. */
  limitedBy?: Allowance['limitedBy'];
  notice?: string;
  warnings: string[];
}

export interface SearchRequest extends Reader {
  query: string;
  /** All that enters the context, if that is more than the matches. */
  reply?: (findings: Findings) => string;
}

/** Ends in upper case, where ß meets SS and both sigmas meet. */
const folded = (text: string): string => text.normalize('NFC').toLowerCase().toUpperCase();

function excerptAround(line: string, position: number): string {
  const start = Math.max(0, Math.min(position - EXCERPT_CHARACTERS / 4, line.length - EXCERPT_CHARACTERS));
  const end = start + EXCERPT_CHARACTERS;
  const middle = line.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? '…' : ''}${middle}${end < line.length ? '…' : ''}`;
}

function matchesIn(notebook: Notebook, file: string, query: string): Match[] | undefined {
  const source = readTextFile(notebook.fileNamed(file));
  return source
    ? linesOf(source.text).flatMap((line, at) => {
        const position = folded(line).indexOf(query);
        return position < 0 ? [] : [{ file, line: at + 1, text: excerptAround(line, position) }];
      })
    : undefined;
}

/** Each file's name, then `line: text` for its matches. */
export function listMatches(matches: readonly Match[]): string {
  const rows = matches.map(({ file, line, text }, at) => {
    return `${file === matches[at - 1]?.file ? '' : `[${file}]\n`}${line}: ${text}\n`;
  });
  return printable(rows.join(''));
}

export function searchNotebook(place: NotebookPlace, request: SearchRequest): Findings {
  if (isBlank(request.query)) throw new ThriftError('empty_query', 'The query is empty. Give the text to look for.');
  const notebook = locateNotebook(place, request.agent);
  const { budgetTokens, ...limit } = notebookAllowance(place, notebook.agent);
  const query = folded(request.query);
  const byFile = [NOTEBOOK_FILE, ...sideFiles(notebook, 'archive')].map((file) => matchesIn(notebook, file, query));
  const all = byFile.flatMap((matches) => matches ?? []);
  const matches = all.slice(0, MAX_MATCHES);
  while (countTokens(listMatches(matches)) > budgetTokens) matches.pop();

  const findings: Findings = {
    agent: notebook.agent,
    matches,
    totalMatches: all.length,
    hasNotebook: byFile.some(Boolean),
    ...(matches.length < Math.min(all.length, MAX_MATCHES) ? limit : undefined),
    warnings: [],
  };
  // Like any search, it has a cost and claims no saving.
  const netTokens = -countTokens(request.reply?.(findings) ?? listMatches(matches));
  const row = { agentId: notebook.agent, ...request.receipt, injectedTokens: 0, baselineTokens: 0, netTokens };
  return { ...findings, warnings: netTokens < 0 ? meterReading(place, { ...row, kind: 'ledger' }) : [] };
}
