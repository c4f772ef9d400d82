// The context that a hook call belongs to: what it holds, and what it has cost.

import { NetChange } from '../accounting/ledger/net-change.js';
import { unloadedTokens } from '../accounting/ledger/unloaded.js';
import type { HookReply } from '../clients/hook-format.js';
import { filesLoadedAtStart } from '../clients/loaded.js';
import { statOrNothing } from '../disk/files.js';
import { SESSION_HOOK } from '../disk/hook-health.js';
import { withLock } from '../disk/lock.js';
import { expandPath } from '../disk/paths.js';
import { lineFingerprints } from '../memory/recall/held.js';
import { openWorkspace, type Workspace } from '../memory/workspace.js';
import { notebooksLoadedFor } from '../notebook/loaded.js';
import { fingerprintOf } from '../text/fingerprint.js';
import { countTokens } from '../text/tokens.js';
import type { HookCall } from './call.js';
import { type ContextKey, ContextState, contextIdOf, contextsFolder } from './context-state.js';
import { topicsPartOf } from './delivery/wording.js';
import { markHooked } from './hooked.js';
import { openContext } from './opening.js';
import { pauseOptimiser, resumeOptimiser } from './optimiser.js';
import { likelyParentOf, replay } from './replay.js';
import { causeOf } from './row-grounds.js';
import { labelled } from './slice-format.js';
import { removeOldState } from './state.js';
import { cachedSaving } from './topic-cache.js';

/** How long a hook waits for another process. The user is waiting too. */
const WAIT_MS = 2000;

function keyOf({ input: { sessionId, agentId } }: HookCall): ContextKey | undefined {
  return sessionId ? { sessionId, subAgentId: agentId } : undefined;
}

export function contextFileOf(call: HookCall): string | undefined {
  const key = keyOf(call);
  return key && ContextState.fileOf(call.paths.home, key);
}

/** A sub-agent's hooks are given its session's transcript, and not its own. */
export function transcriptOf({ client, input, env }: HookCall): string | undefined {
  const given = input.transcriptPath && expandPath(input.transcriptPath, env);
  return given && input.agentId ? client.transcript?.subAgentFile?.(given, input.agentId) : given;
}

export function workspaceOf({ paths, env, flags, input, stores }: HookCall): Workspace {
  const [fileRoot, fileMemory] = [flags.text('file-root'), flags.isOn('file-memory')];
  const waiting = { waitMs: WAIT_MS, onProgress: stores ? undefined : resumeOptimiser };
  const workspace = openWorkspace({ paths, env, cwd: input.launchFolder, fileRoot, fileMemory, ...waiting });
  const store = stores?.get(paths.storePath) ?? workspace.store;
  stores?.set(paths.storePath, store);
  return { ...workspace, store };
}

export class HookContext {
  readonly workspace: Workspace;
  readonly netChange = new NetChange();
  readonly root: string;
  /** Whether this call began or resumed the context. */
  hasOpened = false;
  /** What the same reply says before this context's slice. The client's limit is on both. */
  precedingText = '';

  /** @param via the hook's name in the meter and in the owner's controls. */
  constructor(
    readonly call: HookCall,
    readonly via: string,
    readonly state = new ContextState(contextFileOf(call)),
  ) {
    if (!call.stores) pauseOptimiser();
    this.workspace = workspaceOf(call);
    this.root = this.workspace.sources?.root ?? this.workspace.project()?.path ?? call.input.launchFolder;
  }

  get agentId(): string {
    const { input, flags } = this.call;
    return (input.agentId && input.agentType) || flags.text('agent-id') || this.via;
  }

  get transcript(): string | undefined {
    return transcriptOf(this.call);
  }

  /** Starts afresh. `netChange` is where the credit and the standing cost go. */
  begin(netChange = this.netChange, began = this.call.input.source ?? 'startup'): void {
    const { client, env, input } = this.call;
    this.state.add({ restart: true });
    this.hasOpened = true;
    const isBare = input.agentId !== undefined && (input.isBare ?? client.agents?.bare.includes(input.agentType ?? ''));
    const place = { cwd: input.launchFolder, env };
    const notebooks = notebooksLoadedFor(client, input.agentType, place);
    const loadedFiles = isBare ? [] : [...filesLoadedAtStart(client.id, place), ...notebooks];
    // Which lists a sub-agent gets depends on its tools, so it earns no credit.
    const unloaded = input.agentId ? 0 : unloadedTokens(this.call.paths.home, client.id, place.cwd);
    const start = { client, env, root: this.root, loadedFiles, agentType: input.agentType, unloadedTokens: unloaded };
    openContext(netChange, this.state, { ...start, savingOf: (slimmed) => cachedSaving(this.call, slimmed) });
    netChange.grounds = { began, loaded: this.state.opening?.slimmedFiles, transcript: this.transcript };
  }

