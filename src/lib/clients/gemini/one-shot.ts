import { isObject, parseJsonObject, sum } from '../../base/values.js';
import { countAt, type OneShot } from '../one-shot.js';

const SETTINGS = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  context: { includeDirectoryTree: false },
};

export const oneShot: OneShot = {
  call: (systemPrompt, model) => ({
    args: [
      '-e',
      'none',
      '--allowed-mcp-server-names',
      'none',
      '-o',
      'json',
      ...(model ? [`--model=${model}`] : []),
      '-p',
      'Answer now.',
    ],
    // It reads a folder's settings only if it trusts the folder, which holds nothing but these files.
    env: { GEMINI_SYSTEM_MD: 'system.md', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    files: { 'system.md': systemPrompt, '.gemini/settings.json': JSON.stringify(SETTINGS) },
  }),
  answerIn({ stdout, stderr }) {
    const { response, stats, error } =
      parseJsonObject(stdout) ?? parseJsonObject(stderr.slice(stderr.search(/^\{$/m))) ?? {};
    const models = Object.entries(isObject(stats) && isObject(stats.models) ? stats.models : {});
    const count = (...keys: string[]): number =>
      sum(models, ([, one]) => countAt(isObject(one) && one.tokens, ...keys));
    return {
      text: typeof response === 'string' ? response : undefined,
      error: isObject(error) ? String(error.message) : undefined,
      inputTokens: count('prompt'),
      outputTokens: count('candidates', 'thoughts'),
      model: models.at(-1)?.[0],
    };
  },
  signIn: 'gemini',
};
