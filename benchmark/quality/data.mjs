import fs from 'node:fs';
import path from 'node:path';

function readRows(...parts) {
  const file = path.join(...parts);
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

const numbersIn = ({ from, to }) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** The file with a cues comment below each heading, and its tasks' line numbers moved to match. */
function withCues({ name, lines, tasks }, cues) {
  const below = new Map(cues.filter(({ file }) => file === name).map(({ line, cues }) => [line, cues]));
  const moved = (number) => number + [...below.keys()].filter((line) => line < number).length;
  return {
    name,
    lines: lines.flatMap((line, at) =>
      below.has(at + 1) ? [line, `<!-- thrift:cues ${below.get(at + 1)} -->`] : [line],
    ),
    tasks: tasks.map((task) => ({ ...task, needed: task.needed.map(moved) })),
  };
}

/** Each file with its tasks. `needed` lists the numbers of the lines that are not blank. */
export function readInstructionSet(folder) {
  const tasks = readRows(folder, 'instructions', 'tasks.jsonl');
  const cues = readRows(folder, 'instructions', 'cues.jsonl');
  const plain = [...new Set(tasks.map(({ file }) => file))].map((name) => {
    const lines = fs.readFileSync(path.join(folder, 'instructions', 'files', name), 'utf8').split(/\r?\n/);
    const neededOf = (task) => task.needed.flatMap(numbersIn).filter((number) => lines[number - 1].trim() !== '');
    return {
      name,
      lines,
      tasks: tasks.filter(({ file }) => file === name).map((task) => ({ ...task, needed: neededOf(task) })),
    };
  });
  return { plain, cued: cues.length === 0 ? [] : plain.map((file) => withCues(file, cues)) };
}

export function readConversations(folder) {
  const turns = readRows(folder, 'locomo', 'memories.jsonl');
  const questions = readRows(folder, 'locomo', 'questions.jsonl');
  return [...new Set(turns.map(({ conversation }) => conversation))].map((name) => ({
    turns: turns.filter(({ conversation }) => conversation === name),
    tasks: questions
      .filter(({ conversation }) => conversation === name)
      .map(({ question, evidence }) => ({ task: question, needed: evidence })),
  }));
}
