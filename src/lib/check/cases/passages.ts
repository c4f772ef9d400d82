// Finds a case's text however it is wrapped, emphasised or capitalised.

export const plainText = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/^[ \t]*>+/gm, '')
    .replace(/[*_`\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The line on which the passage starts, if the text has it. */
export function lineOfPassage(text: string, passage: string): number | undefined {
  const lines = text.split('\n').map(plainText);
  let offset = lines.filter(Boolean).join(' ').indexOf(plainText(passage));
  if (offset < 0) return undefined;
  return (
    lines.findIndex((line) => {
      offset -= line ? line.length + 1 : 0;
      return offset < 0;
    }) + 1
  );
}

/** The line that has most of the passage's words, if any has half of them. */
export function closestLine<File extends { text: string }>(
  files: readonly File[],
  passage: string,
): { file: File; line: number; text: string } | undefined {
  const words = plainText(passage).split(' ');
  const size = (found: readonly string[]): number => found.join('').length;
  let [best, bestSize]: [ReturnType<typeof closestLine<File>>, number] = [undefined, size(words) / 2];
  for (const file of files) {
    for (const [at, text] of file.text.split('\n').entries()) {
      const line = text.toLowerCase();
      const shared = size(words.filter((word) => line.includes(word)));
      if (shared > bestSize && !text.startsWith('<!--')) [best, bestSize] = [{ file, line: at + 1, text }, shared];
    }
  }
  return best;
}
