/** A 53-bit hash as text. Not node:crypto, whose start-up a hook would feel, and nothing here needs secrecy. */
export function hashText(text: string): string {
  return hashNumber(text).toString(36);
}

export function hashNumber(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** What two texts share when they differ only in spacing, letter case or a list marker. */
export function canonicalText(text: string): string {
  return text
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[-*+] /, '')
    .toLowerCase();
}

export function fingerprintOf(text: string): string {
  return hashText(canonicalText(text));
}
