/**
 * GitHub Actions obeys a line of output that starts with `::`, and `##[` anywhere in one. A file's name or text
 * could be either, so a space is put in them.
 */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}

/** The same for JSON, which keeps its value. None of its lines can start with a colon. */
export function jsonWithoutWorkflowCommands(json: string): string {
  return json.replaceAll('##[', '##\\u005b');
}
