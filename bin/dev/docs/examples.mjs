import { argumentsOf, withExampleProject } from '../example/project.mjs';

const CONSOLE_BLOCK = /^```console\n(.*?)^```$/gms;
const PROMPT = '$ thrift ';

/** The page with each `console` block's output replaced by what its commands print, run in order on one project. */
export function withFreshExamples(page) {
  if (!page.includes('```console')) return page;
  return withExampleProject((thrift) =>
    page.replace(CONSOLE_BLOCK, (_, block) => {
      const commands = block.split('\n').filter((line) => line.startsWith(PROMPT));
      const runs = commands.map((line) => `${line}\n${thrift(argumentsOf(line.slice(PROMPT.length)))}`);
      return `\`\`\`console\n${runs.join('\n\n')}\n\`\`\``;
    }),
  );
}

/** Without what differs from run to run, or from one system to another. */
export function comparable(page) {
  return page
    .replace(/\b[\da-f]{8}\b/g, 'ID')
    .replace(/\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?/g, 'TIME')
    .replaceAll('\\', '/')
    .replace(/ +$/gm, '');
}
