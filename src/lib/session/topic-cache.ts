// Counts and terms of topics, kept between hook processes. Without it, a hook's time grows with the slimmed file.
import path from 'node:path';
import { packageVersion } from '../base/package.js';
import { INDEX_VERSION } from '../memory/index/schema.js';
import { hashText } from '../text/fingerprint.js';
import { type StartSaving, savingOf } from '../topics/saving.js';
import { type SlimmedFile, textOrNothing } from '../topics/slimmed.js';
import type { HookCall } from './call.js';
import { digestKey, digestOf } from './delivery/digest.js';
import type { Topic } from './delivery/topic.js';
import { readState, stateFile, writeState } from './state.js';

/** The texts are kept whole, since comparing them takes less time than hashing them. */
function cached<Value>({ paths, now }: HookCall, subject: string[], texts: string[], workOut: () => Value): Value {
  const file = stateFile(path.join(paths.home, 'cache'), hashText(subject.join('\n')));
  const from = [packageVersion(), INDEX_VERSION, ...texts].join('\n\n');
  const kept = readState(file);
  if (kept?.from === from && kept.value) return kept.value as Value;
  const value = workOut();
  try {
    writeState(file, { from, value }, now);
  } catch {
    // The next call works it out again.
  }
  return value;
}

export function cachedSaving(call: HookCall, slimmed: SlimmedFile): StartSaving {
  const texts = [slimmed.lines.join('\n'), ...slimmed.topics.map(({ file }) => textOrNothing(file) ?? '')];
  return cached(call, [slimmed.file], texts, () => savingOf(slimmed));
}

export function withDigests(call: HookCall, root: string, topics: readonly Topic[]): Topic[] {
  if (topics.length === 0) return [];
  const subject = ['digests', root, ...topics.map((topic) => topic.path)];
  const digests = cached(call, subject, topics.map(digestKey), () => topics.map(digestOf));
  return topics.map((topic, at) => ({ ...topic, digest: digests[at] }));
}
