/** Routers name folders `(shop)`, `[id]` and `[[...rest]]`, which a glob takes for a group or a choice of letters. */
const ROUTE = /(?<=^|\/)(?:\([\w.-]+\)|\[\[?(?:\.{3})?[a-z]\w+\]\]?(?=[/.]|$))/gi;

export function withLiteralRoutes(glob: string, asLiteral: (bracket: string) => string): string {
  return glob.replace(ROUTE, (route) => route.replace(/[()[\]]/g, asLiteral));
}
