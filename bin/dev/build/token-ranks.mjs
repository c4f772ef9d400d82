import fs from 'node:fs';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { tsImport } from 'tsx/esm/api';

export default async function buildTokenRanks() {
  const { packTokenRanks } = await tsImport('../../../src/lib/text/token-ranks.ts', import.meta.url);
  fs.writeFileSync('dist/o200k_base.bin', packTokenRanks(ranks));
}
