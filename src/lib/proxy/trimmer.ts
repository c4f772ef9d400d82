import { readControls } from '../accounting/controls.js';
import type { OverBudgetReason } from '../accounting/meter/proxy-row.js';
import { errorMessage } from '../base/errors.js';
import type { ProxySettings } from './settings.js';
import { ConversationReader } from './trim/conversation.js';
import { type Draft, draftsOf } from './trim/drafts.js';
import type { Format } from './trim/formats.js';

export interface TrimmedRequest {
  model?: string;
  draft: Draft;
  /** The next form to try when the provider refuses the signed reasoning in this one. */
  nextDraft: () => Draft | undefined;
}

const OVER_BUDGET_NOTICES: Partial<Record<OverBudgetReason, string>> = {
  'required-content':
    'A request went out above the budget: its tools, system text and current turn exceed it alone. Raise --budget.',
  unreadable: 'A request went out untrimmed, because its body could not be decoded or parsed.',
};

/** Applies the settings and the owner's controls to request bodies. Whatever goes wrong, the request still goes. */
export class Trimmer {
  private readonly reader: ConversationReader;

  constructor(
    private readonly settings: ProxySettings,
    private readonly controlPath: string,
    private readonly notify: (text: string) => void,
  ) {
    this.reader = new ConversationReader(settings.trim === 'off' ? Number.POSITIVE_INFINITY : settings.maxResultTokens);
  }

  /** `decoded` is undefined for a body that could not be decoded. */
  trim(format: Format, decoded: Buffer | undefined): TrimmedRequest {
    const trimmed = (decoded && this.tryToTrim(format, decoded)) ?? this.unread();
    const notice = trimmed.draft.overBudget && OVER_BUDGET_NOTICES[trimmed.draft.overBudget];
    if (notice) this.notify(notice);
    return trimmed;
  }

  private tryToTrim(format: Format, decoded: Buffer): TrimmedRequest | undefined {
    try {
      const conversation = this.reader.read(format, decoded);
      if (!conversation) return undefined;
      const drafts = draftsOf(conversation, { budgetTokens: this.settings.budgetTokens, isSuspended: this.isKilled() });
      return { model: conversation.model, draft: drafts.next().value, nextDraft: () => drafts.next().value };
    } catch (error) {
      this.notify(`A request went out untrimmed because Thrift hit a bug. Please report it: ${errorMessage(error)}`);
      return undefined;
    }
  }

  private unread(): TrimmedRequest {
    const none = { before: 0, after: 0 };
    const overBudget = this.settings.budgetTokens === undefined ? undefined : 'unreadable';
    const draft: Draft = { body: undefined, tokens: none, newTokens: none, isFreshCut: false, overBudget };
    return { draft, nextDraft: () => undefined };
  }

  /** Read for each request, so that the switch binds a running proxy. A damaged file may have held it. */
  private isKilled(): boolean {
    try {
      const { killSwitch } = readControls(this.controlPath);
      if (killSwitch)
        this.notify('The kill switch is on, so requests go untrimmed. Lift it with "thrift panel kill off".');
      return killSwitch;
    } catch (error) {
      this.notify(`Requests go untrimmed. ${errorMessage(error)}`);
      return true;
    }
  }
}