  /** For a call in the middle of a context: opens it if no hook has, and learns what else it was given. */
  catchUp(): void {
    const [file, format] = [this.transcript, this.call.client.transcript];
    if (!this.state.opening) {
      this.begin();
      this.state.add({ seenBytes: 0 });
    }
    const { seenBytes, hasReplayed, isFork, chargedSlices } = this.state;
    if (!format || (seenBytes === undefined && hasReplayed)) return;

    const found = replay(format, file, seenBytes);
    if (!found) {
      // A fork's transcript is written only after its first prompt. The guess serves that prompt, and is not saved.
      const guessed = file && isFork ? replay(format, likelyParentOf(file)) : undefined;
      for (const fingerprint of guessed?.slices.flatMap(lineFingerprints) ?? []) this.state.held.add(fingerprint);
      return;
    }
    if (found.wasCompacted && (seenBytes || this.state.held.size > 0)) this.begin(this.netChange, 'compact');
    if (seenBytes !== undefined) this.state.add({ seenBytes: found.endBytes });
    if (this.state.hasReplayed) return;
    this.state.add({ hasReplayed: true });
    // A fork pays again for all that it replays. A sub-agent's task was charged when it was written.
    const isOwed = (slice: string): boolean => isFork && !chargedSlices.has(fingerprintOf(slice));
    for (const slice of found.slices) this.inherit(slice, isOwed(slice));
  }

  /** Records the call. Throws if the context's state cannot be written, since a push that is not recorded would repeat. */
  settle(): void {
    const key = keyOf(this.call);
    this.state.save();
    if (key && this.hasOpened) markHooked(this.call.paths.home, this.call.client.id, this.call.input.launchFolder);
    this.noteCause();
    const fields = { at: this.call.now, agentId: this.agentId, via: this.via, contextId: key && contextIdOf(key) };
    for (const row of this.netChange.takeRows(fields))
      this.tolerating(() => this.workspace.meter({ ...row, client: this.call.client.id }));
  }

  sweep(): void {
    const folder = contextsFolder(this.call.paths.home);
    if (statOrNothing(folder)?.isDirectory()) this.tolerating(() => removeOldState(folder, this.call.now));
  }

  tolerating(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.call.report(error);
    }
  }

  private noteCause(): void {
    const { input, env } = this.call;
    const cause = this.netChange.receipt && this.via !== SESSION_HOOK.agentId ? causeOf(input, this.root) : undefined;
    // A sub-agent that is being briefed has no transcript yet.
    const transcript =
      cause?.kind === 'task' ? input.transcriptPath && expandPath(input.transcriptPath, env) : this.transcript;
    if (cause) Object.assign(this.netChange.grounds, { cause, transcript });
  }

  /** Takes in a slice that no hook of this context pushed. */
  inherit(slice: string, isCharged: boolean): void {
    if (isCharged) this.netChange.charge('hook', countTokens(labelled(this.call, slice)));
    this.state.add({ held: lineFingerprints(slice), topicTokens: countTokens(topicsPartOf(slice)) });
  }
}

/** Parallel tool calls fire their hooks at once, and a late session hook meets the first prompt's. */
export function inTurn<Result>(call: HookCall, run: () => Result): Result {
  const file = contextFileOf(call);
  return file && (call.input.tool || call.client.hooks.startMayBeLate) ? withLock(file, run, WAIT_MS) : run();
}

/** Runs `work` in the call's context. */
export function inContext<Reply extends HookReply | undefined>(
  call: HookCall,
  via: string,
  work: (context: HookContext) => Reply,
): Reply {
  return inTurn(call, () => {
    const context = new HookContext(call, via);
    context.catchUp();
    const reply = work(context);
    context.settle();
    return reply;
  });
}
