import readline from 'node:readline/promises';

/** Asks on stderr. Enter alone gives the `usual` answer. */
export async function confirm(question: string, usual: 'yes' | 'no'): Promise<boolean> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D close the prompt without an answer.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('no')));
  const asked = terminal.question(`${question} ${usual === 'yes' ? '[Y/n]' : '[y/N]'} `);
  const answer = await Promise.race([asked.catch(() => 'no'), closed]);
  terminal.close();
  return /^(y|yes)$/i.test(answer.trim() || usual);
}
