import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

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
/** Bytes 0x80 to 0x9f. Some Node 20 releases decode Windows-1252 as Latin-1, which differs only here. */
const WINDOWS_1252_HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Recognises UTF-16 by its mark, or else by the zero bytes that its ASCII characters leave on one side. */
export function detectUtf16(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, 1024);
  if (!sample.includes(0)) return undefined;
  const zerosAt = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) < sample.length / 20) return undefined;
  if (odd > even * 4) return 'utf-16le';
  return even > odd * 4 ? 'utf-16be' : undefined;
}

function detectEncoding(bytes: Buffer): Encoding {
  const utf16 = detectUtf16(bytes);
  if (utf16) return utf16;
  if (isUtf8(bytes)) return 'utf-8';
  // One stray byte in a UTF-8 file must not garble every other accent in it.
  const lenient = bytes.toString('utf8');
  const broken = lenient.split('\ufffd').length - 1;
  const sound = lenient.replace(/[\0-\x7f\ufffd]+/g, '').length;
  return sound > broken ? 'utf-8' : 'windows-1252';
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === 'utf-8') return bytes.toString('utf8');
  if (encoding === 'windows-1252') {
    return bytes
      .toString('latin1')
      .replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252_HIGH.charAt(char.charCodeAt(0) - 0x80));
  }
  const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return (encoding === 'utf-16be' ? pairs.swap16() : pairs).toString('utf16le');
}

export function normaliseNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function decodeText(bytes: Buffer): DecodedText {
  const encoding = detectEncoding(bytes);
  const raw = decodeAs(bytes, encoding);
  const bom = raw.startsWith(BOM);
  const newline = (/\r\n?|\n/.exec(raw)?.[0] ?? '\n') as TextForm['newline'];
  return { text: normaliseNewlines(bom ? raw.slice(1) : raw), form: { encoding, bom, newline } };
}

function encodeWindows1252(text: string): Buffer | undefined {
  const narrowed = text.replace(/[\u0100-\uffff]/g, (char) => {
    const at = WINDOWS_1252_HIGH.indexOf(char);
    return at < 0 ? char : String.fromCharCode(0x80 + at);
  });
  return /[\u0100-\uffff]/.test(narrowed) ? undefined : Buffer.from(narrowed, 'latin1');
}

/** The reverse of `decodeText`. Text that Windows-1252 cannot hold becomes UTF-8 rather than lose a character. */
export function encodeText(text: string, form: TextForm): Buffer {
  const raw = (form.bom ? BOM : '') + text.replaceAll('\n', form.newline);
  if (form.encoding === 'utf-16le') return Buffer.from(raw, 'utf16le');
  if (form.encoding === 'utf-16be') return Buffer.from(raw, 'utf16le').swap16();
  return (form.encoding === 'windows-1252' ? encodeWindows1252(raw) : undefined) ?? Buffer.from(raw);
}
