import path from 'node:path';
import picomatch from 'picomatch';
import { ThriftError } from '../base/errors.js';
import { preview } from '../text/display.js';
import type { Snapshot } from './repository/snapshot.js';
import { YamlFile } from './yaml-file.js';

export const SETTINGS_FILE = '.thrift/check.yaml';

export interface Budget {
  /** A folder, or a glob of folders. */
  folder: string;
  maxTokens: number;
  line: number;
}

export interface Settings {
  budgets: Budget[];
  /** Whether a file is somebody else's, or a sample, and so instructs nobody here. */
  isIgnored: (name: string) => boolean;
}

const NOT_OURS = /(^|\/)(node_modules|bower_components|vendor|Pods|\.?venv|site-packages|_*fixtures_*|testdata)\//;

/** However it was typed: `./apps/web/`, `/apps/web` and `apps\web` are `apps/web`. */
export const plainName = (typed: string): string =>
  path.posix.join('.', typed.replaceAll('\\', '/'), '.').replace(/\/$/, '');

/** Undefined if there is no such file. */
export function readYaml(snapshot: Snapshot, name: string, code: string): YamlFile | undefined {
  const source = snapshot.read(snapshot.pathOf(name));
  const fault = snapshot.faults.get(name);
  if (fault) throw new ThriftError(code, fault);
  return source && new YamlFile(name, source.text, code);
}

export function readSettings(snapshot: Snapshot): Settings {
  const file = readYaml(snapshot, SETTINGS_FILE, 'bad_check_settings');
  const budgets: Budget[] = [];
  const ignored: string[] = [];
  if (file?.top) {
    for (const field of file.fields(file.top, 'expected "budgets:" or "ignore:".', ['budgets', 'ignore'])) {
      if (field.key === 'ignore') ignored.push(...file.texts(field).map(plainName));
      else {
        for (const entry of file.fields(field.value, 'expected folders with their tokens, such as "apps/web: 4000".')) {
          const tokens = file.text(entry);
          if (!/^\d{1,9}$/.test(tokens))
            file.fail(entry.line, `a budget is a whole number of tokens, such as 4000; got "${preview(tokens, 20)}".`);
          budgets.push({ folder: plainName(entry.key), maxTokens: Number(tokens), line: entry.line });
        }
      }
    }
  }
  const isListed = picomatch(
    ignored.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  return { budgets, isIgnored: (name) => NOT_OURS.test(name) || isListed(name) };
}
