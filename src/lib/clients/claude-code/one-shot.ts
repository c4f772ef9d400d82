import { parseJsonObject } from '../../base/values.js';
import { countAt, type OneShot } from '../one-shot.js';

export const oneShot: OneShot = {
  // Unlike --bare, --safe-mode keeps a subscription's login.
  call: (systemPrompt, model) => ({
    args: [
      ...['-p', '--safe-mode', '--tools', '', '--system-prompt', systemPrompt],
      ...['--no-session-persistence', '--output-format', 'json', ...(model ? [`--model=${model}`] : [])],
    ],
  }),
  answerIn({ stdout }) {
    const { result, structured_output: structured, is_error, total_cost_usd, usage } = parseJsonObject(stdout) ?? {};
    const text = structured ? JSON.stringify(structured) : typeof result === 'string' ? result : undefined;
    return {
      ...(is_error ? { error: text } : { text }),
      inputTokens: countAt(usage, 'input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'),
      outputTokens: countAt(usage, 'output_tokens'),
      costUsd: typeof total_cost_usd === 'number' ? total_cost_usd : undefined,
    };
  },
  signIn: 'claude /login',
};
