// Clients load a package's own instruction file once the agent opens a file there, so its topics then stay in reach.

const ENTERED = 'entered:';

/** For the context log's `done`. @param folder absolute. */
export const enteredName = (folder: string): string => ENTERED + folder;

export function enteredFolders(done: ReadonlySet<string>): string[] {
  return [...done].flatMap((name) => (name.startsWith(ENTERED) ? name.slice(ENTERED.length) : []));
}
