// Whether `tool-context` could have anything to do. Its process starts with a bundle of little but this, and loads the
// rest only on a yes. It says yes when unsure, and whatever that hook learns to act on must pass here.
import fs from 'node:fs';
import path from 'node:path';
import type { HookInput } from '../clients/hook-format.js';
import { realPath } from '../disk/files.js';
import { findCheckout } from '../disk/git.js';
import { foldersUpFrom, portablePath } from '../disk/paths.js';
import { activityAfterCommand, foldersOf } from '../session/activities.js';
import { ContextState } from '../session/context-state.js';
import { matchCommands, mayRun } from '../session/delivery/by-command.js';
import { filesTouchedBy, placesIn, realFilesOf } from '../session/delivery/shell-files.js';
import { directivesAnywhere } from '../text/directives.js';
import { commandsIn } from '../text/shell-line.js';
import { mayFit } from '../topics/globs.js';
import { SLIM_FOLDERS, topicsFolder } from '../topics/record.js';
import { type TopicWords, wordsOf } from '../topics/topic-file.js';

const HAS_TRIGGER = /thrift:(paths|before)/i;
const OWN_FILE = /\.thrift|memory/i;

/** Of every topic at or above these folders, listed or not. Throws on a file that needs more care. */
function triggersAround(folders: readonly string[]): TopicWords {
  const directives = [...new Set(folders.map(realPath).flatMap(foldersUpFrom))]
    .flatMap((folder) => Object.values(SLIM_FOLDERS).map((own) => path.join(folder, topicsFolder(own))))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => {
      if (realPath(folder) !== folder) throw new Error('A linked folder.');
      return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const text = entry.isFile() ? fs.readFileSync(path.join(folder, entry.name), 'utf8') : '\0';
        if (text.includes('\0')) throw new Error('Not a plain file in UTF-8.');
        return HAS_TRIGGER.test(text) ? directivesAnywhere(text) : [];
      });
    });
  if (directives.some(({ words }) => words.includes('\ufffd'))) throw new Error('Not in UTF-8.');
  return wordsOf(directives);
}

function mayBringTopic(given: readonly string[], { cwd, launchFolder }: HookInput): boolean {
  const files = realFilesOf(given, cwd);
  if (files.length === 0) return false;
  const { paths = [] } = triggersAround([launchFolder, ...files.map((file) => path.dirname(file))]);
  return paths.some((glob) => files.some((file) => mayFit(glob, file)));
}

export function mayAct(input: HookInput, home: string): boolean {
  const { tool, cwd, launchFolder, sessionId, agentId } = input;
  if (!tool) return false;
  if (!sessionId) return true;
  const state = (): ContextState => new ContextState(ContextState.fileOf(home, { sessionId, subAgentId: agentId }));
  if (tool.kind === 'edit') return mayBringTopic(tool.files, input);
  if (tool.kind === 'read') {
    const root = findCheckout(launchFolder)?.root ?? realPath(launchFolder);
    const file = portablePath(root, realPath(path.resolve(cwd, tool.file)));
    return OWN_FILE.test(file) || foldersOf(file, state().readFolders).length > 0 || mayBringTopic([tool.file], input);
  }
  if (tool.kind !== 'command') return tool.hasRun ? tool.kind === 'load-schemas' : tool.kind !== 'other';

  const { command } = tool;
  if (!tool.hasRun) {
    const { opening, enteredPackages } = state();
    // A file that the client loaded, by an import for one, may have its topics in any folder.
    const loadedFolders = (opening?.loadedFiles ?? []).map((file) => path.dirname(file));
    const folders = [launchFolder, ...placesIn(command, cwd).folders, ...enteredPackages, ...loadedFolders];
    const before = triggersAround(folders).before?.filter((entry) => mayRun(entry, command));
    return !!before?.length && matchCommands({ before }, commandsIn(command)) !== undefined;
  }
  if (command.includes('.thrift') || (command.includes('git') && activityAfterCommand(command, state().activities)))
    return true;
  return mayBringTopic(filesTouchedBy(command, cwd), input);
}
