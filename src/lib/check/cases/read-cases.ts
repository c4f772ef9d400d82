import path from 'node:path';
import { listed } from '../../audit/names.js';
import type { ClientId } from '../../clients/client.js';
import { CLIENT_IDS } from '../../clients/registry.js';
import { preview } from '../../text/display.js';
import type { Snapshot } from '../repository/snapshot.js';
import type { Step } from '../scenes.js';
import { plainName, readYaml } from '../settings.js';
import type { Field, YamlFile } from '../yaml-file.js';
import { plainText } from './passages.js';

export interface Case {
  /** Where it is written. */
  path: string;
  line: number;
  occasion: Step;
  /** Where the client is started, from the root. */
  folder: string;
  client?: ClientId;
  expect: string[];
  absent: string[];
}

const OCCASIONS = ['prompt', 'edit', 'run'];
const FIELDS = [...OCCASIONS, 'in', 'client', 'expect', 'absent'];
const MAX_CASES = 5000;
const SHAPE = 'expected a list of cases, each like "- prompt: add a column" with "expect: TEXT" below it.';

function placeIn(file: YamlFile, field: Field, from: string): string {
  const typed = file.text(field);
  const name = path.posix.join(from, plainName(typed)).replace(/\/$/, '');
  if (/^\.\.(\/|$)/.test(name) || /^([a-z]:|~)[\\/]/i.test(typed))
    file.fail(field.line, `${preview(typed)} is outside the repository. Give a relative path.`);
  return name;
}

/** From the starting folder, as an agent there would name it, unless it clearly starts beside `.thrift`. */
function editedFile(snapshot: Snapshot, file: YamlFile, field: Field, home: string, folder: string): string {
  const [first = ''] = plainName(file.text(field)).split('/');
  const startsIn = (from: string): boolean => snapshot.hasFolder(path.posix.join(from, first));
  return placeIn(file, field, first !== '..' && !startsIn(folder) && startsIn(home) ? home : folder);
}

function readCase(snapshot: Snapshot, file: YamlFile, node: unknown): Case {
  const line = file.lineOf(node);
  const fields = file.fields(node, SHAPE, FIELDS);
  const field = (name: string): Field | undefined => fields.find(({ key }) => key === name);
  const [trigger, second] = fields.filter(({ key }) => OCCASIONS.includes(key));
  if (!trigger) return file.fail(line, 'a case needs one of prompt, edit and run.');
  if (second)
    file.fail(second.line, `a case has only one of prompt, edit and run. Start another with "- ${second.key}:".`);

  const [expect = [], absent = []] = [field('expect'), field('absent')].map((one) => one && file.texts(one));
  if (expect.length + absent.length === 0) file.fail(line, 'a case needs "expect" or "absent", or it checks nothing.');
  const bare = [...expect, ...absent].find((passage) => plainText(passage) === '');
  if (bare) file.fail(line, `"${preview(bare)}" is only markup, which is not compared. Give words of the rule.`);

  const home = path.posix.join(file.name, '../..');
  const start = field('in');
  const folder = start ? placeIn(file, start, home) : home;
  if (start && !snapshot.hasFolder(folder))
    file.fail(start.line, `the repository has no folder ${folder}. Name the one where the agent is started.`);

  const named = field('client');
  const client = named && file.text(named);
  if (named && !CLIENT_IDS.includes(client ?? '')) file.fail(named.line, `the clients are ${listed(CLIENT_IDS)}.`);

  const text = file.text(trigger);
  const occasion: Step =
    trigger.key === 'edit'
      ? { kind: 'files', files: [editedFile(snapshot, file, trigger, home, folder)] }
      : trigger.key === 'run'
        ? { kind: 'command', command: text }
        : { kind: 'prompt', prompt: text };
  return { path: file.name, line, occasion, folder, client, expect, absent };
}

/** Throws at the first fault, naming its line. */
export function readCases(snapshot: Snapshot, name: string): Case[] {
  const file = readYaml(snapshot, name, 'bad_cases');
  if (!file?.top) return [];
  const items = file.items(file.top, SHAPE);
  if (items.length > MAX_CASES) file.fail(file.lineOf(items[MAX_CASES]), `the limit is ${MAX_CASES} cases a file.`);
  return items.map((node) => readCase(snapshot, file, node));
}
