import { writeConversation } from '../example/conversation.mjs';
import { argumentsOf, withExampleProject } from '../example/project.mjs';

const CONSOLE_BLOCK = /^```console\n(.*?)^```$/gms;
const PROMPT = '$ thrift ';
const EXCERPT = /(?: 2>&1)? \| (head|tail) -(\d+)$/;

/** What a command line prints. It may end in `| head -N` or `| tail -N`, to keep an example short. */
function outputOf(line, thrift) {
  const [, end, count] = EXCERPT.exec(line) ?? [];
  const lines = thrift(argumentsOf(line.slice(PROMPT.length).replace(EXCERPT, ''))).split('\n');
  return (end === 'tail' ? lines.slice(-count) : lines.slice(0, count)).join('\n');
}

/** The page with each `console` block's output replaced by what its commands print, run in order on one project. */
export function withFreshExamples(page) {
  if (!page.includes('```console')) return page;
  return withExampleProject((thrift, _read, { home, project }) => {
    if (page.includes(`${PROMPT}tune`)) writeConversation(home, project);
    return page.replace(CONSOLE_BLOCK, (_, block) => {
      const commands = block.split('\n').filter((line) => line.startsWith(PROMPT));
      const runs = commands.map((line) => `${line}\n${outputOf(line, thrift)}`);
      return `\`\`\`console\n${runs.join('\n\n')}\n\`\`\``;
    });
  });
}

/** Without what differs from run to run, or from one system to another. */
export function comparable(page) {
  return page
    .replace(/\b[\da-f]{8}\b/g, 'ID')
    .replace(/\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?/g, 'TIME')
    .replace(/over \d days?/g, 'over DAYS')
    .replaceAll('\\', '/')
    .replace(/ +$/gm, '');
}
