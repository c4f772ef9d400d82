// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const TERMINAL_CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Users' text as a terminal may see it: control and direction characters become visible, tabs and newlines stay. */
export function printable(text: string): string {
  return text.replace(TERMINAL_CONTROLS, '\ufffd');
}

/** The start of a text on one line, safe for a terminal. */
export function preview(text: string, maxCharacters = 80): string {
  const characters = [
    ...text
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, maxCharacters * 2 + 2),
  ];
  const isCut = characters.length > maxCharacters;
  return printable(isCut ? `${characters.slice(0, maxCharacters - 1).join('')}…` : characters.join(''));
}

/** 12,345. Written by hand because Intl.NumberFormat takes longer to start than a whole hook. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A path as the user must type it in a command that Thrift suggests. */
export function shellWord(word: string): string {
  const safe = /^-./.test(word) ? `./${word}` : word;
  if (/^[\w./-]+$/.test(safe)) return safe;
  return process.platform === 'win32' ? `"${safe}"` : `'${safe.replaceAll("'", "'\\''")}'`;
}
