import { ask } from './ask.js';

/** Enter alone gives the `usual` answer. Ctrl+C and Ctrl+D are a no. */
export async function confirm(question: string, usual: 'yes' | 'no'): Promise<boolean> {
  const answer = await ask(`${question} ${usual === 'yes' ? '[Y/n]' : '[y/N]'} `);
  return answer !== undefined && /^(y|yes)$/i.test(answer.trim() || usual);
}
