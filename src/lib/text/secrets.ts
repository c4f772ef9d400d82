import { lazyPackage } from '../base/package.js';

/** The part of secretlint's rule interface that its text rules use. */
interface SecretRule {
  meta: { id: string };
  create(context: object, options: object): { file?: (source: object) => unknown };
}

const preset = lazyPackage<{ rules: SecretRule[] }>('@secretlint/secretlint-rule-preset-recommend');

/** `gcp` judges key files by their name, and `filter-comments` would let the text switch the check off. */
const UNUSED_RULES = /-(gcp|filter-comments)$/;

/** What secretlint's preset lets through. */
const OTHER_SECRETS: Readonly<Record<string, RegExp>> = {
  'a Stripe key': /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/g,
  'an AWS access key': /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  'a Google API key': /\bAIza[\w-]{35}/g,
  'an API key': /\bsk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{24,}/g,
  'a JSON web token': /\beyJ[\w-]{8,500}\.eyJ[\w-]{8,4000}\.[\w-]{8,}/g,
  'a private key':
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*[A-Za-z\d+/]{16}[\w\s+/=\\]*(?:-----END [A-Z ]{0,31}-----)?/g,
  // A passage or an excerpt may begin in the middle of one.
  'the end of a private key': /(?:^[A-Za-z\d+/=]{1,76}\r?\n){1,60}-----END [A-Z ]{0,20}PRIVATE KEY-----/gm,
  'a key in a variable':
    /(?<=(?<!PUBLIC|PUBLISHABLE|CACHE)_KEY=["']?)(?=[\w+/-]{0,80}\d)(?=[\w+/-]{0,80}[A-Za-z\d]{16})[\w+/=-]{20,}/g,
  'a password in a variable': /(?<=_(?:PASS|PWD)=["']?)(?=[^\s"']{0,80}\d)[A-Za-z\d][^\s"';]{7,200}/g,
  'a bearer token': /\bBearer (?=[\w.~+/-]{0,80}\d)[\w.~+/-]{24,}/g,
};

const ASSIGNMENT =
  /(passw(?:or)?d|secret|token|api[_-]?key|access[_-]?key|secret[_-]?key)["'`]?( ?[=:] ?| is )(["'`]?)([^\s"'`,;]{6,200})/gi;
/** In a URL of any scheme, after curl's `-u`, or after mysql's `-p`. */
const LOGIN =
  /(?::\/\/[^\s:/@]{0,80}:([^\s/@]{6,200})@|\bcurl\b.{0,200}? (?:-u|--user) ?["']?[^\s:]{1,80}:([^\s"']{6,200})|\bmysql\w{0,9} .{0,200}?(?<= )-p["']?([^\s"']{6,200}))/g;
const PLACEHOLDER =
  /^[$<{[%(*/~]|^(?:process|os|env|config|settings|self|this)[.[]|^[A-Z]+(?:_[A-Z\d]+)+\W*$|\(|:\/\/|xxx|\.\.\.|your|example|changeme|redacted/;

const mixesLettersAndDigits = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value);

function logsIn(match: RegExpExecArray): boolean {
  const password = match.findLast(Boolean) ?? '';
  return mixesLettersAndDigits(password) && !PLACEHOLDER.test(password);
}

/** `password=hunter22` is a secret. `password=$DB_PASSWORD` and `token: required` are not. */
function assignsSecret([, name = '', separator = '', quote, value = '']: RegExpExecArray): boolean {
  if (PLACEHOLDER.test(value) || /your|example|^(?:passw(?:or)?d|required|optional)\W*$|^\d+-char/i.test(value))
    return false;
  const isMixed = mixesLettersAndDigits(value);
  if (!/^pass/i.test(name)) return isMixed && value.length >= 16 && /[A-Za-z\d]{10}/.test(value);
  if (separator === ' is ') return isMixed && !/^(?:sha|argon|bcrypt|pbkdf|base|utf|aes|md5)/i.test(value);
  return isMixed || separator === '=' || quote !== '';
}

interface Secret {
  /** In words that do not repeat it. */
  kind: string;
  start: number;
  end: number;
}

/** Calls the rules directly, because secretlint's own runner is asynchronous and the library's `remember` is not. */
function knownSecrets(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of preset().rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id))) {
    const kind = `a credential (${rule.meta.id.replace(/.*-rule-/, '')})`;
    const context = {
      createTranslator: () => () => undefined,
      sharedOptions: {},
      ignore: () => undefined,
      report: ({ range: [start, end] }: { range: [number, number] }) => found.push({ kind, start, end }),
    };
    rule.create(context, {}).file?.({ content, ext: '.txt', filePath: 'memory.txt' });
  }
  return found;
}

function secretsIn(text: string): Secret[] {
  const named = Object.entries(OTHER_SECRETS).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map((match) => ({ kind, start: match.index, end: match.index + match[0].length })),
  );
  const passwords = [
    ...[...text.matchAll(ASSIGNMENT)].filter(assignsSecret),
    ...[...text.matchAll(LOGIN)].filter(logsIn),
  ];
  const assigned = passwords.map((match) => {
    const value = match.findLast(Boolean) ?? '';
    const start = match.index + match[0].lastIndexOf(value);
    return { kind: 'a password or token', start, end: start + value.length };
  });
  return [...named, ...knownSecrets(text), ...assigned];
}

/** What kind of secret the text seems to hold. */
export function findSecret(text: string): string | undefined {
  return secretsIn(text)[0]?.kind;
}

export function maskSecrets(text: string): string {
  let masked = '';
  let doneTo = 0;
  for (const { start, end } of secretsIn(text).sort((a, b) => a.start - b.start)) {
    if (start >= doneTo) masked += `${text.slice(doneTo, start)}[secret masked]`;
    doneTo = Math.max(doneTo, end);
  }
  return masked + text.slice(doneTo);
}
