import { pathFlags } from '../flags.js';

/** How many arguments a flag that may precede the command takes up, or 0 for anything else. */
function lengthOf(arg = ''): number {
  if (arg === '--json') return 1;
  const [, name = '', equals] = /^--([^=]+)(=)?/.exec(arg) ?? [];
  if (!Object.hasOwn(pathFlags, name)) return 0;
  return equals ? 1 : 2;
}

/** thrift-panel 0.0.7 takes the path flags before its command as well as after. Moves the command ahead of them. */
export function commandFirst(args: readonly string[]): string[] {
  let at = 0;
  while (lengthOf(args[at]) > 0) at += lengthOf(args[at]);
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)];
}
