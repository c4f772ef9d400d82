import { Flags, type Interfaces } from '@oclif/core';
import { requireCount } from '../lib/base/values.js';
import { resolvePaths, type ThriftPaths } from '../lib/disk/paths.js';

/** A whole number, 0 or more. */
export const countFlag = Flags.custom<number>({
  helpValue: 'N',
  parse: async (input, _context, flag) => requireCount(`--${flag.name}`, input),
});

export const allClientsFlag = Flags.boolean({
  summary: 'Show every client, not only those that you have. JSON always has them all.',
  exclusive: ['client'],
});

function pathFlag(what: string, variable: string, fileName: string): Interfaces.OptionFlag<string | undefined> {
  return Flags.string({
    summary: `${what} Default: $${variable}, else ~/.thrift/${fileName}.`,
    helpValue: 'FILE',
    helpGroup: 'FILE',
  });
}

export const pathFlags = {
  'store-path': pathFlag('The log of memories.', 'THRIFT_STORE_PATH', 'memories.jsonl'),
  'meter-path': pathFlag('The log of receipts.', 'THRIFT_METER_PATH', 'meter.jsonl'),
  'control-path': pathFlag("The owner's limits.", 'THRIFT_CONTROL_PATH', 'control.json'),
};

export type PathFlagValues = Partial<Record<keyof typeof pathFlags, string>>;

export function pathsFrom(flags: PathFlagValues): ThriftPaths {
  const overrides = {
    storePath: flags['store-path'],
    meterPath: flags['meter-path'],
    controlPath: flags['control-path'],
  };
  return resolvePaths(overrides, process.env);
}
