import fs from 'node:fs';
import path from 'node:path';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { undoSlim } from '../../src/lib/slim/undo.js';
import { createSandbox } from '../support/sandbox.js';

/** Some 300 tokens of description, in which nothing is worded as a rule. */
export const about = (subject, paragraphs = 7) =>
  Array.from(
    { length: paragraphs },
    (_, at) =>
      `The ${subject} stage ${at + 1} takes the rows of the earlier stage, groups them by customer and by month, and hands the totals on to a worker, which writes them to the ${subject} table overnight.`,
  ).join('\n\n');

export const GUIDE = `# Tidewater

Tidewater bills marinas for their berths.

## General rules

- Run \`make check\` before every commit.
- Follow the existing patterns of the module you are in.

## Invoices

${about('invoice')}

## Database

- The schema lives in [the schema file](db/schema.sql), next to the seed data for the harbour tables.
- Never edit a migration that has been merged.
- Replicas lag by up to two seconds, which shows in the berth calendar after a booking.

${about('database')}

## Tides

${about('tide')}

## Mail

${about('mail')}

## Releases

${about('release')}

## Reports

${about('report')}
`;

const SUBJECTS = 'Menus Couriers Receipts Maps Ratings Vouchers Kitchens Payouts Tickets Rosters Shifts Alerts'.split(
  ' ',
);

/** The text in the middle of a file whose other sections are plain description. */
export function padded(text) {
  const sections = SUBJECTS.map((subject) => `## ${subject}\n\n${about(subject.toLowerCase(), 4)}`);
  const opening = '# Nosh\n\nNosh delivers meals.\nIt has three apps.\nThey share one server.';
  return `${[opening, ...sections.slice(0, 4), text, ...sections.slice(4)].join('\n\n')}\n`;
}

/** From the first line that holds `first` to the next that holds `last`. */
export function range(text, first, last = first) {
  const lines = text.split('\n');
  const from = lines.findIndex((line) => line.includes(first));
  return [from + 1, lines.findIndex((line, at) => at >= from && line.includes(last)) + 1];
}

/** Every file below a folder, apart from git's own, with its bytes as Latin-1. */
export function snapshot(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(path.sep, '/'));
  const files = names.filter((name) => !name.startsWith('.git/') && fs.lstatSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.sort().map((name) => [name, fs.readFileSync(path.join(folder, name), 'latin1')]));
}

/** A sandbox with slim's library calls, which are quicker than the command. */
export function createProject(files: object = { 'CLAUDE.md': GUIDE }) {
  const box = createSandbox(files);
  const place = { cwd: box.project, env: box.env };
  const at = (name) => path.join(box.project, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  return {
    ...box,
    place,
    at,
    read,
    edit: (name, change) => fs.writeFileSync(at(name), change(read(name))),
    plan: (file?) => new SlimFile(file, place).job().plan(),
    apply: (file?, choices?) => new SlimFile(file, place).job().apply(choices),
    follow: (topics, file?) => new SlimFile(file, place).job({ plan: JSON.stringify({ topics }) }).apply(),
    commit: () =>
      [
        ['add', '.'],
        ['commit', '-qm', 'Change'],
      ].map((args) => box.git(args)),
    undo: (file?) => undoSlim(file, place),
    snapshot: () => snapshot(box.project),
  };
}
