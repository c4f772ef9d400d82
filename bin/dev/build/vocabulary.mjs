import fs from 'node:fs';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { tsImport } from 'tsx/esm/api';

export default async function buildVocabulary() {
  const { packVocabulary } = await tsImport('../../../src/lib/text/vocabulary.ts', import.meta.url);
  fs.writeFileSync('dist/o200k_base.bin', packVocabulary(ranks));
}
