import { type Allowance, withheldBy } from '../accounting/controls.js';
import { requireCount } from '../base/values.js';
import { readTextFile } from '../disk/files.js';
import { NOTEBOOK_FILE } from '../memory/sources/notebook-folders.js';
import { countTokens } from '../text/tokens.js';
import { meterReading, notebookAllowance, type Reader } from './access.js';
import { isBlank, keepNewest, linesOf } from './entries.js';
import { locateNotebook, type NotebookPlace } from './place.js';
import { sideFiles } from './side-files.js';
import { noteUnseen } from './unseen.js';

export interface Reading {
  agent: string;
  path: string;
  /** The whole notebook, or its title and the newest entries that fit. */
  text: string;
  /** Of the whole notebook. 0 if there is none. */
  lines: number;
  omittedLines: number;
  hasArchive: boolean;
  injectedTokens: number;
  baselineTokens: number;
  /** Set when a control, rather than the caller's budget, left lines out. */
  limitedBy?: Allowance['limitedBy'];
  notice?: string;
  warnings: string[];
}

export interface ReadRequest extends Reader {
  budgetTokens?: unknown;
  /** All that enters the context, if that is more than the text. */
  reply?: (reading: Reading) => string;
}

export function readNotebook(place: NotebookPlace, request: ReadRequest): Reading {
  const requested = request.budgetTokens === undefined ? undefined : requireCount('The budget', request.budgetTokens);
  const notebook = locateNotebook(place, request.agent);
  const { budgetTokens, ...limit } = notebookAllowance(place, notebook.agent, requested);
  const stored = readTextFile(notebook.fileNamed(NOTEBOOK_FILE))?.text ?? '';
  const whole = isBlank(stored) ? '' : stored;
  const { kept, older } = keepNewest(whole, (trial) => countTokens(trial) <= budgetTokens);
  noteUnseen(place, notebook, older);

  const reading: Reading = {
    agent: notebook.agent,
    path: notebook.shownAs(NOTEBOOK_FILE),
    text: kept,
    lines: linesOf(whole).length,
    omittedLines: older.length,
    hasArchive: sideFiles(notebook, 'archive').length > 0,
    injectedTokens: countTokens(kept),
    baselineTokens: countTokens(whole),
    ...(older.length > 0 ? limit : undefined),
    warnings: [],
  };
  const { agent: agentId, injectedTokens, baselineTokens } = reading;
  const netTokens = -countTokens(request.reply?.(reading) ?? kept);
  const withheld = withheldBy({ budgetTokens, ...limit });
  const tokens = { injectedTokens, baselineTokens: withheld ? 0 : baselineTokens, netTokens };
  const warnings = meterReading(place, { agentId, ...request.receipt, ...tokens, withheld });
  return { ...reading, warnings };
}
