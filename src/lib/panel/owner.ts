import { controlName, updateControls } from '../accounting/controls.js';
import { ThriftError } from '../base/errors.js';
import type { MemoryPatch, MemoryStore } from '../memory/memory-store.js';
import { refuseSecrets, requireText } from '../memory/store/checks.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { hashText } from '../text/fingerprint.js';

export interface Edit {
  text: string;
  /** Of the text that the owner started from. If the memory no longer has that text, the edit is refused. */
  textHash: string;
}

function requireAgentId(agentId: string): string {
  if (agentId.trim() !== '') return controlName(agentId);
  throw new ThriftError('missing_agent_id', 'The agent id is empty. "thrift panel agents" lists them.');
}

/** What the owner can change. Each change is made to the file as it is then, under its lock. */
export class Owner {
  constructor(
    private readonly store: MemoryStore,
    private readonly controlPath: string,
  ) {}

  /** Without a value, it toggles. */
  mark(id: string, mark: 'pinned' | 'disabled', value?: boolean): MemoryRecord {
    return this.store.update(id, (record) => ({ [mark]: value ?? !record[mark] }), Date.now());
  }

  edit(id: string, { text, textHash }: Edit): MemoryRecord {
    const checked = requireText(text).trim();
    refuseSecrets(checked, '"thrift remember --replace ID --allow-secret"');
    const patchOf = (record: MemoryRecord): MemoryPatch => {
      if (hashText(record.text) === textHash) return { text: checked };
      const message =
        'Another process changed this memory meanwhile, so your edit was not saved. Look at it again first.';
      throw new ThriftError('conflict', message);
    };
    return this.store.update(id, patchOf, Date.now());
  }

  prune(id: string): MemoryRecord {
    return this.store.remove(id);
  }

  /** Null lifts the cap. */
  setBudget(agentId: string, budgetTokens: number | null): void {
    const name = requireAgentId(agentId);
    updateControls(this.controlPath, ({ agentBudgets }) =>
      budgetTokens === null ? agentBudgets.delete(name) : agentBudgets.set(name, budgetTokens),
    );
  }

  setMuted(agentId: string, isMuted: boolean): void {
    const name = requireAgentId(agentId);
    updateControls(this.controlPath, ({ mutedAgents }) => (isMuted ? mutedAgents.add(name) : mutedAgents.delete(name)));
  }

  setKillSwitch(isOn: boolean): void {
    updateControls(this.controlPath, (controls) => {
      controls.killSwitch = isOn;
    });
  }
}
