import { isUtf8 } from 'node:buffer';
import { lazyPackage } from '../base/package.js';

/**
 * What the detector may answer, by its names and then by ours. Each further single-byte encoding would be
 * mistaken for some Windows-1252 files.
 */
const ENCODINGS = {
  'utf-8': 'utf-8',
  'utf-16': 'utf-16le',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'windows-1252': 'windows-1252',
  'windows-1251': 'windows-1251',
  gb18030: 'gb18030',
  big5: 'big5',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
} as const;

export type Encoding = (typeof ENCODINGS)[keyof typeof ENCODINGS];

export const isEncoding = (name: unknown): name is Encoding => Object.values<unknown>(ENCODINGS).includes(name);

/** How a file was saved, so that it can be written back the same way. */
export interface TextForm {
  encoding: Encoding;
  bom: boolean;
  newline: '\n' | '\r\n' | '\r';
}

export interface DecodedText {
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  form: TextForm;
}

export const PLAIN_FORM: TextForm = { encoding: 'utf-8', bom: false, newline: '\n' };

const BOM = '\ufeff';
/** A mark, or the zeros between ASCII letters, which are valid UTF-8 too. */
const MAY_BE_UTF_16 = /^\xff\xfe|^\xfe\xff|\0[^\0]\0/;

// Starting these takes longer than a whole hook, so UTF-8 never reaches them.
const detector = lazyPackage<typeof import('jschardet')>('jschardet');
const iconv = lazyPackage<typeof import('iconv-lite')>('iconv-lite');

/** One stray byte must not garble every other accent, and the detector rules UTF-8 out at the first. */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  const beyondAscii = bytes.toString().replace(/[\0-\x7f]+/g, '');
  return beyondAscii.replaceAll('\ufffd', '').length > beyondAscii.length / 2;
}

/** Windows-1252 has its accents singly or nearly so, and rows only of its dashes, bullets and spaces. */
const OTHER_SCRIPT = /(?![\x85\x91-\x97\xa0]{2})[\x80-\xff]{4}/;

/**
 * The words beyond ASCII, which English and code around them would drown. None without a sign of another script:
 * from single accents the detector cannot tell Windows-1252 from Windows-1251, in which "café" is "cafй".
 */
function evidenceIn(bytes: Buffer): string {
  const saved = bytes.toString('latin1');
  return OTHER_SCRIPT.test(saved) ? `${[...new Set(saved.match(/[\x80-\xff][^\n ]*/g))].join(' ')}\n` : '';
}

function encodingOf(bytes: Buffer): Encoding {
  const usual = isMostlyUtf8(bytes) ? 'utf-8' : 'windows-1252';
  const sample = MAY_BE_UTF_16.test(bytes.toString('latin1', 0, 1024)) ? bytes : usual !== 'utf-8' && evidenceIn(bytes);
  if (!sample) return usual;
  const { encoding } = detector().detect(sample, { detectEncodings: Object.keys(ENCODINGS) });
  if (encoding === 'UTF-16' && bytes[0] === 0xfe) return 'utf-16be';
  return ENCODINGS[encoding?.toLowerCase() as keyof typeof ENCODINGS] ?? usual;
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === 'utf-8') return bytes.toString();
  const text = iconv().decode(bytes, encoding, { stripBOM: false });
  if (encoding !== 'windows-1252') return text;
  // iconv-lite drops its five unassigned bytes. They stay as control characters, so that any file is written back whole.
  return text.replace(/\ufffd/g, (_, at: number) => bytes.toString('latin1', at, at + 1));
}

export function normaliseNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Give `encoding` where it is on record: a part of a file may not show what the whole did. */
export function decodeText(bytes: Buffer, encoding: Encoding = encodingOf(bytes)): DecodedText {
  const raw = decodeAs(bytes, encoding);
  const bom = raw.startsWith(BOM);
  const newline = (/\r\n?|\n/.exec(raw)?.[0] ?? '\n') as TextForm['newline'];
  return { text: normaliseNewlines(bom ? raw.slice(1) : raw), form: { encoding, bom, newline } };
}

/** Like `decodeText`, but mixed line ends stay in the text, so that each is written back as it was. */
export function decodeExactly(bytes: Buffer): DecodedText {
  const { text, form } = decodeText(bytes);
  const raw = decodeAs(bytes, form.encoding).slice(form.bom ? 1 : 0);
  return raw === text.replaceAll('\n', form.newline) ? { text, form } : { text: raw, form: { ...form, newline: '\n' } };
}

/** The reverse of `decodeText`. Text that the encoding cannot hold becomes UTF-8 rather than lose a character. */
export function encodeText(text: string, { encoding, bom, newline }: TextForm): Buffer {
  const raw = (bom ? BOM : '') + text.replaceAll('\n', newline);
  if (encoding === 'utf-8') return Buffer.from(raw);
  const bytes = iconv().encode(raw, encoding);
  if (encoding === 'windows-1252') {
    for (const { index } of raw.matchAll(/[\x80-\x9f]/g)) bytes[index] = raw.charCodeAt(index);
  }
  return decodeAs(bytes, encoding) === raw ? bytes : Buffer.from(raw);
}
