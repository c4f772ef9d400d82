import { pathFlags } from '../flags.js';

/** thrift-panel 0.0.7 takes the path flags before its command as well as after. Moves the command ahead of them. */
export function commandFirst(args: readonly string[]): string[] {
  let at = 0;
  while (Object.hasOwn(pathFlags, /^--([^=]+)/.exec(args[at] ?? '')?.[1] ?? '')) at += args[at]?.includes('=') ? 1 : 2;
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)];
}
