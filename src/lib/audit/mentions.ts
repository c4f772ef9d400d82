// Picks out the paths that a text refers to. A false alarm costs the reader more than a miss, so doubt means no.
import { withoutFences } from '../text/literals.js';

export interface Mention {
  path: string;
  line: number;
  /** A link or an `@` import is surely a path. A word with a slash may be a package, a route or "and/or". */
  form: 'link' | 'import' | 'code' | 'prose';
}

const PIECE = /`([^`]+)`|\]\(<?([^\s()<>]+)>?(?: "[^"]*")?\)|[^\s`[\]()]+/g;
const PATH = /^(?:\.{1,2}\/)*[\w.@\u00c0-\u1fff][\w.@+\u00c0-\u1fff /-]*$/;
const PLACEHOLDER =
  /\.\.\.|path\/to|(?:^|[/_.-])(?:foo|bar|baz|my|your|some|x{1,4}|xyz|n{3,}|yyyy|name|example|new)(?:$|[/_.-])|(?:^|\/)(?:my|your)/i;
/** The line gives an example, or says itself that the path is not there. */
const NOT_A_CLAIM =
  /\b(?:e\.g|examples?|for instance|such as|like|if (?:it |they |one )?(?:exists?|present)|no longer|removed|deleted|renamed|formerly|not exist|optional(?:ly)?|create[sd]?|generate[sd]?|outputs?|writes?)\b/i;
const MAX_PATH_CHARACTERS = 240;
const MAX_LINE_CHARACTERS = 5000;

export const hasExtension = (file: string): boolean => /[^/]\.[a-z][a-z\d]{0,7}$/.test(file);

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

function piecesOf(line: string): Omit<Mention, 'line'>[] {
  return [...line.matchAll(PIECE)].flatMap(([word, code, link]): Omit<Mention, 'line'>[] => {
    // Cursor writes its links as `mdc:path`.
    if (link) return [{ path: decoded(link.replace(/^mdc:|^\/(?!\/)|[#?].*$/g, '')), form: 'link' }];
    if (code && !code.includes(' '))
      return [{ path: code.replace(/[:#].*$/, (end) => (end.includes('/') ? end : '')), form: 'code' }];
    return (code ?? word).split(' ').map((text) => {
      const bare = text.replace(/^[*"']+|[*"'.,;:!?]{1,4}$/g, '');
      return !code && bare.startsWith('@') ? { path: bare.slice(1), form: 'import' } : { path: bare, form: 'prose' };
    });
  });
}

function isPath({ path, form }: Omit<Mention, 'line'>): boolean {
  if (path.length > MAX_PATH_CHARACTERS || !PATH.test(path) || PLACEHOLDER.test(path)) return false;
  if (form === 'import') return /\.(md|txt)$/.test(path) || (path.includes('/') && hasExtension(path));
  if (form === 'prose') return path.includes('/') && hasExtension(path);
  return path.includes('/') || (form === 'link' && hasExtension(path));
}

/** Code fences are left out: they hold examples and other people's trees. */
export function pathMentions(text: string): Mention[] {
  const lines = withoutFences(text).split('\n');
  return lines.flatMap((line, at) => {
    if (line.length > MAX_LINE_CHARACTERS || !/[/@]|\]\(/.test(line)) return [];

    const isClaim = !NOT_A_CLAIM.test(line.replace(/`[^`]*`|\S*\/\S*/g, ''));
    const pieces = piecesOf(line).filter(
      (piece) => isPath(piece) && (isClaim || ['link', 'import'].includes(piece.form)),
    );
    return pieces.map((piece) => ({ ...piece, line: at + 1 }));
  });
}
