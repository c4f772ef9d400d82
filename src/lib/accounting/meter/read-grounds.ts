// Checks the grounds of a row as it is read.
import { isCount, isObject, textOf } from '../../base/values.js';
import type { Cause, Match, MeteredPiece, MeteredTopic } from './grounds.js';

const CAUSES: readonly Cause['kind'][] = ['prompt', 'task', 'file', 'command'];
const ARRIVALS: readonly MeteredTopic['arrives'][] = ['whole', 'pointer', 'no', 'opened'];

const countOf = (value: unknown): number | undefined => (isCount(value) ? value : undefined);

function matchOf({ hash, wordCount, wordsAt, impliedAt }: Record<string, unknown>): Match {
  return {
    hash: textOf(hash),
    wordCount: countOf(wordCount),
    wordsAt: Array.isArray(wordsAt) ? wordsAt.filter(isCount) : undefined,
    impliedAt: Array.isArray(impliedAt) ? impliedAt.filter(isCount) : undefined,
  };
}

export function causeOf(value: unknown): Cause | undefined {
  if (!isObject(value)) return undefined;
  const kind = CAUSES.find((known) => known === value.kind);
  return kind && { kind, file: textOf(value.file), hash: textOf(value.hash), characters: countOf(value.characters) };
}

export function piecesOf(value: unknown): MeteredPiece[] | undefined {
  if (!Array.isArray(value)) return undefined;
  return value.filter(isObject).flatMap((piece) => {
    const [id, outcome, reason = ''] = [piece.id, piece.outcome, piece.reason].map(textOf);
    return id && outcome ? { id, outcome, reason, ...matchOf(piece) } : [];
  });
}

export function topicsOf(value: unknown): MeteredTopic[] | undefined {
  if (!Array.isArray(value)) return undefined;
  return value.filter(isObject).flatMap((topic) => {
    const [path, by = '', reason = '', trigger] = [topic.path, topic.by, topic.reason, topic.trigger].map(textOf);
    const arrives = ARRIVALS.find((known) => known === topic.arrives);
    const again = topic.again === true || undefined;
    return path && arrives
      ? { path, arrives, by, reason, trigger, textHash: textOf(topic.textHash), again, ...matchOf(topic) }
      : [];
  });
}
