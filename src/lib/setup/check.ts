import { ThriftError } from '../base/errors.js';

export interface Check {
  name: string;
  /** `problem` means that memory is not reaching the agent, or not being kept. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  fix?: string;
}

export type Finding = Omit<Check, 'name'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, fix: string): Finding => ({ status: 'warning', detail, fix });
export const problem = (detail: string, fix: string): Finding => ({ status: 'problem', detail, fix });

/** A ThriftError names its cause and then, in its last sentence, the next step. */
export function splitAdvice(message: string): [cause: string, fix: string | undefined] {
  const [, cause = message, fix] = /^(.+\.) ([A-Z].+)$/s.exec(message) ?? [];
  return [cause, fix];
}

/** One check's failure must not hide the others. */
export function runCheck(name: string, examine: () => Finding | Finding[]): Check[] {
  try {
    return [examine()].flat().map((finding) => ({ name, ...finding }));
  } catch (error) {
    if (!(error instanceof ThriftError)) throw error;
    const [detail, fix] = splitAdvice(error.message);
    return [{ name, status: 'problem', detail, fix }];
  }
}
