import type { Environment } from '../base/values.js';

/** How to ask a client one question, with no tools, hooks or project files. The question goes to its stdin. */
export interface OneShotCall {
  args: string[];
  env?: Environment;
  /** Written to the empty folder that it runs in. */
  files?: Record<string, string>;
}

export interface OneShotAnswer {
  text?: string;
  /** The client's own words for why it failed. */
  error?: string;
  inputTokens: number;
  outputTokens: number;
  /** Where the client works it out. */
  costUsd?: number;
  model?: string;
}

export interface OneShot {
  call(systemPrompt: string, model: string | undefined): OneShotCall;
  answerIn(output: { stdout: string; stderr: string }): OneShotAnswer;
  /** The command that signs the user in. */
  signIn: string;
}

export const countAt = (value: unknown, ...keys: string[]): number =>
  keys.reduce((total, key) => total + (Number((value as Record<string, unknown> | undefined)?.[key]) || 0), 0);
