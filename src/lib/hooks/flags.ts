import { ThriftError } from '../base/errors.js';
import { requireCount, requireSwitch } from '../base/values.js';

/** A hook's flags, named without dashes. A wrong value is reported and then treated as absent. */
export interface HookFlags {
  text(name: string): string | undefined;
  count(name: string, minimum?: number): number | undefined;
  /** Above 0 and at most 100. */
  percent(name: string): number | undefined;
  /** `--name`, `--no-name` or `--name=false`. */
  isOn(name: string): boolean | undefined;
}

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
