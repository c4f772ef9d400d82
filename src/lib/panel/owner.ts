import { controlName, updateControls } from '../accounting/controls.js';
import { ThriftError } from '../base/errors.js';
import type { ProjectRef } from '../disk/project.js';
import { forgetShown } from '../memory/forget.js';
import { memoryCollections } from '../memory/index/collections.js';
import { recordWithText } from '../memory/index/record-reader.js';
import { type MemoryPatch, type MemoryStore, requireByPrefix } from '../memory/memory-store.js';
import { switchProject } from '../memory/project-switch.js';
import { changedMeanwhile, checkedText } from '../memory/review/settle.js';
import { type MemoryRecord, shortId } from '../memory/store/record.js';
import { hashText } from '../text/fingerprint.js';
import { scopeName } from './wording.js';

export interface Edit {
  text: string;
  /** Of the text that the owner started from. If the memory no longer has that text, the edit is refused. */
  textHash: string;
  /** Refuse a text that another memory has. Otherwise the result names that memory. */
  refuseDuplicate?: boolean;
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

  edit(id: string, { text, textHash, refuseDuplicate }: Edit): MemoryRecord & { duplicateOf?: string } {
    const checked = checkedText(text);
    const twin = this.store.read((db) => recordWithText(db, memoryCollections(db), checked));
    const patchOf = (record: MemoryRecord): MemoryPatch => {
      if (hashText(record.text) !== textHash) throw changedMeanwhile();
      if (refuseDuplicate && twin && twin.id !== record.id) {
        const message = `Memory ${shortId(twin.id)} (${scopeName(twin)}) already says this. Save again to keep both.`;
        throw new ThriftError('duplicate', message);
      }
      return { text: checked };
    };
    const record = this.store.update(id, patchOf, Date.now());
    return { ...record, duplicateOf: twin?.id === record.id ? undefined : twin?.id };
  }

  prune(id: string): MemoryRecord {
    const record = this.store.read((db) => requireByPrefix(db, id));
    if (forgetShown({ store: this.store }, [record]).length === 0) throw changedMeanwhile();
    return record;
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

  /** @param refs all under which one project was recorded. */
  setProjectOff(refs: readonly ProjectRef[], isOff: boolean, userHome?: string): void {
    for (const ref of refs) switchProject(this.controlPath, ref, isOff, userHome);
  }

  setKillSwitch(isOn: boolean): void {
    updateControls(this.controlPath, (controls) => {
      controls.killSwitch = isOn;
    });
  }
}
