// The words by which instruction files mark a rule, in the languages they are most often written in.
// Each list has two halves: whole words, and fragments for scripts that put no space around a word.
import { WordList } from './word-list.js';

const anyOf = (words: readonly string[], fragments?: string): WordList => new WordList(words, fragments);

export const PROHIBITION = anyOf(
  [
    "never|do not|don't|must not|mustn't|shall not|should not|shouldn't|forbidden|prohibited|banned|not (?:allowed|permitted)|under no circumstances|^no",
    'nunca|jamais|jamás|proibid[oa]s?|prohibid[oa]s?|não dev\\p{L}+|no deb\\p{L}+|^não',
    "interdite?s?|ne pas|^n(?:e |')\\p{L}+ (?:pas|aucune?)|niemals|nie|verboten|d[aü]rf\\p{L}* nicht|^keine?n?|mai|vietato|^non",
    'никогда|нельзя|запрещ\\p{L}+|^не',
  ],
  '禁止|严禁|嚴禁|(?<![ぁ-ん][^。]{0,40})不要(?![ぁ-ん])|不得|不允许|不准|切勿|请勿|绝不|^不|しない(?:こと|で|。|$)|てはいけ|てはなら|使わない|厳禁|금지|절대|지 마|지 않는다|안 된다',
);

/** So formal that it binds wherever in a paragraph it stands. */
export const BAN = anyOf([
  '(?:is|are) (?:strictly )?(?:forbidden|prohibited|never (?:allowed|permitted))|you are not (?:allowed|permitted)',
  '(?:nobody|no one) may|under no circumstances|^(?:always )?ask (?:\\p{L}+ ){0,3}before',
]);

