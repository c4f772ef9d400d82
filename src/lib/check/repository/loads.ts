// What each client loads from each folder. A root file is loaded from all of them, and is worked on only once.
import type { ClientLoading } from '../../audit/survey.js';
import { remembered, sum } from '../../base/values.js';
import type { Client, LoadedFile } from '../../clients/client.js';
import { countTokens } from '../../text/tokens.js';
import type { Snapshot } from './snapshot.js';

export type FolderLoading = Pick<ClientLoading, 'client' | 'files' | 'skipped'> & { folder: string };

export const atStart = (files: readonly LoadedFile[]): LoadedFile[] => files.filter(({ load }) => load === 'start');

export class Loads {
  readonly #loadings = new Map<string, FolderLoading>();
  readonly #texts = new Map<string, string>();

  /**
   * @param folders the root, and the others that have instruction files.
   * @param counts by text, which two versions of a repository mostly share.
   */
  constructor(
    readonly snapshot: Snapshot,
    readonly clients: readonly Client[],
    readonly folders: readonly string[],
    private readonly counts = new Map<string, number>(),
  ) {}

  /** @param subfolders those below it whose files are wanted too, as on demand. */
  of(client: Client, folder: string, subfolders: readonly string[] = []): FolderLoading {
    return remembered(this.#loadings, [client.id, folder, ...subfolders].join('\0'), () => {
      const { files, skipped } = client.instructions.load(this.snapshot.siteIn(folder, subfolders));
      const once = (file: LoadedFile): LoadedFile => {
        const key = [client.id, file.source.path, file.cut?.text.length].join('\0');
        return { ...file, sentText: () => remembered(this.#texts, key, file.sentText) };
      };
      return { client, folder, files: files.map(once), skipped };
    });
  }

  all(): FolderLoading[] {
    return this.folders.flatMap((folder) => this.clients.map((client) => this.of(client, folder)));
  }

  tokensIn(text: string): number {
    return remembered(this.counts, text, () => countTokens(text));
  }

  tokensOf(files: readonly LoadedFile[]): number {
    return sum(files, (file) => this.tokensIn(file.sentText()));
  }

  startTokens(client: Client, folder: string): number {
    return this.tokensOf(atStart(this.of(client, folder).files));
  }

  /** Of the real file, which is the one to edit. */
  nameOf({ source }: LoadedFile): string {
    return this.snapshot.nameOf(source.realPath);
  }
}
