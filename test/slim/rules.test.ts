import { expect } from 'chai';
import { importsOf } from '../../src/lib/clients/claude-code/text.js';
import { createPlanner, planSlim } from '../../src/lib/slim/planner.js';
import { readOutline } from '../../src/lib/slim/structure/outline.js';
import { referenceTokens } from '../support/tokens.js';
import { about, GUIDE } from './support.js';

const coreOf = (plan) => plan.core.trimEnd();
const topicText = (plan, text) => plan.layout.topics.find((topic) => topic.text.includes(text)).text;
const sectionOf = (plan, title) => plan.sections.find((section) => section.title === title);

describe("the rules' plan", () => {
  it('keeps the rules for every task, down to one item, and moves the rest under its heading', () => {
    const plan = planSlim(GUIDE);
    expect(plan.sections.slice(0, 4).map(({ action }) => action)).to.deep.equal(['keep', 'keep', 'move', 'split']);
    expect(coreOf(plan)).to.include('## Database\n\n- Never edit a migration that has been merged.\n\n## More');
    expect(topicText(plan, 'Replicas')).to.match(/^## Database\n\n- The schema .*\n\n<!--.*\n\n- Replicas/);
    expect(sectionOf(plan, 'Database').reason).to.equal('a prohibition');
  });

  it('counts what is sent, and charges the index and the standing cost', () => {
    const plan = planSlim(`---\nowner: billing\n---\n<!-- unsent -->\n${GUIDE}`);
    const sent = coreOf(plan).slice(coreOf(plan).indexOf('# Tidewater'));
    expect(plan.core.split('\n', 3)).to.deep.equal(['---', 'owner: billing', '---']);
    expect(plan.fileTokens).to.equal(referenceTokens(GUIDE.trim()));
    expect(plan.netSavedTokens).to.equal(plan.fileTokens - referenceTokens(sent) - plan.standingTokens);
    expect(plan.standingTokens).to.be.within(100, 200);
    expect(plan.readingTokens).to.be.within(plan.topics[0].tokens, plan.movedTokens / 2);
    expect(plan.savedAfterReadingTokens).to.equal(plan.netSavedTokens - plan.readingTokens);
  });

  it('names each topic in the index, and makes no import of a heading', () => {
    const plan = planSlim(GUIDE.replace('## Mail', '## Mail through `@post/sender.js`'));
    expect(coreOf(plan)).to.include('In `.thrift/topics/`.').and.include('- tides.md: Tides');
    for (const { path } of plan.topics) expect(coreOf(plan)).to.include(`- ${path.slice(15)}: `);
    expect(coreOf(plan)).to.include('post/sender.js');
    expect(importsOf(coreOf(plan), () => true)).to.deep.equal([]);
  });

  it('obeys the comments over wording and choices, and sends cues with the topic', () => {
    const marked = GUIDE.replace('## Tides', '## Tides\n<!-- thrift:always -->')
      .replace('## General rules', '## General rules\n<!-- thrift:on-demand -->')
      .replace('## Database', '## Database\n<!-- thrift:cues sql, postgres -->');
    const planner = createPlanner(readOutline(marked));
    const plan = planner(new Map([[sectionOf(planner(), 'Tides').line, 'move']]));
    expect(coreOf(plan)).to.include(about('tide')).and.not.include('before every commit').and.not.include('postgres');
    expect(topicText(plan, 'Replicas')).to.include('## Database\n<!-- thrift:cues sql, postgres -->');
  });

  it('takes a choice for a bare heading as one for the sections below it', () => {
    const planner = createPlanner(
      readOutline(GUIDE.replace('## Mail', '## Output\n\n### Mail').replace('## Releases', '### Releases')),
    );
    const choices = [
      ['Output', 'keep'],
      ['Releases', 'move'],
    ].map(([title, choice]) => [sectionOf(planner(), title).line, choice]);
    const plan = planner(new Map(choices));
    expect(['Output', 'Mail', 'Releases'].map((title) => sectionOf(plan, title).action)).to.deep.equal([
      'split',
      'keep',
      'move',
    ]);
  });

  it('leaves imports in the core, even in a section that must move', () => {
    const section =
      '## Mail\n<!-- thrift:on-demand -->\n\nSee @docs/mail.md.\n\nAlso @NOTES here.\n\nThanks to @someone.';
    const plan = createPlanner(readOutline(GUIDE.replace('## Mail', section), (name) => name === 'NOTES'))();
    expect(coreOf(plan)).to.include('See @docs/mail.md.').and.include('@NOTES').and.not.include('@someone');
  });

  it('keeps links leading where they led', () => {
    const links = [
      'The [map](./docs/map.md#north "Map"), ![chart](<img/a b.png>), [rules](#general-rules), [mail](#mail) and [spec][].',
      'Untouched are [site](https://example.com/a), [root](/a.md) and `[code](a.md)`.',
      '```\n[fenced](a.md)\n```',
    ];
    const text = `${GUIDE.replace('## Tides', `## Tides\n\n${links.join('\n\n')}`).replace('berths.', 'berths by [tide](#tides).')}\n[spec]: docs/spec.md\n`;
    const plan = planSlim(text, { site: { source: 'app/CLAUDE.md', folder: '.', slimFolder: '.thrift' } });
    expect(coreOf(plan)).to.include('[tide](../.thrift/topics/tides.md#tides)');
    expect(topicText(plan, '[map]'))
      .to.include('[map](./../../app/docs/map.md#north "Map"), ![chart](<../../app/img/a b.png>)')
      .and.include('[rules](../../app/CLAUDE.md#general-rules), [mail](mail.md#mail)')
      .and.include(`${links[1]}\n\n${links[2]}`)
      .and.include('[spec]: ../../app/docs/spec.md');
  });

  it('never parts a rule from its command, a list from its lead-in, or short steps from each other', () => {
    const kept = 'Always run this before committing:\n\n```sh\nmake tides\n```';
    const list =
      'Tables of the gauge:\n\n- Never truncate `levels`.\n- `stations` holds one row for each gauge on the coast.';
    const steps = '1. Open the gauge page.\n2. Never skip the calibration.\n3. Close the page.';
    const plan = planSlim(GUIDE.replace('## Tides', `## Tides\n\n${kept}\n\n${list}\n\nThe gauge is old.\n\n${steps}`));
    expect(coreOf(plan)).to.include(kept).and.include(steps).and.include(list);
  });

  for (const rule of [
    'Nunca envie segredos ao repositório.',
    'Ejecuta las pruebas antes de hacer commit.',
    'Ne modifiez pas les fichiers générés.',
    'Tests müssen vor jedem Commit laufen.',
    'Никогда не меняйте сгенерированные файлы.',
    '禁止直接修改生成的文件。',
    'コミット前に必ずテストを実行する。',
    '커밋 전에 반드시 테스트를 실행한다.',
  ]) {
    it(`recognises "${rule}"`, () => {
      const plan = planSlim(GUIDE.replace('## Tides', `## Tides\n\n- ${rule}\n- Gauge 7: Kiel`));
      expect(coreOf(plan)).to.include(rule).and.not.include('Kiel');
    });
  }

  it('keeps what it cannot place, in a language that it does not know', () => {
    const filler = GUIDE.slice(GUIDE.indexOf('## Tides'));
    const plan = planSlim(
      `# Opas\n\n## Säännöt\n\n- Aja testit ennen jokaista muutosta ja korjaa kaikki virheet, jotka ne löytävät koodista.\n\n${filler}`,
    );
    expect(sectionOf(plan, 'Säännöt')).to.include({ action: 'keep', reason: 'may matter in any task' });
  });

  const CONDUCT = [
    'Say so when something could not be checked.',
    'Leave a short account of what was tried and what came of it.',
    'Finish one thing before opening another.',
  ];
  const listOf = (items) => items.map((item) => `- ${item}`).join('\n');
  const sections = {
    keep: {
      'orders in unknown words under an unknown heading': `## Candour\n\n${listOf([...CONDUCT, ...CONDUCT])}`,
      'a long list of such orders': `## Candour\n\n${listOf(Array(12).fill(CONDUCT).flat())}`,
      'orders that name things, under a heading that is not their subject': `## House etiquette\n\n${listOf(Array(30).fill('Use `make one` for this, and `make two` for that.'))}`,
      'a long list that says it is for every change': `## Berths\n\nThese rules hold for every change:\n\n${listOf(Array(99).fill('Register each berth in `berths.toml`.'))}`,
      'the style of one language': `## Kotlin style\n\n${listOf(Array(9).fill('Indent `when` branches by two.'))}`,
      'everyday commands': `## Build and test\n\n\`\`\`sh\n${'make one-of-the-usual-targets\n'.repeat(12)}\`\`\``,
    },
    move: {
      'orders for one occasion': `## Adding a berth\n\n${listOf([...CONDUCT, ...CONDUCT])}`,
      'orders under the name of a part': `## BerthPlanner\n\n${listOf([...CONDUCT, ...CONDUCT])}`,
      'orders that all name things': `## Berths\n\n${listOf(Array(9).fill('Register each berth in `berths.toml`.'))}`,
    },
  };
  for (const [action, texts] of Object.entries(sections)) {
    for (const [name, text] of Object.entries(texts)) {
      it(`${action}s ${name}`, () => {
        expect(planSlim(`${GUIDE}\n${text}\n`).sections.at(-1).action).to.equal(action);
      });
    }
  }

  it('makes no large topic of many small subsections, or of numbered chapters', () => {
    for (const [mark, paragraphs] of [
      [() => '', 1],
      [(at) => `${at + 1}. `, 3],
    ] as const) {
      const parts = Array.from({ length: 26 }, (_, at) => String.fromCharCode(97 + at).repeat(4)).map(
        (name, at) => `### ${mark(at)}Pier ${name}\n\n${about('pier', paragraphs)}`,
      );
      const plan = planSlim(`${GUIDE}\n## Mooring process\n\n${parts.join('\n\n')}\n`);
      expect(plan.core).to.not.include('pier stage');
      expect(Math.max(...plan.topics.map(({ tokens }) => tokens))).to.be.below(850);
    }
  });

  it("adds words from the text to an index line that would only repeat the file's name", () => {
    const { core } = planSlim(GUIDE.replace('## Tides', '## Tides\n\nThe **neap tables** are in `gauges/`.'));
    expect(core).to.include('- tides.md: Tides (neap tables, gauges/, ');
    expect(core).to.not.match(/^- (\w+)\.md: \1$/im);
  });

  it('moves text under no heading only where a label names it', () => {
    const plan = planSlim(['Tidewater.', about('tide', 30), `**Mail queue**\n\n${about('mail', 3)}`].join('\n\n'));
    expect(plan.topics).to.have.length(1);
    expect(plan.topics[0]).to.deep.include({ path: '.thrift/topics/mail-queue.md', headings: ['Mail queue'] });
  });

  it("lists a topic's own headings, without their parents'", () => {
    const text = GUIDE.replace('## Mail', '## Output\n\n### Mail').replace('## Releases', '### Releases');
    const plan = planSlim(text);
    expect(coreOf(plan))
      .to.match(/- mail.md: Mail .*\n- releases.md: Releases /)
      .and.not.include('Output');
    expect(topicText(plan, 'release stage')).to.match(/^## Output\n\n### Releases/);
  });

  it('moves a section that has an occasion, and lists it by that', () => {
    const comments = [
      '<!-- thrift:when a gauge is added -->',
      '<!-- thrift:paths src/{a,b}/** "my docs/*.md" -->',
      '<!-- thrift:before make gauge, git push --force -->',
    ];
    const plan = planSlim(`${GUIDE}\n## Gauges\n${comments.join('\n')}\n\nNever guess a level.\n`);
    expect(coreOf(plan)).to.include('- gauges.md: a gauge is added').and.not.include('thrift:');
    expect(plan.topics.at(-1)).to.deep.include({
      paths: ['src/{a,b}/**', 'my docs/*.md'],
      before: ['make gauge', 'git push --force'],
    });
  });

  it('gives topics names that are safe on every system and that no client loads', () => {
    const text = GUIDE.replace('## Tides', '## CON')
      .replace('## Mail', '## Agents\n<!-- thrift:on-demand -->')
      .replace('## Reports', '## ../Invoices');
    const names = planSlim(text, { takenNames: ['Releases'] }).topics.map(({ path }) => path.slice(15));
    expect(names).to.deep.equal([
      'invoices.md',
      'database.md',
      'con-notes.md',
      'agents-notes.md',
      'releases-2.md',
      'invoices-2.md',
    ]);
  });

  it('keeps a hyphenated word whole in a name', () => {
    expect(planSlim(GUIDE.replace('## Mail', '## E-mail and sign-in')).topics[3].path).to.equal(
      '.thrift/topics/e-mail-sign-in.md',
    );
  });

  it('puts the index before a fence that is never closed', () => {
    const core = coreOf(planSlim(`${GUIDE}\n## Last\n<!-- thrift:always -->\n\n\`\`\`\nopen`));
    expect(core).to.match(/reports\.md: Reports.*\n\n## Last/);
  });

  it('declines a small file, and one of which too little can move', () => {
    expect(planSlim(GUIDE.slice(0, 4000)).declined).to.equal('too_small');
    expect(planSlim(GUIDE.replace(/^## .*/gm, '$&\n<!-- thrift:always -->')).declined).to.equal('no_gain');
    const oneTopic = `# Tidewater\n\nBills.\n\n## Tides\n\n${about('tide', 50)}`;
    expect(planSlim(oneTopic)).to.include({ declined: 'no_gain' }).and.property('netSavedTokens').above(1500);
    expect(planSlim('').declined).to.equal('too_small');
  });
});
