import { ThriftCommand } from './command.js';

/** No flag has a space in its name, so this is a bullet, front matter or a sentence. */
const DASHED_TEXT = /^-[^=\s]*\s/;

const HINTS: readonly [RegExp, string][] = [
  [/^Unexpected argument/, 'Put the text in quotes, as one argument.'],
  [/^Nonexistent flag/, 'If that is your text, put it last, after "--".'],
];

/** A command whose one argument is free text, which may start with a dash. */
export abstract class TextCommand extends ThriftCommand {
  protected override async init(): Promise<void> {
    await super.init();
    if (this.argv.includes('--')) return;
    const isValue = (at: number): boolean => {
      const name = /^--([\w-]+)$/.exec(this.argv[at - 1] ?? '')?.[1];
      return name !== undefined && this.ctor.flags[name]?.type === 'option';
    };
    const at = this.argv.findIndex((argument, index) => DASHED_TEXT.test(argument) && !isValue(index));
    if (at >= 0) this.argv = [...this.argv.toSpliced(at, 1), '--', this.argv[at] as string];
  }

  protected override async catch(error: Error): Promise<void> {
    const hint = HINTS.find(([start]) => start.test(error.message))?.[1];
    if (hint) error.message = error.message.replace(/\n|$/, `\n${hint}$&`);
    await super.catch(error);
  }
}
