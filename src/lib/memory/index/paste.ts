// A prompt is often a line or two of request around a pasted log, trace or file.
import { ENGLISH_STOP_WORDS } from '../../text/languages.js';

const SHORT_PROMPT_CHARACTERS = 600;
/** Only this much of each end is read, so a prompt of any length costs the same. */
const END_CHARACTERS = 150_000;
const REQUEST_CHARACTERS = 1500;
const LINE_CHARACTERS = 400;
const PASTED_LINES = 12;

const MACHINE_LINE =
  /^\s{2}|^\t|^\W{0,2}\d|^\W?(?:at|[A-Z]{4,}|npm|File)\b|\d\d:\d\d|:\d+\b|[{};]\s*$|\w=\S|^[[{<$>+@|]|^-\S/;
const TROUBLE = /error|fail|fatal|panic|exception|denied|refused|cannot|timeout/i;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with an escape
const COLOUR_CODE = /\x1b\[[\d;]*m/g;

export interface Prompt {
  /** What the person wrote. */
  request: string;
  /** The lines of the paste that stand out from the rest. */
  highlights: string;
}

/** Lines that a program printed from one template have the same shape. */
function shapeOf(line: string): string {
  return (line.match(/\b[A-Za-z]{2,}\b/g) ?? []).slice(0, 4).join(' ') || line.replace(/\d+/g, '').slice(0, 12);
}

function readsAsProse(line: string): boolean {
  const words = line.toLowerCase().split(/\s+/);
  return words.filter((word) => ENGLISH_STOP_WORDS.has(word)).length >= words.length / 5;
}

export function separatePaste(coloured: string): Prompt {
  const task = coloured.replace(COLOUR_CODE, '');
  if (task.length <= SHORT_PROMPT_CHARACTERS) return { request: task, highlights: '' };
  const ends =
    task.length > 2 * END_CHARACTERS ? `${task.slice(0, END_CHARACTERS)}\n${task.slice(-END_CHARACTERS)}` : task;
  const lines = ends.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !line.startsWith('```'));
  const shapes = lines.map((line) => shapeOf(line.slice(0, LINE_CHARACTERS / 2)));
  const repeats = new Map<string, number>();
  for (const shape of shapes) repeats.set(shape, (repeats.get(shape) ?? 0) + 1);
  const repeatsAt = (at: number): number => repeats.get(shapes[at] as string) as number;

  const written: string[] = [];
  const pasted = new Map<string, string>();
  lines.forEach((whole, at) => {
    if (repeatsAt(at) > 2 && !TROUBLE.test(shapes[at] as string)) return;
    const line = whole.slice(0, LINE_CHARACTERS);
    const isAtEnd = at === 0 || at === lines.length - 1;
    const isWritten =
      repeatsAt(at) <= 2 &&
      (isAtEnd ? !MACHINE_LINE.test(line) || readsAsProse(line) : !MACHINE_LINE.test(line) && readsAsProse(line));
    if (isWritten || lines.length === 1) written.push(whole);
    else pasted.set(shapes[at] as string, line);
  });

  const request = written.join('\n');
  const half = REQUEST_CHARACTERS / 2;
  const troubleFirst = [...pasted.values()].sort((a, b) => Number(TROUBLE.test(b)) - Number(TROUBLE.test(a)));
  return {
    request: request.length > REQUEST_CHARACTERS ? `${request.slice(0, half)}\n${request.slice(-half)}` : request,
    highlights: troubleFirst.slice(0, PASTED_LINES).join('\n'),
  };
}
