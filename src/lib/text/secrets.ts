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
  'a Stripe key': /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/,
  'an AWS access key': /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  'a Google API key': /\bAIza[\w-]{35}/,
  'an API key': /\bsk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{24,}/,
  'a JSON web token': /\beyJ[\w-]{8,500}\.eyJ[\w-]{8,4000}\.[\w-]{8}/,
  'a private key': /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*[A-Za-z\d+/]{16}/,
  'a bearer token': /\bBearer (?=[\w.~+/-]{0,80}\d)[\w.~+/-]{24,}/,
};

const ASSIGNMENT =
  /(passw(?:or)?d|secret|token|api[_-]?key|access[_-]?key|secret[_-]?key)["'`]?( ?[=:] ?| is )(["'`]?)([^\s"'`,;]{6,200})/gi;
/** In a URL of any scheme, or after curl's `-u`. */
const LOGIN =
  /(?::\/\/[^\s:/@]{0,80}:([^\s/@]{6,200})@|\bcurl\b.{0,200}? (?:-u|--user) ?["']?[^\s:]{1,80}:([^\s"']{6,200}))/g;
const PLACEHOLDER =
  /^[$<{[%(*/~]|^(?:process|os|env|config|settings|self|this)[.[]|^[A-Z]+(?:_[A-Z\d]+)+\W*$|\(|:\/\/|xxx|\.\.\.|your|example|changeme|redacted/;

const mixesLettersAndDigits = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value);

function logsIn([, inUrl, inCommand]: RegExpExecArray): boolean {
  const password = inUrl ?? inCommand ?? '';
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

/** Calls the rules directly, because secretlint's own runner is asynchronous and the library's `remember` is not. */
function findKnownSecret(content: string): string | undefined {
  let found = false;
  const context = {
    createTranslator: () => () => undefined,
    sharedOptions: {},
    ignore: () => undefined,
    report: () => (found = true),
  };
  for (const rule of preset().rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id))) {
    rule.create(context, {}).file?.({ content, ext: '.txt', filePath: 'memory.txt' });
    if (found) return `a credential (${rule.meta.id.replace(/.*-rule-/, '')})`;
  }
  return undefined;
}

/** What kind of secret the text seems to hold, in words that do not repeat it. */
export function findSecret(text: string): string | undefined {
  const kind = Object.keys(OTHER_SECRETS).find((name) => OTHER_SECRETS[name]?.test(text)) ?? findKnownSecret(text);
  const hasPassword = [...text.matchAll(ASSIGNMENT)].some(assignsSecret) || [...text.matchAll(LOGIN)].some(logsIn);
  return kind ?? (hasPassword ? 'a password or token' : undefined);
}
