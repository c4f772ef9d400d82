// The commands that a runner such as `docker compose exec` or `direnv exec` may run in turn.
import { commandsIn, programOf } from '../../text/shell-line.js';

/** Programs and verbs whose arguments are text or names, and so are not run. */
const NAMING = new Set(
  `echo printf grep egrep rg ag cat bat head tail less more sed awk jq man tldr help which whereis where type command
  alias ls tree find fd stat file wc diff cd pushd mkdir touch rm mv cp ln chmod test [ for case git gh thrift ps pgrep
  pkill killall vi vim nano code open install add i uninstall remove update upgrade show info view why list search logs
  pull build`.split(/\s+/),
);
/** What such a program runs follows one of these. */
const RUNS_AFTER_ALL = /^(-exec(dir)?|foreach|bisect)$/;
const RUNS_NEXT = /^(run|exec|x|--|-c|--command|--run|-exec(dir)?|foreach)$/;
const TAKES_SCRIPT = /^(-[a-z]*c|--command|--run|foreach)$/;
const JOINS_SCRIPT = /^(eval|watch|ssh)$/;
const MAX_RUNNER_WORDS = 40;

export interface WrappedCommand {
  words: string[];
  /** Something says that it is run, such as `exec` or `--`. Otherwise its words may be only arguments. */
  isAnnounced: boolean;
}

/** No list has every runner, so any word may start a command, unless it follows a program that only names things. */
export function wrappedBy(command: readonly string[], depth = 3): WrappedCommand[] {
  const found: WrappedCommand[] = [];
  let isNamed = false;
  let isAnnounced = false;
  for (const [at, word] of command.slice(0, MAX_RUNNER_WORDS).entries()) {
    const previous = command[at - 1] ?? '';
    const isScript = TAKES_SCRIPT.test(previous) || JOINS_SCRIPT.test(programOf(command[0] ?? ''));
    if (!isNamed && isScript && /\s/.test(word) && depth > 0) {
      for (const words of commandsIn(word)) found.push({ words, isAnnounced: true }, ...wrappedBy(words, depth - 1));
    } else if (!isNamed && at > 0) {
      found.push({ words: command.slice(at), isAnnounced: isAnnounced || (at === 1 && !/[./]/.test(word)) });
    }
    // After an option or `exec`, the word may be a user's name or a container's.
    const mayBeValue = /^(-[^-]|--.|exec$|run$)/.test(previous);
    isNamed = isNamed ? !RUNS_AFTER_ALL.test(word) : NAMING.has(programOf(word)) && !mayBeValue;
    isAnnounced ||= RUNS_NEXT.test(word);
  }
  return found;
}
