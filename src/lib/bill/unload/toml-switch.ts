// No TOML library keeps comments, so the text is edited and then checked.
import type { Reversal } from '../../accounting/ledger/unloaded.js';
import { errorMessage } from '../../base/errors.js';
import { lazyPackage } from '../../base/package.js';
import type { Settings } from '../../clients/settings.js';
import { isSetIn, type Switch } from '../../clients/switch.js';
import { unusableConfig } from '../../disk/json-document.js';

type Splice = Extract<Reversal, { inserted: string }>;

const toml = lazyPackage<typeof import('smol-toml')>('smol-toml');

const keyText = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
const linesOf = (fields: object): string => `${toml().stringify(fields).trim()}\n`;
const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

function parse(file: string, text: string): Settings {
  try {
    return toml().parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const [cause] = errorMessage(error).split('\n');
    throw unusableConfig(file, `it is not valid TOML, or would not be with the change (${cause})`);
  }
}

function spliceFor(text: string, change: Switch): Splice {
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  if ('append' in change)
    return {
      replaced: '',
      inserted: `${gap}[[${change.keys.map(keyText).join('.')}]]\n${linesOf(Object(change.append))}`,
    };

  const [table, key = ''] = [change.keys.slice(0, -1), change.keys.at(-1)];
  const name = table.map((step) => `["']?${escaped(step)}["']?`).join(String.raw`\s*\.\s*`);
  const header = String.raw`^[ \t]*\[\s*${name}\s*\].*`;
  const line = linesOf({ [key]: change.set }).trim();
  const [upToValue, before] =
    new RegExp(String.raw`(${header}\n(?:(?![ \t]*\[).*\n)*?)[ \t]*${key}\s*=.*`, 'm').exec(text) ?? [];
  if (upToValue) return { replaced: upToValue, inserted: before + line };
  const [own] = new RegExp(header, 'm').exec(text) ?? [];
  if (own) return { replaced: own, inserted: `${own}\n${line}` };
  return {
    replaced: '',
    inserted: `${gap}[${table.map(keyText).join('.')}]\n${linesOf({ ...change.beside, [key]: change.set })}`,
  };
}

export function switchToml(before: string, change: Switch): { text: string; reversal: Reversal } {
  parse(change.file, before);
  const reversal = spliceFor(before, change);
  const { replaced, inserted } = reversal;
  const text = replaced ? before.replace(replaced, () => inserted) : before + inserted;
  if (!isSetIn(parse(change.file, text), change))
    throw unusableConfig(change.file, `${change.keys.slice(0, -1).join('.')} is not written as a plain table`);
  return { text, reversal };
}

export function unswitchToml(before: string, change: Switch, { inserted, replaced }: Splice): string {
  if (!isSetIn(parse(change.file, before), change)) return before;
  // What stood before an added table may have gone since, with the gap. Keys added below it would lose their header.
  const whole = String.raw`(?=(?:\s*#.*)*\s*(?:\[|$))`;
  const pattern = replaced
    ? escaped(inserted)
    : `\n{0,${inserted.search(/\S/)}}${escaped(inserted.trimStart())}${whole}`;
  const text = before.replace(new RegExp(pattern), () => replaced);
  if (isSetIn(parse(change.file, text), change))
    throw unusableConfig(change.file, `${change.keys.join('.')} was edited since, and must be removed by hand`);
  return text;
}