/** What stands before a word of prohibition in a sentence that only describes: "it is never run". */
export const DESCRIBING =
  /(?:^|\s)(?:is|are|was|be|will|would|can|almost|it|they|we|that|which|who|if you|\p{Ll}+s|\(|§)\s?$/u;

export const OBLIGATION = anyOf(
  [
    'always|must|required|mandatory|ensure|make sure|be sure|needs? to|only use|use only',
    'sempre|siempre|devem?|deben?|obrigatóri[oa]s?|obligatori[oa]s?|toujours|doit|doivent|obligatoire',
    'immer|stets|muss|müssen|obbligatorio|devono|всегда|обязательно|должн\\p{L}+|должен',
  ],
  '必须|必須|务必|務必|始终|总是|一律|强制|必ず|常に|すること|반드시|항상|필수|해야',
);

/** An order given in plain words, at the start of a sentence. */
export const ADVICE = anyOf(
  [
    '^(?:use|prefer|avoid|keep|follow|run|write|check|read|ask|make|match)',
    'should|recommended|instead of|rather than',
    '^(?:usa|usar|utili[zs]\\p{L}+|prefi\\p{L}+|préf\\p{L}+|[eé]vit\\p{L}+|mant[eé]n\\p{L}*|sig[au]e?|suiv\\p{L}+|e[xj][eé]cut\\p{L}+)',
    'verwende\\p{L}*|vermeide\\p{L}*|bevorzug\\p{L}+|использу\\p{L}+|избега\\p{L}+|следу\\p{L}+',
  ],
  '优先|避免|遵循|保持|应该|应当|^使用|避け|従う|優先|使用する|推奨|사용한다|사용하|따른다|피한다|권장',
);

/** Says outright that it covers all work, or names the moment that every task reaches. */
export const EVERY_TASK = anyOf(
  [
    '(?:every|each|all|any)(?: \\p{L}+)? (?:changes?|tasks?|code|features?|commits?|prs?|pull requests?|work|edits?)',
    '(?:before|prior to)(?: \\p{L}+){0,4} (?:commit\\p{L}*|push\\p{L}*|submit\\p{L}*|finish\\p{L}*|finali[sz]\\p{L}+|prs?|pull requests?|changes|editing|done|complete|begin\\p{L}*|start\\p{L}*)',
    'after (?:\\p{L}+ ){0,2}(?:changes?|edit\\p{L}*)|(?:start|end) of (?:a|the|each|every) (?:task|session)|(?:every|each) session|(?:whatever|regardless of) the task|at all times|pre-commit',
    'antes d[eo](?: \\p{L}+){0,3} (?:commit\\p{L}*|push|pr|enviar|finalizar|terminar)|(?:tod[oa]s?|cada)(?: [aol]{1,2}s?)? (?:código|mudanças?|alteraç\\p{L}+|cambios?|tare[fa]a?s?)',
    'avant (?:de|chaque|tout)(?: \\p{L}+){0,2} (?:commit\\p{L}*|push|pousser|soumettre)|(?:chaque|toute) (?:modification|tâche|changement)',
    'vor (?:jedem|dem) (?:commit|push)|jede[rn]? (?:änderung|aufgabe)|prima d\\p{L}+ (?:ogni )?commit|ogni modifica',
    'перед (?:каждым )?(?:коммит|пуш|отправк)\\p{L}*|(?:любо|кажд)\\p{L}+ изменени\\p{L}+',
  ],
  '提交(?:代码)?之?前|每次|所有(?:代码|改动|修改|变更)|コミット(?:する)?前|(?:すべて|全て)の(?:変更|コード)|変更後|커밋 ?(?:하기 )?전|모든 (?:변경|코드|작업)',
);

/** Opens like a statement of fact, or like an entry in a list of things. */
export const DESCRIPTION = anyOf(
  [
    '^(?:the|an?|this|these|it|they|there|each|we|our)|^(?:\\S+ ){1,4}(?:is|are|has|have|can|will)',
    '^(?:\\S+ )?(?:use|contain|provide|handle|define|support|include|implement|manage|return|run|live|store|hold)s',
    '^(?:os?|as|uma?|el|la|los|las|una?|les?|der|die|das|eine?|il)',
  ],
  '^§',
);

/** Harm that cannot be taken back, and what needs a person's consent. */
export const HAZARD = anyOf(
  [
    'secrets?|credentials?|passwords?|api keys?|force[- ]push\\p{L}*|destructive|production',
    '(?:without|unless)(?: \\p{L}+){0,4} (?:approv\\p{L}+|permission|ask\\p{L}*|instruct\\p{L}+|request\\p{L}*|consent|told)',
    'credenciais|credenciales|senhas?|contraseñas?|segredos?|secretos?|mots? de passe|passw[öo]rt\\p{L}*|секрет\\p{L}*|парол\\p{L}+',
    'sem (?:aprovação|permissão)|sin (?:aprobación|permiso)|sans (?:accord|autorisation)|ohne (?:rückfrage|erlaubnis)',
  ],
  '密钥|密码|敏感|未经|秘密|機密|許可なく|비밀|민감|승인 없이',
);

/** Opens by naming the occasion that it is for. */
export const CONDITION = anyOf(
  [
    '^(?:when|whenever|if|for|to|in|on|quando|se|para|ao|cuando|si|al|lorsque|quand|pour|wenn|falls|bei|если|когда|для|при)',
  ],
  '^(?:如果|若|当|对于)|^[^。、]{0,30}(?:場合|とき|際)[はに、]|^[^.,]{0,30}(?:경우|때)',
);

/** Opens by leaning on what came before it, and so makes no sense alone. */
export const SEQUEL = anyOf(
  [
    '^(?:this(?! (?:repo|repository|project|codebase|file|document|guide|package)\\b)|that|these|those|it|they|both|either|each of)',
    '^(?:then|next|second(?:ly)?|third(?:ly)?|finally|lastly|after(?:wards| that)|otherwise|instead|however|but|also|so|if (?:so|not))',
    '^(?:why|reasons?|rationale|exceptions?|notes?|(?:for )?examples?|good|bad|wrong|correct)',
    '^(?:isso|isto|esto|motivo|exce[çp]\\p{L}+|e[xj]emplos?|cela|sinon|raison|exemples?|grund|ausnahmen?|beispiele?|это|иначе|пример|причина)',
  ],
  '^(?:这|否则|原因|理由|例外|示例|例如|この|これ|その|ただし|例[:：]|이는|이유|예외|예시)',
);

/** Points at what came before it, anywhere in its first sentence. */
export const POINTS_BACK = anyOf(
  [
    'this(?! (?:repo|repository|project|codebase|file|document|guide|package)\\b)|these|those|above|the (?:former|latter|previous|command|script|flag|option|procedure)',
    '(?:do|does|doing|run|use|call|skip|try|change|edit|delete) (?:that|so|it|them|either|both)',
    'isso|isto|acima|esto|eso|arriba|cela|ci-dessus|dies|oben|sopra|это(?:го)?|выше',
  ],
  '上述|以上|这样做|该命令|上記|これを|위의|이것',
);

/** Announces what comes after it. */
export const POINTS_AHEAD = anyOf(
  [
    'following|below|as follows|seguintes?|abaixo|siguientes?|suivante?s?|ci-dessous|folgende\\p{L}*|seguent[ei]|следующ\\p{L}+|ниже',
  ],
  '以下|如下|下列|下記|次の|다음|아래',
);

/** Opens one step of a procedure. */
export const STEP = anyOf(
  [
    '^\\P{L}*(?:step|phase|stage|passo|paso|etapa|fase|étape|schritt|шаг|этап) ?(?:\\d+|one|two|three|four|five|six|[ivx]+|[a-h])',
    '^\\P{L}*(?:first|second|third|then|next|finally|lastly)',
  ],
  '^\\P{L}*(?:第 ?[\\d一二三四五六七八九十]+ ?(?:步|阶段)|(?:步骤|ステップ|手順) ?\\d|\\d+ ?단계)',
);

/** A heading under which numbered headings are steps, not chapters. */
export const PROCEDURE_HEADING = anyOf(
  [
    'steps?|workflows?|process|procedures?|how to|checklist|quickstart|getting started|^(?:add|creat|releas|deploy|sett|updat|migrat)ing',
    'passos|pasos|fluxo|processo|proceso|como|cómo|étapes|schritte|ablauf|шаги|процесс',
  ],
  '步骤|流程|手順|절차',
);

/** A heading whose list is only right if it is complete. */
export const COMPLETE_LIST_HEADING = anyOf(
  ['requirements?|prerequisites?|needs|criteria|conditions|requisitos|voraussetzungen|prérequis'],
  '前提|条件',
);

/** A heading over a remark on what came before it. */
export const REMARK_HEADING = anyOf([
  '^\\P{L}*(?:warnings?|caution|danger|caveats?|exceptions?|notes?|important|aviso|atenção|achtung|注意|警告)\\P{L}*$',
]);

/** A label over what something gains or has, where "No conflicts" forbids nothing. */
export const OUTCOMES = anyOf([
  '^\\P{L}*(?:(?:key|main) )?(?:benefits?|advantages?|pros|features|results?|vantagens|ventajas|avantages|vorteile|преимущества|优点|利点|メリット|장점)\\P{L}*$',
]);

export const CONTENTS_HEADING = anyOf(
  [
    '^\\P{L}*(?:(?:table of )?contents|toc|sumário|índice|sommaire|inhalt(?:sverzeichnis)?|содержание|оглавление)\\P{L}*$',
  ],
  '^\\P{L}*(?:目录|目次|목차)\\P{L}*$',
);

/** A heading that says nothing without the one above it. */
export const DEPENDENT_HEADING = anyOf([
  '^\\P{L}*(?:(?:good|bad|basic|more|common|key|other) )?(?:examples?|exceptions?|why|rationale|notes?|overview|usage|details|options|parameters|rules|guidelines|commands|structure|patterns|summary|general|good|bad|do|don.?t|tips|e[xj]emplos?|示例|例外|例)\\P{L}*$',
  '^examples?',
]);

/** A heading over what the project is. */
export const OVERVIEW_HEADING = anyOf(
  [
    'overview|about|introduction|summary|purpose|context|what|project|repository|visão|sobre|resumen|projeto|proyecto|aperçu|überblick|обзор|проект\\p{L}*',
  ],
  '概述|简介|概览|介绍|项目|概要|개요',
);

/** A heading over rules that hold whatever the task. */
export const BINDING_HEADING = anyOf(
  [
    'non[- ]?negotiables?|critical|mandatory|golden|hard (?:rules|limits)|ground rules|invariants|guardrails|red lines',
    'important|must|musts|always|never|required|essential|absolute|strict|boundaries',
    'crític[oa]s?|obrigatóri[oa]s?|obligatori[oa]s?|importantes?|wichtig\\p{L}*|обязательн\\p{L}+|важн\\p{L}+',
  ],
  '必须|必須|强制|重要|红线|铁律|필수|중요',
);

/** Written in capitals to be noticed. */
export const SHOUT =
  /(?<!\p{L})(?:NEVER|ALWAYS|MUST|NOT|DON'T|IMPORTANT[E]?|CRITICAL|REQUIRED|FORBIDDEN|MANDATORY|ONLY|NUNCA|S(?:I)?EMPRE|NÃO|JAMAIS|TOUJOURS|NIEMALS|IMMER|WICHTIG|ВАЖНО|НИКОГДА|ВСЕГДА)(?!\p{L})|⚠|🚨|❌|🚫/u;

/** A heading over rules. Whether they are for every task depends on what else it names. */
export const RULES_HEADING = anyOf(
  [
    'rules?|guidelines?|guidance|principles?|conventions?|standards?|style|polic(?:y|ies)|requirements?|practices|workflow|checklist',
    'notes?|misc|miscellaneous|gotchas|pitfalls',
    "important|critical|mandatory|required|reminders?|constraints?|boundaries|guardrails?|behaviou?r|philosophy|quality|don'?ts?|not to do|never|always",
    'regras|reglas|règles|regeln|regole|princ[ií]p\\p{L}+|prinzipien|conven[çcz]\\p{L}+|konventionen|padrões|estándares|diretrizes|directrices|richtlinien|estilo|importantes?|wichtig\\p{L}*',
    'правила|принципы|соглашения|стиль|важно\\p{L}*|требования',
  ],
  '规范|規範|规则|規則|准则|原则|原則|约束|约定|风格|重要|注意|工作流|規約|ルール|方針|규칙|원칙|규약|컨벤션|스타일|중요',
);

export const BAN_HEADING = anyOf(
  [
    "^\\P{L}*(?:don'?ts?|do not|never|forbidden|prohibited|nunca|proibid|prohibid|interdit|verbot)\\p{L}*",
    'not to do|(?:não|no) (?:fazer|hacer)|ne pas faire',
  ],
  '禁止|严禁|금지',
);

/** Words that leave a heading general: "Core Coding Principles" is, "Changelog Principles" is not. */
export const GENERAL_WORD = anyOf(
  [
    'general|additional|other|core|key|golden|basic|common|global|best|essential|fundamental|project|repo|repository|agents?|ai|assistant',
    'code|coding|development|dev|engineering|contribut\\p{L}+|working|work|task|edit(?:s|ing)?|writing|making|changes|when|in|on|patterns?|points|notes?|lint\\p{L}*|format\\p{L}*',
    'and|the|for|of|to|what|do|this|you|instructions?|de|del|du|des|e|y|et|und|di|и',
    'gera(?:l|is)|generales|général\\p{L}*|allgemein\\p{L}*|fundamenta\\p{L}+|código|codice|desenvolvimento|desarrollo|développement|sviluppo|projeto|proyecto|projet',
    'общие|основные|кода|разработки|проекта',
  ],
  '通用|基本|核心|编码|代码|开发|项目|事项|一般|コーディング|コード|開発|事項|코드|코딩|개발|일반|작성',
);

/** A heading over things to look up. */
export const REFERENCE_HEADING = anyOf(
  [
    'architecture|structure|layout|directories|examples?|references?|resources|links|faq|glossary|contents',
    'install\\p{L}*|setup|changelog|history|roadmap',
    'arquite[ct]{1,2}ura|architektur|architettura|e?stru[ck]?t{1,2}ura?|exemplos|ejemplos|exemples|beispiele',
    'архитектура|структура|примеры|установка',
  ],
  '架构|结构|目录|示例|参考|安装|アーキテクチャ|構成|構造|セットアップ|아키텍처|구조|예시|설치',
);

/** A heading over one kind of task. */
export const OCCASION_HEADING = anyOf(
  [
    '^\\P{L}*(?:when|how to|add(?:ing)?|creat(?:e|ing)|updating|upgrading|migrating|working (?:on|with))',
    'releas(?:es?|ing)|deploy\\p{L}*|publishing|troubleshooting|debugging',
    '^\\P{L}*(?:como|cómo|ajouter|как)',
  ],
  '部署|发布|リリース|デプロイ|배포',
);

/** A heading over the form that all work must take, whatever else it names: "Go style", "Commit messages". */
export const FORM_HEADING = anyOf(
  [
    'style|formatting|lint\\p{L}*|naming|comments?|commit(?:s|ting)?|verification|checklist',
    'estilo|stil|стиль|коммит\\p{L}*',
  ],
  '风格|提交|スタイル|コミット|스타일|커밋',
);

/** What most tasks do. With another word, as in "Browser tests", it is a subject. */
export const ROUTINE_WORD = anyOf(
  [
    'commands|build(?:ing)?|run(?:ning)?|tests?|testing|checks|validation|git|quick',
    'comandos|commandes|befehle|comandi|testes|pruebas|команды|тест\\p{L}*',
  ],
  '命令|测试|コマンド|テスト|명령어|테스트',
);

/** Text as a reader takes it in: no code, addresses, list marks or emphasis. */
export function prose(markdown: string): string {
  return markdown
    .normalize('NFC')
    .replaceAll('\u00a0', ' ')
    .replace(/(`+)[^`]+\1/g, '§')
    .replace(/\]\([^()\s]*\)|https?:\/\/\S+/g, '')
    .replace(/^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+(?:\[[ xX]\])?/gm, '\n')
    .replace(/[*[\]]|(?<![\p{L}\p{N}])_+|^[ \t>]+/gmu, '')
    .replaceAll('’', "'")
    .trim();
}

/** A label such as "Security:" is a sentence of its own, so that the order after it is seen to open one. */
export function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[.!?:;])\s|(?<=[。！：；])|\n\n|\s[-–—]\s|\|/)
    .map((sentence) => sentence.replace(/\s+/g, ' ').replace(/^[^\p{L}§]+/u, ''))
    .filter((sentence) => sentence !== '');
}
