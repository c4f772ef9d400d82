// Coding clients send their own instructions, CLAUDE.md and AGENTS.md among them, as text in user messages.
// It is system text in all but its role, and the client never sends it a second time.

const REMINDER_OPENING = '<system-reminder>';
const REMINDER_CLOSING = '</system-reminder>';

/** Reminders about one moment, which would pile up: a counter, an attached file, a file that changed. */
const PASSING_REMINDER = /^\s*(<total_tokens>|Called the |Result of calling |Note: )/;
/** A subfolder's instruction file, which arrives with the result of the tool that went there. */
const NESTED_FILE = /^\s*Contents of /;

/** Codex's instruction files and environment, then the summary that Claude Code's compaction leaves. */
const OTHER_OPENINGS = [
  '# AGENTS.md instructions',
  '<user_instructions>',
  '<environment_context>',
  'This session is being continued from a previous conversation',
];

/** Whether a text block of a user message outlasts its turn. */
export function isStandingText(text: string, isBesideResults: boolean): boolean {
  const block = text.trim();
  if (!block.startsWith(REMINDER_OPENING)) return OTHER_OPENINGS.some((opening) => block.startsWith(opening));
  if (!block.endsWith(REMINDER_CLOSING)) return false;
  const reminder = block.slice(REMINDER_OPENING.length);
  return isBesideResults ? NESTED_FILE.test(reminder) : !PASSING_REMINDER.test(reminder);
}
