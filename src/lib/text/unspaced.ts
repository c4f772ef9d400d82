// Scripts written without spaces. A run is cut at its grammar, and what is left is searched by overlapping pairs of
// characters: Intl.Segmenter is near-quadratic, and cuts one word differently in different sentences.
//
//   我想调整一下骑手的配送范围   调整 · 骑手 · 配送范围
//   払い戻しの上限を変えたい     払戻 · 上限 · 変
//   배달원의 범위를 바꾸고 싶어요   배달원 · 범위 · 바꾸

export const UNSPACED = String.raw`\u0e00-\u0eff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff`;

const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const HANGUL = /^[\uac00-\ud7af]/;
const KATAKANA = /^[\u30a1-\u30ff]/;
const SCRIPTS = /[\u30a1-\u30ff]+|[\uac00-\ud7af]+|[^\u3040-\u30ff\uac00-\ud7af]+/g;

/** Function words, simplified and traditional. A single character is one only where it is no part of a longer word. */
const CHINESE_GRAMMAR =
  /[怎什为為][么麼样樣]+|[为為]什[么麼]|如何|是否|能否|能不能|有没有|有沒有|一[下些点點律]|[这那這哪][边邊里裡个個些样樣种種块塊]?|看看|[我你他她它][们們]?|[帮幫](?!助)|不?(?:可以|应该|應該|需要)|不[能得要会會]|必[须須]|已经|已經|但是|如果|因为|所以|然后|以及|或者|还是|關於|关于|时候|時候|[之以][前后後]|麻[烦煩]|[变變][得成]|[没沒]有?|(?<![退返归歸])[还還](?![款原])|(?<![小解])[说說](?!明)|(?<![社机機开開学學工退入照议])[会會](?![员員议議话話计計社])|多少|[现現]在|[吗嗎呢吧啊或把被是给給让讓很也又]|(?<!目)的|(?<![完終])了|(?<![申邀])[请請](?!求)|(?<![参參給付])[与與]|(?<![总求])和|[个個](?![人数別])|(?<![重必主摘概])要(?![求件素約])|(?<![存滞所不])在(?![线線庫])|(?<![思理予構])想(?!定)|(?<![首京成])都(?![市合])|(?<!成)就(?![业業職绪])/;

/** The kana inside a compound such as 払い戻し, which is also written without it. */
const INNER_KANA = /(?<=[\u4e00-\u9fff])[いきちみりびぎけめれえ](?=[\u4e00-\u9fff])/g;

const KOREAN_VERB_ENDING =
  /(?<=..)(?:[하해했합한할함되돼됐됩된될됨]|시[키켜]|입니|이[다에야었]|인[가데지]|예요).*$|(?<=.)(?:습니[다까]|[으]?세요|[으]?려[고면]|[어아]?[줘요]|[어아]야|는[다데지])$/;
const KOREAN_PARTICLE =
  /(?<=..)들?(?:에서|에게|으로|부터|까지|마다|보다|처럼|이랑|[이가의에로와과도만고])?[은는을를]?$|(?<=^.)(?:까지|부터|에서|[은는을를에])$/;
const KOREAN_GRAMMAR =
  /^(?:[이그저좀안못수데뒤후전것거때왜뭐더잘및쪽제내한할해줘]|[이그저][거것게런]|[여거저]기|우리|어떻게|어떤|어디|언제|무엇|무슨|얼마나?|그리고|하지만|아직|지금|반드시|항상|절대|모든|[대위통][해한]서?|[싶있없않][^ ]*|주세요|합니다|[한된]다|해[야요줘]|하[고는면지니]|될까|[되돼][나요는]*)$/;

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

export function isKatakana(word: string): boolean {
  return KATAKANA.test(word);
}

function koreanStems(word: string): string[] {
  if (KOREAN_GRAMMAR.test(word)) return [];
  const verb = word.replace(KOREAN_VERB_ENDING, '');
  const stem = verb === word ? word.replace(KOREAN_PARTICLE, '') : verb;
  return KOREAN_GRAMMAR.test(stem) ? [] : [stem];
}

/** The words and compounds of a run, without particles, endings and hiragana. */
export function stemsOf(run: string): string[] {
  return (run.replace(INNER_KANA, '').match(SCRIPTS) ?? []).flatMap((part) => {
    if (HANGUL.test(part)) return koreanStems(part);
    // サーバー is also written サーバ.
    if (isKatakana(part)) return part.length > 1 ? part.replace(/(?<=...)ー$/, '') : [];
    return part.split(CHINESE_GRAMMAR).filter(Boolean);
  });
}

/** Longer runs of katakana or Hangul are several words. */
const MAX_WHOLE_CHARACTERS = 12;

/** Its pairs. Katakana and Hangul show where a word ends, so there the whole counts too. */
export function* formsOfStem(stem: string): Generator<string> {
  const isWord = stem.length <= MAX_WHOLE_CHARACTERS && (isKatakana(stem) || HANGUL.test(stem));
  if (stem.length <= 2 || isWord) yield stem;
  for (let at = 0; stem.length > 2 && at + 1 < stem.length; at++) yield stem.slice(at, at + 2);
}
