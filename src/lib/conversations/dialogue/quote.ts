// How a conversation is quoted to a model: inside tags that nothing quoted can close.
import { PASTE, RECORD_TAG, type Typed } from '../../clients/said-format.js';
import { formatCount, preview } from '../../text/display.js';

/** Gemini CLI escapes the bracket of a hook's text. */
const LINK =
  /(?:<|&lt;)thrift-record of=\\?"(messages|handoff)\\?" from=\\?"([\w-]+):([\w-]+)\\?" until=\\?"([\w:.-]+)/;
const TAG =
  /<(?=\s{0,8}\/?\s{0,8}(?:thrift-record|typed|pasted|reply|ran|system[-_]reminder|hook_context|user-prompt-submit-hook)\b)/gi;
/** A message of up to this length is never cut while another could be. */
export const SHORT_CHARACTERS = 600;
const MIN_PASTE_CHARACTERS = 80;
const QUESTION_CHARACTERS = 400;
const CUT_MARK_CHARACTERS = 40;

/** Which conversation a record is of, and up to when. It is how a later reader finds that transcript again. */
export interface Link {
  of: 'messages' | 'handoff';
  client: string;
  sessionId: string;
  until: number;
}

export interface Quotation {
  /** Of the outer tag. */
  attributes: string;
  body: string;
}

export function linkIn(text: string): Link | undefined {
  const [, of, client = '', sessionId = '', until = ''] = (text.includes('thrift-record') && LINK.exec(text)) || [];
  return of ? { of: of as Link['of'], client, sessionId, until: Date.parse(until) } : undefined;
}

export function attributesOf({ of, client, sessionId, until }: Link): string {
  return `of="${of}" from="${client}:${sessionId.replace(/[^\w-]/g, '')}" until="${new Date(until).toISOString()}"`;
}

export function wrap({ attributes, body }: Quotation): string {
  return `${RECORD_TAG} ${attributes}>\n${body}\n</thrift-record>`;
}

export const escapeTags = (text: string): string => text.replace(TAG, '&lt;');

/** On one line, for a list or an attribute. */
export const inline = (text: string, characters: number): string => escapeTags(preview(text, characters));

export function tagged(tag: string, text: string, attributes = ''): string {
  return `<${tag}${attributes && ` ${attributes}`}>${text}</${tag}>`;
}

/** The start and the end of a text, in about so many characters, cut between words where it has them. */
export function cutMiddle(text: string, characters: number): string {
  if (text.length <= characters + CUT_MARK_CHARACTERS) return text;
  const start = text.slice(0, Math.ceil(characters * 0.6)).replace(/\s\S{0,20}$|[\ud800-\udbff]$/, '');
  const end = text.slice(text.length - Math.floor(characters * 0.4)).replace(/^\S{0,20}\s|^[\udc00-\udfff]/, '');
  return `${start} […${formatCount(text.length - start.length - end.length)} characters cut…] ${end}`;
}

/** Pastes give way first, so that the user's own words around them stay. */
export function quoteMessage({ text, question }: Typed, characters: number, attributes = ''): string {
  // Splitting at a pattern with two groups gives the user's text, a paste's id and the paste, in turn.
  const pieces = text.split(PASTE).filter((_, at) => at % 3 !== 1);
  const ownLength = pieces.reduce((length, piece, at) => length + (at % 2 === 0 ? piece.length : 0), 0);
  const ownShare = ownLength <= SHORT_CHARACTERS ? 1 : characters / ownLength;
  const pasteCharacters = Math.max(MIN_PASTE_CHARACTERS, (characters - ownLength) / ((pieces.length - 1) / 2));
  const quoted = pieces.map((piece, at) =>
    at % 2 === 0
      ? escapeTags(cutMiddle(piece, piece.length * ownShare))
      : tagged('pasted', escapeTags(cutMiddle(piece, pasteCharacters))),
  );
  const asked = question
    ? `answers="${inline(question, Math.min(QUESTION_CHARACTERS, characters * 0.6)).replaceAll('"', "'")}"`
    : '';
  return tagged('typed', quoted.join(''), [asked, attributes].filter(Boolean).join(' '));
}
