// Whether the indexes, the topics and their native copies still agree.

import path from 'node:path';
import { ThriftError } from '../../base/errors.js';
import type { SourceFile } from '../../clients/disk.js';
import { statOrNothing } from '../../disk/files.js';
import { type Drift, driftedCopies } from '../../slim/native/drift.js';
import { findDirectives } from '../../text/directives.js';
import { shellWord } from '../../text/display.js';
import { withLinesEmptied, withoutFences } from '../../text/literals.js';
import { isSteering } from '../../text/markdown.js';
import { readRecords, SLIM_FOLDERS } from '../../topics/record.js';
import type { SlimmedFile } from '../../topics/slimmed.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { Problem } from '../report.js';
import type { Snapshot } from '../repository/snapshot.js';

function faultOf(snapshot: Snapshot, file: string, core: string): [state?: string, fix?: string] {
  const source = snapshot.read(file);
  if (!source && !statOrNothing(file)) return ['does not exist', 'Restore the file from git, or delete this line.'];
  if (!source) {
    const state = 'git ignores or knows by another name, so other clones lack it';
    return [state, 'Stop ignoring it, or match the letter case, and commit it.'];
  }
  if (readTopicFile(source.text).text === '') return ['is empty', 'Restore its text from git, or delete this line.'];
  const isLeftOut = snapshot.isLeftOutOf(snapshot.nameOf(file), core);
  return isLeftOut ? ['was not added to git with this file', `Run git add ${shellWord(snapshot.nameOf(file))}.`] : [];
}

export function missingTopics(snapshot: Snapshot, { file: core, topics, index }: SlimmedFile): Problem[] {
  return topics.flatMap(({ file }, at): Problem[] => {
    const name = snapshot.nameOf(file);
    const [state, fix] = snapshot.faults.has(name) ? [] : faultOf(snapshot, file, snapshot.nameOf(core));
    if (!state || !fix) return [];
    const line = (index.entries[at]?.positions[0] ?? 0) + 1;
    return [
      {
        kind: 'missing-topic',
        path: snapshot.nameOf(core),
        line,
        message: `The index lists ${name}, which ${state}.`,
        fix,
      },
    ];
  });
}

/** A file that an instruction file names in its own words is found as well as by an index. */
export function unlistedTopics(
  snapshot: Snapshot,
  names: readonly string[],
  indexes: readonly SlimmedFile[],
  instructions: readonly SourceFile[],
): Problem[] {
  const listed = new Set(indexes.flatMap(({ topics }) => topics.map(({ file }) => snapshot.nameOf(file))));
  return names.flatMap((name): Problem[] => {
    const [source, base] = [snapshot.read(snapshot.pathOf(name)), path.posix.basename(name)];
    if (listed.has(name) || !source || /^readme\.md$/i.test(base)) return [];
    const { when = 'WHEN TO OPEN IT', hasPlace } = readTopicFile(source.text);
    if (!hasPlace && instructions.some(({ text }) => text.includes(`topics/${base}`))) return [];
    const owner = indexes.find(({ folder }) => name.startsWith(snapshot.nameOf(path.join(folder, '.thrift/topics'))));
    const where = owner ? `the index in ${snapshot.nameOf(owner.file)}` : 'an index, if you can restore one from git';
    const message = 'No index lists this topic, so no agent is led to it.';
    return [
      {
        kind: 'unlisted-topic',
        path: name,
        line: 1,
        message,
        fix: `Add "- ${base}: ${when}" to ${where}, or delete the file.`,
      },
    ];
  });
}

/** A comment that is misspelt, or shares its line with text, would do nothing without a word. */
export function deadComments(name: string, text: string): Problem[] {
  const problem = (line: number, message: string, fix: string): Problem => ({
    kind: 'dead-comment',
    path: name,
    line,
    message,
    fix,
  });
  const directives = findDirectives(text.split('\n'));
  const misspelt = directives
    .filter((directive) => !isSteering(directive) && directive.name !== 'ignore')
    .map((directive) =>
      problem(
        directive.from,
        `Thrift has no comment named ${directive.name}.`,
        'Write when, cues, paths, before, always or on-demand.',
      ),
    );
  const unread = withLinesEmptied(withoutFences(text).split('\n'), directives).flatMap((line, at) =>
    /^ {0,3}<!--\s*thrift:(?!ignore)/i.test(line)
      ? problem(
          at + 1,
          'This comment does nothing, since it lacks its end or shares a line with text.',
          'End it with -->, and put it on a line of its own.',
        )
      : [],
  );
  return [...misspelt, ...unread];
}

const DRIFTS: Record<Drift['kind'], (drift: Drift) => string> = {
  edited: ({ topic }) => `This copy of ${topic} differs from it, and seems to have been edited by hand.`,
  outdated: ({ topic }) => `This copy no longer matches ${topic}.`,
  missing: ({ file }) => `Its copy among the client's rules, ${file}, is missing.`,
  'left-over': ({ topic }) => `This is a copy of ${topic}, which is gone or has no paths any more.`,
};

export function drifts(snapshot: Snapshot, slimmed: SlimmedFile): Problem[] {
  const command = `thrift slim ${shellWord(snapshot.nameOf(slimmed.file))} --apply`;
  return driftedCopies(snapshot.root, slimmed).map((drift) => ({
    kind: 'drift',
    path: drift.kind === 'missing' ? drift.topic : drift.file,
    line: 1,
    message: DRIFTS[drift.kind](drift),
    fix: drift.kind === 'edited' ? drift.fix : `Run ${command}.`,
  }));
}

export function damagedRecord(snapshot: Snapshot, name: string): Problem[] {
  try {
    readRecords(snapshot.pathOf(`${name}/../..`), SLIM_FOLDERS.shared);
    return [];
  } catch (error) {
    if (!(error instanceof ThriftError)) throw error;
    return [unreadable(name, error.message.replace(snapshot.pathOf(name), name))];
  }
}

/** @param fault an error's message: the cause in one sentence, and then the next step. */
export function unreadable(name: string, fault: string): Problem {
  const [message = fault, ...steps] = fault.split(/(?<=\.) (?=[A-Z])/);
  return { kind: 'unreadable', path: name, line: 1, message, fix: steps.join(' ') || 'Repair the file.' };
}
