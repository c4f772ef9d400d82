// What a glob of `thrift:paths` stands for. It is read as in .gitignore, and may have braces too.

/** Routers name folders `(shop)`, `[id]` and `[[...rest]]`, which a glob takes for a group or a choice of letters. */
const ROUTE = /(?<=^|\/)(?:\([\w.-]+\)|\[\[?(?:\.{3})?[a-z]\w+\]\]?(?=[/.]|$))/gi;

export function withLiteralRoutes(glob: string, asLiteral: (bracket: string) => string): string {
  return glob.replace(ROUTE, (route) => route.replace(/[()[\]]/g, asLiteral));
}

/**
 * The same in plain patterns from the glob's folder. A name without a slash before its end stands at any depth, and
 * whatever may be a folder stands for all that is in it.
 */
export function patternsOf(glob: string): { itself: string; contents: string } {
  const pattern = glob.replace(/^\.?\/|\/$/g, '');
  const placed = /\/./.test(glob) ? pattern : `**/${pattern}`;
  return { itself: glob.endsWith('/') ? pattern : placed, contents: `${placed}/**/*` };
}

/** The runs without wildcards, which every file that fits the glob has. Testing for them needs no matcher. */
export const plainPartsOf = (glob: string): string[] =>
  glob
    .normalize('NFC')
    .replace(/[{[(].*[}\])]|\\.?|^\.\//g, '*')
    .split(/[*?!+@|"]/)
    .map((part) => part.replace(/^\/|\/$/g, ''));

export function mayFit(glob: string, file: string): boolean {
  const name = file.normalize('NFC').replaceAll('\\', '/');
  return plainPartsOf(glob).every((part) => name.includes(part));
}
