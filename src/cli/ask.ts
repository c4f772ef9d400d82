import readline from 'node:readline';

export const hasTerminal = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

/** One line from the person at the terminal, who may edit `draft`. Undefined after Ctrl+C or Ctrl+D. */
export function ask(prompt: string, draft = ''): Promise<string | undefined> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const abandon = (): void => {
      process.stderr.write('\n');
      resolve(undefined);
    };
    terminal.once('close', abandon);
    terminal.question(prompt, (answer) => {
      terminal.off('close', abandon).close();
      resolve(answer);
    });
    terminal.write(draft);
  });
}
