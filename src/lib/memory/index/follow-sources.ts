import type { Deadline } from '../../base/deadline.js';
import { errorMessage, ThriftError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import { readTextFile, stampOf, statOrNothing } from '../../disk/files.js';
import { logPosition } from '../../disk/log-follower.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { withoutDirectives } from '../../text/directives.js';
import { hashText } from '../../text/fingerprint.js';
import { detectLanguage } from '../../text/languages.js';
import { countTokens } from '../../text/tokens.js';
import { wordsOf } from '../../text/words.js';
import { cutIntoPieces } from '../sources/cut.js';
import { cutExported } from '../sources/cut-exported.js';
import { parseExported } from '../sources/exported.js';
import { ensureCollection, findCollections, pieceIdAt } from './collections.js';
import { hiddenCopies } from './hidden-copies.js';
import { analysePieces } from './indexed-piece.js';
import { addPieces, removePieces } from './piece-table.js';
import { COLLECTION_SPAN } from './schema.js';

/** File times are this coarse on some disks, so a file this new could change again without changing its stamp. */
const UNSETTLED_MS = 2000;
/** A file is indexed in one go, so a larger one could hold up a prompt for seconds. */
const HURRIED_FILE_BYTES = 512 * 1024;
const LANGUAGE_SAMPLE_CHARACTERS = 20_000;

/** An export's pieces depend on the log too, so its stamp says how much of that was known. */
function exportStamp(db: Sqlite, fileStamp: string | null): string | null {
  const position = fileStamp && logPosition(db);
  return position ? `${fileStamp} ${position}` : null;
}

function indexText(db: Sqlite, file: string, text: string, fileStamp: string | null): void {
  const collection = ensureCollection(db, { file });
  const exported = parseExported(text);
  const hiddenIds = exported ? hiddenCopies(db, file, exported) : new Set<string>();
  const digest = hashText([text, ...hiddenIds].join('\n'));
  const stamp = exported ? exportStamp(db, fileStamp) : fileStamp;
  db.run('UPDATE collections SET stamp = ?, digest = ? WHERE id = ?', stamp, digest, collection.id);
  if (collection.digest === digest) return;

  const firstId = pieceIdAt(collection.id, 0);
  const language = detectLanguage(wordsOf(text.slice(0, LANGUAGE_SAMPLE_CHARACTERS)));
  removePieces(db, [[firstId, firstId + COLLECTION_SPAN - 1]]);
  const cut = exported ? cutExported(exported, hiddenIds) : cutIntoPieces(text);
  const pieces = analysePieces(cut, firstId, language, { at: 0 });
  addPieces(db, pieces);
  // A file's baseline is the whole file, headings and all, as a client would load it. An export's is its memories.
  const tokens = exported ? sum(pieces, (piece) => piece.tokens) : countTokens(withoutDirectives(text));
  db.run(
    'UPDATE collections SET tokens = ?, languages = ? WHERE id = ?',
    tokens,
    JSON.stringify(language ? [language] : []),
    collection.id,
  );
}

export interface FollowedSources {
  /** The files whose collections are now current. */
  current: string[];
  warnings: string[];
  isFinished: boolean;
}

/** Indexes the files that changed. After the deadline, the rest wait for the next call. */
export function followSources(db: Sqlite, files: readonly string[], deadline?: Deadline): FollowedSources {
  const owners = files.map((file) => ({ file }));
  const stamps = new Map(findCollections(db, owners).map((collection) => [collection.owner.file, collection.stamp]));
  const followed: FollowedSources = { current: [], warnings: [], isFinished: true };
  const present = files.flatMap((file) => {
    const stats = statOrNothing(file);
    return stats ? { file, stats } : [];
  });
  // One large log must not keep many small notes waiting.
  for (const { file, stats } of present.sort((one, other) => one.stats.size - other.stats.size)) {
    try {
      const stamp = stamps.get(file);
      if (!stamp || (stamp !== stampOf(stats) && stamp !== exportStamp(db, stampOf(stats)))) {
        if (deadline && stats.size > HURRIED_FILE_BYTES) {
          followed.warnings.push(`${file} is too large for a hook to index. Run "thrift recall" in its project once.`);
          continue;
        }
        followed.isFinished &&= !deadline?.hasPassed();
        const text = followed.isFinished ? readTextFile(file)?.text : undefined;
        if (text === undefined) continue;
        const isSettled = Math.abs(Date.now() - stats.mtimeMs) > UNSETTLED_MS;
        db.transaction('write', () => indexText(db, file, text, isSettled ? stampOf(stats) : null));
      }
      followed.current.push(file);
    } catch (error) {
      if (!(error instanceof ThriftError)) throw error;
      followed.warnings.push(errorMessage(error));
    }
  }
  return followed;
}
