import { expect } from 'chai';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { findDirectives } from '../../src/lib/text/directives.js';
import { findLiterals } from '../../src/lib/text/literals.js';
import { parseMarkdown } from '../../src/lib/text/markdown.js';
import { readTopicFile } from '../../src/lib/topics/topic-file.js';

const LINES = [
  ...['', '', 'Text', '  Text', '# Title', '---', '- Item', '1. Step', '> Quote', '>', '  - Inner', '```a``` b'],
  ...['```', '```sh', '````', '~~~', '  ```', '   ```', '- ```', '> ```', '1. ~~~ a`b', '``` '],
  ...['<!-- note -->', '<!-- thrift:before ls -->', '<!-- thrift:before a,\nb -->', '<!--\n```\n-->'],
];
const texts = fc.array(fc.constantFrom(...LINES), { maxLength: 12 }).map((lines) => `${lines.join('\n')}\nEnd`);

describe('the reading of Markdown without a parser', () => {
  it('finds the fences that the parser finds', () => {
    const parser = new MarkdownIt('commonmark');
    const property = fc.property(texts, (text) => {
      const parsed = parser.parse(text, {}).filter(({ type }) => type === 'fence');
      const found = findLiterals(text.split('\n')).fences;
      expect(found.map(({ from, to }) => [from - 1, to])).to.deep.equal(parsed.map(({ map }) => map));
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  it('finds the comments that slim obeys', () => {
    const property = fc.property(texts, (text) => {
      const { lines, sections } = parseMarkdown(`\n${text}`);
      const obeyed = sections.flatMap(({ blocks }) => blocks).filter(({ kind }) => kind === 'directive');
      expect(findDirectives(lines).map(({ from }) => from)).to.deep.equal(obeyed.map(({ from }) => from));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('loses no text to a comment that lacks its end, and no trigger to a fence that does', () => {
    const footer = '<!-- thrift:place 1 -->\n<!-- thrift:paths db/** --> <!-- thrift:ignore dead-glob -->\n';
    for (const text of ['<!-- thrift:before ls\nA rule.', '```\nA rule.'])
      expect(readTopicFile(`${text}\n${footer}`)).to.deep.include({ text, paths: ['db/**'], before: undefined });
  });
});
