import { ThriftError } from '../base/errors.js';
import { requireCount, requireSwitch } from '../base/values.js';
import type { HookFlags } from '../session/call.js';

function flagValues(args: readonly string[]): Map<string, string> {
  const values = new Map<string, string>();
  args.forEach((arg, at) => {
    const [, name, joinedValue] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const next = args[at + 1] ?? '';
    if (name) values.set(name, joinedValue ?? (next.startsWith('--') ? '' : next));
  });
  return values;
}

function requirePercent(name: string, value: string): number {
  const percent = Number(value.replace(/%$/, ''));
  if (percent > 0 && percent <= 100) return percent;
  throw new ThriftError('invalid_number', `${name} must be above 0 and at most 100; got ${JSON.stringify(value)}.`);
}

/** Never refuses: wiring written for another version of Thrift must not cost the user a prompt. */
export function parseHookFlags(args: readonly string[], report: (failure: unknown) => void): HookFlags {
  const values = flagValues(args);
  function checked<Value>(name: string, check: (flag: string, value: string) => Value): Value | undefined {
    const value = values.get(name);
    try {
      return value === undefined ? undefined : check(`--${name}`, value);
    } catch (error) {
      report(error);
      return undefined;
    }
  }
  return {
    text: (name) => values.get(name) || undefined,
    count: (name, minimum) => checked(name, (flag, value) => requireCount(flag, value, minimum)),
    percent: (name) => checked(name, requirePercent),
    isOn: (name) =>
      values.has(`no-${name}`) ? false : checked(name, (flag, value) => requireSwitch(flag, value || 'true')),
  };
}
