import fs from 'node:fs';
import path from 'node:path';
import type { Site } from '../../clients/client.js';
import { readTextFile, realPath, writeAtomically } from '../../disk/files.js';
import { findCheckout } from '../../disk/git.js';
import { linksOnTheWay } from '../../disk/guard.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { askGit } from '../../disk/run-git.js';
import { encodeText, PLAIN_FORM } from '../../text/encoding.js';

const NOTE = '# Added by thrift unload';

/** With links resolved, even if the file is yet to be made. */
const resolved = (file: string): string =>
  fs.existsSync(file) ? realPath(file) : path.join(realPath(path.dirname(file)), path.basename(file));

function rootAround({ gitRoot, mainRoot }: Site, file: string): string | undefined {
  return [gitRoot, mainRoot].find((root) => root && isInside(root, file));
}

/** Where git cannot be asked, a file that exists may be. */
export function isCommitted(site: Site, file: string): boolean {
  const real = resolved(file);
  const root = rootAround(site, real);
  if (!root) return false;
  const listed = askGit(root, site.env, ['--literal-pathspecs', 'ls-files', '--', portablePath(root, real)]);
  return listed ? listed.length > 0 : fs.existsSync(real);
}

/** Has this clone of the repository ignore a file that Thrift made, or no longer. */
export function setExcluded(site: Site, file: string, isExcluded: boolean): void {
  const root = rootAround(site, file);
  const checkout = root && findCheckout(root);
  if (!checkout) return;
  const list = path.join(checkout.commonFolder, 'info', 'exclude');
  if (linksOnTheWay(checkout.commonFolder, list).length > 0) return;
  const { text = '', form = PLAIN_FORM } = readTextFile(list) ?? {};
  const entry = `${NOTE}\n/${portablePath(root, file).replace(/[\\*?[]/g, '\\$&')}\n`;
  if (text.includes(entry) === isExcluded) return;
  const edited = isExcluded ? text.replace(/(?<=[^\n])$/, '\n') + entry : text.replace(entry, '');
  writeAtomically(list, encodeText(edited, form), 'shared');
}
