import { isUtf8 } from 'node:buffer';
import { ThriftError } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';

/** What the detector may answer, by its names and then by ours. It would mistake a second 8-bit one for Windows-1252. */
const DETECTED = {
  'utf-8': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'windows-1252': 'windows-1252',
  gb18030: 'gb18030',
  big5: 'big5',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
} as const;

/** A slimmed file's record may also name Windows-1251. */
const ENCODINGS = [...Object.values(DETECTED), 'windows-1251'] as const;

export type Encoding = (typeof ENCODINGS)[number];

export const isEncoding = (name: unknown): name is Encoding => ENCODINGS.some((known) => known === name);

/** How a file was saved, so that it can be written back the same way. */
export interface TextForm {
  encoding: Encoding;
  bom: boolean;
  newline: '\n' | '\r\n' | '\r';
  /** Its text does not give the same bytes again, so it must not be written back. */
  isDamaged?: boolean;
  /** For the message that says so. */
  file?: string;
}

export interface DecodedText {
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  form: TextForm;
}

export const PLAIN_FORM: TextForm = { encoding: 'utf-8', bom: false, newline: '\n' };

const BOM = '\ufeff';

// Starting these takes longer than a whole hook, so plain UTF-8 never reaches them.
const detector = lazyPackage<typeof import('jschardet')>('jschardet');
const iconv = lazyPackage<typeof import('iconv-lite')>('iconv-lite');
// Unlike iconv-lite, it gives each of the 256 bytes a character, as the files that slim wrote rely on.
const windows = lazyPackage<typeof import('windows-1252')>('windows-1252');

function encodingOf(bytes: Buffer): Encoding {
  if (isUtf8(bytes) && !bytes.includes(0)) return 'utf-8';
  const { encoding } = detector().detect(bytes, { detectEncodings: Object.keys(DETECTED) });
  return DETECTED[encoding?.toLowerCase() as keyof typeof DETECTED] ?? 'utf-8';
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === 'utf-8') return bytes.toString();
  return encoding === 'windows-1252' ? windows().decode(bytes) : iconv().decode(bytes, encoding, { stripBOM: false });
}

function encodeAs(raw: string, encoding: Encoding): Buffer {
  if (encoding === 'windows-1252') return Buffer.from(windows().encode(raw, { mode: 'replacement' }));
  return encoding === 'utf-8' ? Buffer.from(raw) : iconv().encode(raw, encoding);
}

export function normaliseNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Give `encoding` where it is on record: a part of a file may not show what the whole did. */
export function decodeText(bytes: Buffer, encoding: Encoding = encodingOf(bytes)): DecodedText {
  const raw = decodeAs(bytes, encoding);
  const bom = raw.startsWith(BOM);
  const newline = (/\r\n?|\n/.exec(raw)?.[0] ?? '\n') as TextForm['newline'];
  const form: TextForm = { encoding, bom, newline };
  const isWhole = encoding === 'utf-8' ? isUtf8(bytes) : encodeAs(raw, encoding).equals(bytes);
  return { text: normaliseNewlines(bom ? raw.slice(1) : raw), form: isWhole ? form : { ...form, isDamaged: true } };
}

/** Like `decodeText`, but mixed line ends stay in the text, so that each is written back as it was. */
export function decodeExactly(bytes: Buffer): DecodedText {
  const { text, form } = decodeText(bytes);
  const raw = decodeAs(bytes, form.encoding).slice(form.bom ? 1 : 0);
  return raw === text.replaceAll('\n', form.newline) ? { text, form } : { text: raw, form: { ...form, newline: '\n' } };
}

/** The reverse of `decodeText`. Text that the encoding cannot hold becomes UTF-8 rather than lose a character. */
export function encodeText(text: string, { encoding, bom, newline, isDamaged, file }: TextForm): Buffer {
  if (isDamaged) {
    const fault = `${file ?? 'The file'} has bytes that are not valid ${encoding.toUpperCase()}`;
    throw new ThriftError('damaged_text', `${fault}, and writing it would change them. Save it as UTF-8 first.`);
  }
  const raw = (bom ? BOM : '') + text.replaceAll('\n', newline);
  const bytes = encodeAs(raw, encoding);
  return decodeAs(bytes, encoding) === raw ? bytes : Buffer.from(raw);
}
