import { type Block, linesIn, textOf } from '../../text/markdown.js';
import type { Outline } from './outline.js';

export interface GeneratedNotice {
  /** Of the notice. Absent if only the generator's own files tell. */
  line?: number;
  /** The generator's name, if it is a known one. */
  by?: string;
  /** What to edit instead. */
  source?: string;
}

const MADE = '(?:auto(?:matically)?[- ]?)?(?:generated|compiled|assembled|rendered|synced|synchroni[sz]ed)';
const SELF = '(?:this|these|the present) (?:file|document|section|page|instructions|rules|`?[\\w.]+\\.md`?)';
const MAX_NOTICE_CHARACTERS = 600;

/**
 * A notice speaks of the file itself. "Do not edit the generated client" is a rule about another.
 * Written in lower case and matched against lowered text, for the reason that `WordList` gives.
 */
const NOTICE = new RegExp(
  [
    `${SELF}(?:'s contents?)? (?:is|are|was|were|ha(?:s|ve) been|gets?) (?:\\w+ly )?(?:${MADE}|(?:auto-?)?(?:managed|built|produced|created|maintained) (?:automatically|from|by [\`\\[])|overwritten)`,
    `(?:do not|don't|never) (?:manually |directly |hand-)?(?:edit|modify|change) ${SELF}(?: (?:directly|by hand|manually)|.*${MADE})`,
    `^\\P{L}*(?:(?:note|warning|important|caution)\\P{L}+)?(?:code )?(?:auto(?:matically)?[- ]?)?generated(?: file| document)?(?: (?:from|by|with|via) (?![^,.]{1,40}, (?:the|these|those|all|our) )|\\s*[-–—.:,;!(]|\\P{L}*$)(?!code|files)`,
    "^\\P{L}*(?:do not|don't) edit(?: by hand| manually| directly)?[\\s*_]*(?:[-–—.:;!]|\\P{L}*$)(?:.*generat|\\P{L}*$)",
    '(?:^|\\s)@generated\\b',
    '(?:este|esse) (?:arquivo|archivo|fichero) (?:é|foi|es|fue|se) (?:gerado|genera)|ce fichier est généré|diese datei (?:wird|wurde|ist) (?:automatisch )?generiert',
    '(?:本|此|该)文件.{0,30}生成|このファイルは.{0,30}生成|이 (?:파일|문서)은?.{0,40}생성|(?:этот|данный) файл.{0,40}(?:генерир|создан автоматически)|^\\P{L}*(?:автоматически )?сгенерирован',
  ].join('|'),
  'su',
);
/** Only a program's notice says so in a comment. */
const NOTICE_IN_COMMENT =
  /\b(?:do not|don't) (?:edit|modify)(?!\s+(?!this|by hand|manually|directly|here|below|between|it\b)[a-z])|(?:will|may) be (?:overwritten|lost)|\b(?:built|produced|created) (?:by|from) .*\bedit .*instead/is;
const NAMED_SOURCE =
  /(?:from|source(?: of truth)?(?: is)?|edit|in|modify|update|de|aus)\b[:\s`'"[*]*((?:[\w.-]+\/)+[\w.*-]*|[\w.-]+\.[a-z]{2,5}\b)/i;

export function isGeneratedNotice(outline: Outline, block: Block): boolean {
  const text = textOf(outline, block).slice(0, MAX_NOTICE_CHARACTERS);
  if (block.kind === 'comment' && NOTICE_IN_COMMENT.test(text)) return true;
  return (
    (block.kind === 'comment' || block.kind === 'paragraph') &&
    NOTICE.test(text.replace(/[\s>]*\n[\s>]*/g, ' ').toLowerCase())
  );
}

/** The notice at the top of a file that a program writes, which would write over a slim. */
export function findGeneratedNotice(outline: Outline): GeneratedNotice | undefined {
  const inToolBlock = new Set(outline.spans.toolBlocks.flatMap(linesIn));
  const top = outline.sections.filter((section) => section.level === 0 || section === outline.title);
  const yamlComments = (outline.frontMatter ? linesIn(outline.frontMatter) : [])
    .filter((line) => outline.lines[line - 1]?.startsWith('#'))
    .map((line): Block => ({ kind: 'comment', from: line, to: line }));
  const titles = top.flatMap(({ heading }): Block[] => (heading ? [{ ...heading, kind: 'paragraph' }] : []));
  const block = [...yamlComments, ...titles, ...top.flatMap(({ blocks }) => blocks)].find(
    (one) => !inToolBlock.has(one.from) && isGeneratedNotice(outline, one),
  );
  const source = block && NAMED_SOURCE.exec(textOf(outline, block).slice(0, MAX_NOTICE_CHARACTERS))?.[1];
  return block && { line: block.from, source: source?.replace(/\.+$/, '') };
}
