import { Command, Errors, ux } from '@oclif/core';
import { errorCode, errorMessage, ThriftError } from '../lib/base/errors.js';
import { printable } from '../lib/text/display.js';
import { jsonWithoutWorkflowCommands, withoutWorkflowCommands } from './workflow-log.js';

const USAGE_EXIT = 2;

/** Results go to stdout and all else to stderr. What `run()` returns is the `--json` output. */
export abstract class ThriftCommand extends Command {
  static override enableJsonFlag = true;

  /** The exit code when it cannot do its work. A command whose 1 is a verdict sets another. */
  protected readonly errorExit: number = 1;

  /** Whether GitHub Actions reads what is printed. */
  protected isInWorkflow = process.env.GITHUB_ACTIONS === 'true';

  override log(text = ''): void {
    super.log(this.isInWorkflow ? withoutWorkflowCommands(text) : text);
  }

  /** A result that may hold users' text. Like `log`, it is silent under `--json`. */
  protected print(text: string): void {
    this.log(printable(text));
  }

  /** A remark for the person at the terminal, shown under `--json` too. */
  protected notify(text: string): void {
    process.stderr.write(`${printable(this.isInWorkflow ? withoutWorkflowCommands(text) : text)}\n`);
  }

  /** oclif's own cuts all the text into tokens for a theme, even when there is none. */
  protected override logJson(json: unknown): void {
    ux.stdout(jsonWithoutWorkflowCommands(JSON.stringify(json, null, 2)));
  }

  protected override async catch(error: Error): Promise<void> {
    if (error instanceof Errors.ExitError) throw error;
    const isUsage = error instanceof Errors.CLIError || 'parse' in error;
    const isKnown = isUsage || error instanceof ThriftError;
    const message = errorMessage(error).replace(/^Parsing --\S+ \n\t/, '');
    this.notify(isKnown ? `Error: ${message}` : `Thrift hit a bug. Please report it:\n${error.stack}`);
    if (this.jsonEnabled()) this.logJson({ error: { code: errorCode(error) ?? (isUsage ? 'usage' : 'bug'), message } });
    process.exitCode = isUsage ? USAGE_EXIT : this.errorExit;
  }
}
