import { stem } from 'porter2';
import { ENGLISH_STOP_WORDS, type Language, rulesOf } from './languages.js';
import { isUnspaced } from './unspaced.js';
import { foldAccents, wordsOf } from './words.js';

/** Forms that a stemmer cannot reach from their base word, which comes first. */
const IRREGULAR = new Map(
  `begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children,choose chose chosen,
  come came,draw drew drawn,drive drove driven,eat ate eaten,feel felt,find found,forget forgot forgotten,freeze froze frozen,
  get got,give gave given,go went gone,grow grew grown,hide hid hidden,hold held,index indices,keep kept,know knew known,
  lose lost,make made,meet met,pay paid,run ran,say said,see saw seen,sell sold,send sent,speak spoke spoken,spend spent,
  take took taken,teach taught,tell told,think thought,throw threw thrown,win won,write wrote written`
    .split(',')
    .map((line) => line.trim().split(' '))
    .flatMap(([base, ...forms]) => forms.map((form) => [form, base as string])),
);

/** Nouns that the stemmer would confuse with a far commoner verb. */
const UNSTEMMED = new Map([
  ['dependency', 'dependency'],
  ['dependencies', 'dependency'],
  ['setting', 'setting'],
  ['settings', 'setting'],
  ['staging', 'staging'],
]);

const CYRILLIC = /^[\u0400-\u04ff]/;
/** `oauth2`, `python3`: a name with its version. */
const VERSIONED = /^([a-z]{3,})\d{1,3}$/;

/** Spellings that no stemmer joins: British -ise, and the Portuguese plural of -ção and -são. */
function respelled(word: string): string {
  return word.replace(/(?<=.{3})is(e[ds]?|ing|ations?)$/, 'iz$1').replace(/(?<=..[cs])oes$/, 'ao');
}

/** A short note has too few stop words to show its language, but its script does. */
function languagesFor(word: string, languages: readonly Language[]): readonly Language[] {
  return CYRILLIC.test(word) ? ['russian'] : languages;
}

const CACHED_STEMS = 50_000;
const stems = new Map<string, string>();

/** The form under which every word is indexed, whatever its language, so that the same word always matches. */
export function baseTerm(word: string): string {
  let term = UNSTEMMED.get(word) ?? stems.get(word);
  if (term === undefined) {
    if (stems.size >= CACHED_STEMS) stems.clear();
    term = isUnspaced(word) ? word : stem(respelled(IRREGULAR.get(word) ?? foldAccents(word)));
    stems.set(word, term);
  }
  return term;
}

export function isStopWord(word: string, languages: readonly Language[]): boolean {
  return (
    ENGLISH_STOP_WORDS.has(word) ||
    languagesFor(word, languages).some((language) => rulesOf(language).stopWords.has(word))
  );
}

/** The base term, then any other stem that the languages give. Their stemmers need the accents, so folding is last. */
export function formsOf(word: string, languages: readonly Language[]): string[] {
  const base = baseTerm(word);
  const name = VERSIONED.exec(word)?.[1];
  if (name) return [base, baseTerm(name)];
  const spoken = languagesFor(word, languages);
  if (spoken.length === 0 || isUnspaced(word)) return [base];
  return [...new Set([base, ...spoken.map((language) => foldAccents(rulesOf(language).stem(word)).toLowerCase())])];
}

/** The searchable terms of a text, in order and with repeats. */
export function termsOf(text: string, language?: Language): string[] {
  const languages = language ? [language] : [];
  return wordsOf(text).flatMap((word) => (isStopWord(word, languages) ? [] : formsOf(word, languages)));
}
