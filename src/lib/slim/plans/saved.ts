// A plan that was paid for is kept in Thrift's home, for as long as the file's text stays the same.
import fs from 'node:fs';
import path from 'node:path';
import { readTextFile, renameFile, statOrNothing, writeAtomically } from '../../disk/files.js';
import { hashText } from '../../text/fingerprint.js';

export class SavedPlan {
  private readonly folder: string;
  private readonly stem: string;

  /** @param source the instruction file's real path. */
  constructor(home: string, source: string, text: string) {
    this.folder = path.join(home, 'plans', hashText(source));
    this.stem = path.join(this.folder, hashText(text));
  }

  /** It waits to be carried out. */
  get pendingFile(): string {
    return `${this.stem}.json`;
  }

  private get appliedFile(): string {
    return `${this.stem}.applied.json`;
  }

  pending(): string | undefined {
    return statOrNothing(this.pendingFile) && readTextFile(this.pendingFile)?.text;
  }

  /** Whether a plan waits that was made for another text of the file. */
  get isOutdated(): boolean {
    const names = statOrNothing(this.folder)?.isDirectory() ? fs.readdirSync(this.folder) : [];
    return names.some((name) => /^\w+\.json$/.test(name) && name !== path.basename(this.pendingFile));
  }

  /** Also one that was carried out, and perhaps undone since. */
  any(): string | undefined {
    return this.pending() ?? (statOrNothing(this.appliedFile) && readTextFile(this.appliedFile)?.text);
  }

  /** Replaces the plans for the file's earlier texts. */
  save(plan: string): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
    writeAtomically(this.pendingFile, plan, 'private');
  }

  /** Whatever was just carried out, this plan no longer waits. */
  settle(): void {
    if (this.isOutdated) fs.rmSync(this.folder, { recursive: true, force: true });
    if (statOrNothing(this.pendingFile)) renameFile(this.pendingFile, this.appliedFile);
  }
}
