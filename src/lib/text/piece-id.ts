// Lines of a file have no stored id, so they are named `path:from-to`.

export function pieceId(path: string | undefined, from: number, to: number): string {
  return `${path}:${from}-${to}`;
}

/** The file that an id points into, or undefined for a memory's id. */
export function fileOfPiece(id: string): string | undefined {
  return /^(.+):\d+-\d+$/s.exec(id)?.[1];
}
