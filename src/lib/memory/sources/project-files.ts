import fs from 'node:fs';
import path from 'node:path';
import { realPath, statOrNothing } from '../../disk/files.js';
import { leadsOut } from '../../disk/guard.js';

const RULE_FILE = /\.mdc?$/i;
const MAX_DEPTH = 8;
/** In a hurry, this many entries of a folder are read, and no further subfolder is opened after as many. */
const HURRIED_ENTRIES = 200;

/** Bounds a search, so that its time does not grow with the project. */
export interface Hurry {
  /** Receives the folders that were not read to the end. */
  crowded: Set<string>;
}

interface Listing {
  names: string[];
  isWhole: boolean;
}

function firstEntries(folder: string): Listing {
  const names: string[] = [];
  const directory = fs.opendirSync(folder);
  try {
    for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
      if (names.length === HURRIED_ENTRIES) return { names, isWhole: false };
      names.push(entry.name);
    }
    return { names, isWhole: true };
  } finally {
    directory.closeSync();
  }
}

/** Looks below one project, listing each folder once and never leaving it through a link. */
export class ProjectFiles {
  private readonly listings = new Map<string, Listing>();

  constructor(
    readonly root: string,
    private readonly hurry?: Hurry,
  ) {}

  /** Files at `steps` below `folder`, as reached and with links resolved. */
  find(folder: string, steps: readonly string[]): [string, string][] {
    const [step, ...rest] = steps;
    if (step === undefined) return this.filesAt(folder, 0, new Set([this.root]), { entries: 0 });
    if (leadsOut(this.root, folder)) return [];
    const { names, isWhole } = this.list(folder);
    // In a crowded folder the usual spellings are tried directly.
    const known = isWhole || /[\\/]|^\.+$/.test(step) ? names : [...new Set([step, step.toLowerCase(), ...names])];
    const matches = known.filter((name) => name.toLowerCase() === step.toLowerCase());
    return matches.flatMap((name) => this.find(path.join(folder, name), rest));
  }

  private filesAt(entry: string, depth: number, visited: Set<string>, seen: { entries: number }): [string, string][] {
    const real = realPath(entry);
    if (real !== entry && leadsOut(this.root, entry)) return [];
    const stats = statOrNothing(real);
    if (stats?.isFile()) return depth === 0 || RULE_FILE.test(entry) ? [[entry, real]] : [];
    if (!stats?.isDirectory() || depth >= MAX_DEPTH || visited.has(real)) return [];
    visited.add(real);
    // However many notes lie beside them, the topics are found.
    const isTopics = /^(topics|local)$/.test(path.basename(entry));
    if (this.hurry && !isTopics && seen.entries >= HURRIED_ENTRIES) {
      this.hurry.crowded.add(path.dirname(entry));
      return [];
    }
    const { names, isWhole } = isTopics ? this.list(entry, false) : this.list(entry);
    if (!isWhole) this.hurry?.crowded.add(entry);
    if (!isTopics) seen.entries += names.length;
    const known = isWhole ? names : [...new Set([...names, 'local', 'memories.md', 'topics'])];
    return known.flatMap((name) => this.filesAt(path.join(entry, name), depth + 1, visited, seen));
  }

  private list(folder: string, isHurried = this.hurry !== undefined): Listing {
    let listing = this.listings.get(folder);
    if (!listing) {
      try {
        listing = isHurried ? firstEntries(folder) : { names: fs.readdirSync(folder), isWhole: true };
        listing.names.sort();
      } catch {
        listing = { names: [], isWhole: true };
      }
      this.listings.set(folder, listing);
    }
    return listing;
  }
}
