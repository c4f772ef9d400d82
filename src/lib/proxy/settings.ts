import { ThriftError } from '../base/errors.js';
import type { ListenAddress } from '../base/listen.js';
import { type Environment, requireCount } from '../base/values.js';
import type { RetrySettings } from './relay/retry.js';
import { MIN_RESULT_TOKENS } from './trim/shorten.js';

export const TRIM_MODES = ['safe', 'hard', 'off'] as const;
export type TrimMode = (typeof TRIM_MODES)[number];

export interface ProxySettings extends ListenAddress, RetrySettings {
  upstream: URL;
  /** The network's own proxy, through which the upstream is reached. */
  tunnel?: URL;
  trim: TrimMode;
  /** Only in hard mode. */
  budgetTokens: number | undefined;
  maxResultTokens: number;
  maxConcurrency: number;
  maxQueue: number;
}

/** The flags, each with its variable and its default. */
export const SETTINGS = {
  upstream: { variable: 'THRIFT_UPSTREAM_URL', fallback: 'https://api.anthropic.com' },
  host: { variable: 'THRIFT_PROXY_HOST', fallback: '127.0.0.1' },
  port: { variable: 'THRIFT_PROXY_PORT', fallback: '8787' },
  budget: { variable: 'THRIFT_PROXY_BUDGET', fallback: '4000' },
  'max-result-tokens': { variable: 'THRIFT_MAX_RESULT_TOKENS', fallback: '16000' },
  'max-concurrency': { variable: 'THRIFT_MAX_CONCURRENCY', fallback: '5' },
  'max-queue': { variable: 'THRIFT_MAX_QUEUE', fallback: '256' },
  'max-retries': { variable: 'THRIFT_MAX_RETRIES', fallback: '5' },
  'backoff-base-ms': { variable: 'THRIFT_BACKOFF_BASE_MS', fallback: '1000' },
  'max-backoff-ms': { variable: 'THRIFT_MAX_BACKOFF_MS', fallback: '60000' },
  'max-wait-ms': { variable: 'THRIFT_MAX_WAIT_MS', fallback: '120000' },
} as const;

export type SettingName = keyof typeof SETTINGS;
export type ProxyFlags = Partial<Record<SettingName, string>> & { trim?: TrimMode };

/** The value is not repeated in these errors, because it may hold a key. */
function requireUpstream(source: string, value: string): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new ThriftError(
      'invalid_upstream',
      `${source} must be an http or https URL, such as https://api.openai.com.`,
    );
  }
  if (url.username || url.password || url.search) {
    const message = `${source} must hold no user name, password or query. The client sends those with each request.`;
    throw new ThriftError('invalid_upstream', message);
  }
  return url;
}

/** A flag beats its variable, which beats the default. `notify` hears of a budget that will have no effect. */
export function resolveSettings(flags: ProxyFlags, env: Environment, notify: (text: string) => void): ProxySettings {
  const given = (name: SettingName): string | undefined => flags[name] ?? (env[SETTINGS[name].variable] || undefined);
  const source = (name: SettingName): string => (flags[name] === undefined ? SETTINGS[name].variable : `--${name}`);
  const text = (name: SettingName): string => (given(name) ?? SETTINGS[name].fallback).trim();
  const count = (name: SettingName, minimum = 0): number => requireCount(source(name), text(name), minimum);

  const hasBudget = given('budget') !== undefined;
  const trim = flags.trim ?? (hasBudget ? 'hard' : 'safe');
  if (hasBudget && trim !== 'hard') notify(`Warning: ${source('budget')} has no effect with --trim ${trim}.`);
  return {
    upstream: requireUpstream(source('upstream'), text('upstream')),
    host: text('host'),
    port: count('port'),
    trim,
    budgetTokens: trim === 'hard' ? count('budget', 1) : undefined,
    maxResultTokens: count('max-result-tokens', MIN_RESULT_TOKENS),
    maxConcurrency: count('max-concurrency', 1),
    maxQueue: count('max-queue'),
    maxRetries: count('max-retries'),
    backoffBaseMs: count('backoff-base-ms'),
    maxBackoffMs: count('max-backoff-ms'),
    maxWaitMs: count('max-wait-ms'),
  };
}
