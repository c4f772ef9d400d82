// Settings files as they would be with switches set or taken back. Nothing is written until `save`.
import fs from 'node:fs';
import path from 'node:path';
import { fileError } from '../base/errors.js';
import type { Site } from '../clients/client.js';
import type { Disk } from '../clients/disk.js';
import { indexIn, isSet, isToml, type Reversal, type Switch } from '../clients/switch.js';
import { readTextFile, statOrNothing, writeAtomically } from '../disk/files.js';
import { linkTarget } from '../disk/guard.js';
import { JsonDocument, requireLinkTarget } from '../disk/json-document.js';
import { type Splice, TomlDocument } from '../disk/toml-document.js';
import { type DecodedText, encodeText, PLAIN_FORM } from '../text/encoding.js';

function switchJson(before: string, change: Switch): { text: string; reversal: Reversal } {
  const document = new JsonDocument(change.file, before);
  const { keys } = change;
  const keptKeys = keys.filter((_, at) => document.get(keys.slice(0, at + 1)) !== undefined).length;
  const previous = 'set' in change ? document.get(keys) : undefined;
  // An empty file gains braces, which go again with the last switch.
  const blank = document.text === before ? undefined : before;
  if ('set' in change) document.set(keys, change.set);
  else document.append(keys, change.append);
  return { text: document.text, reversal: { keptKeys, previous, blank } };
}

/** A value that the user has changed since is theirs, and stays. */
function unswitchJson(before: string, change: Switch, reversal: Extract<Reversal, { keptKeys: number }>): string {
  const document = new JsonDocument(change.file, before);
  const { keptKeys, previous, blank } = reversal;
  const value = document.get(change.keys);
  if ('append' in change) {
    const at = Array.isArray(value) ? indexIn(value, change.append) : -1;
    if (at < 0) return before;
    document.remove([...change.keys, at], keptKeys);
  } else if (value !== change.set) return before;
  else if (previous === undefined) document.remove(change.keys, keptKeys);
  else document.set(change.keys, previous);
  return blank !== undefined && document.text === new JsonDocument(change.file, blank).text ? blank : document.text;
}

export function switchToml(before: string, change: Switch): { text: string; reversal: Splice } {
  const document = new TomlDocument(change.file, before);
  const reversal =
    'set' in change
      ? document.set(change.keys, change.set, change.beside)
      : document.append(change.keys, Object(change.append));
  return { text: document.text, reversal };
}

export function unswitchToml(before: string, change: Switch, reversal: Splice): string {
  const document = new TomlDocument(change.file, before);
  if (isSet(document.get(change.keys), change)) document.takeBack(change.keys, reversal);
  return document.text;
}

export class Drafts {
  readonly #files = new Map<string, DecodedText & { saved: string }>();

  constructor(private readonly disk: Disk) {}

  /** Throws if the file cannot take it, and then changes nothing. */
  set(change: Switch): Reversal {
    const draft = this.#draftOf(change.file);
    const { text, reversal } = (isToml(change) ? switchToml : switchJson)(draft.text, change);
    draft.text = text;
    return reversal;
  }

  takeBack(change: Switch, reversal: Reversal): void {
    const draft = this.#draftOf(change.file);
    draft.text =
      'inserted' in reversal ? unswitchToml(draft.text, change, reversal) : unswitchJson(draft.text, change, reversal);
  }

  /** The site as a client would find it afterwards. */
  preview(site: Site): Site {
    const disk = site.disk.fresh();
    for (const [file, { text }] of this.#files) disk.pretend(file, text);
    return { ...site, disk };
  }

  /** @param disposable files that go, with their folder, if nothing is left in them. A link stays. */
  save(disposable: readonly string[] = []): void {
    for (const [file, { text, form, saved }] of this.#files) {
      if (text === saved) continue;
      const isSpare = disposable.includes(file) && /^\s*(\{\s*\})?\s*$/.test(text);
      if (isSpare && !linkTarget(file)) remove(file);
      else writeAtomically(file, encodeText(text, form), statOrNothing(file) ? 'shared' : 'private');
    }
  }

  #draftOf(file: string): DecodedText {
    const known = this.#files.get(file);
    if (known) return known;
    requireLinkTarget(this.disk.guarded(file));
    const { text = '', form = PLAIN_FORM } = readTextFile(file) ?? {};
    const draft = { text, form, saved: text };
    this.#files.set(file, draft);
    return draft;
  }
}

function remove(file: string): void {
  const folder = path.dirname(file);
  try {
    fs.rmSync(file);
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  } catch (error) {
    throw fileError('write', file, error);
  }
}
