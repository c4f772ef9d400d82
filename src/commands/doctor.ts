import { ThriftCommand } from '../cli/command.js';
import { pathFlags, pathsFrom } from '../cli/flags.js';
import { progressReporter } from '../cli/progress.js';
import { tableLines } from '../cli/table.js';
import { type Diagnosis, diagnose } from '../lib/setup/doctor.js';

export default class Doctor extends ThriftCommand {
  static override summary = 'Check the wiring, the tuning, the store and recent hook errors.';
  static override description =
    'Hooks fail without a word, so this is where their errors show. Each finding names its fix. Exits 1 on a problem, and 0 on warnings alone.';
  static override examples = ['<%= config.bin %> doctor', '<%= config.bin %> doctor --json'];
  static override flags = pathFlags;

  async run(): Promise<Diagnosis> {
    const { flags } = await this.parse(Doctor);
    const diagnosis = diagnose({
      cwd: process.cwd(),
      env: process.env,
      paths: pathsFrom(flags),
      now: Date.now(),
      onProgress: progressReporter('Indexing memories'),
    });
    const rows = diagnosis.checks.flatMap(({ name, status, detail, fix }) => [
      [status, name, detail],
      ...(fix ? [['', '', `Fix: ${fix}`]] : []),
    ]);
    this.print(tableLines(rows).join('\n'));
    if (!diagnosis.healthy) process.exitCode = 1;
    return diagnosis;
  }
}
