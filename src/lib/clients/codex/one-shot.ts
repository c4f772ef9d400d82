import { isObject, parseJsonObject } from '../../base/values.js';
import { countAt, type OneShot } from '../one-shot.js';

const FEATURES =
  'hooks shell_tool unified_exec multi_agent apps plugins view_image sleep_tool goals image_generation tool_suggest';
const SETTINGS = [
  'model_instructions_file=system.md',
  'approval_policy=never',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'agents.enabled=false',
  'web_search=disabled',
  'include_environment_context=false',
  'include_permissions_instructions=false',
];

export const oneShot: OneShot = {
  call: (systemPrompt, model) => {
    // As settings, since --disable refuses a feature that this version lacks.
    const settings = [...FEATURES.split(' ').map((feature) => `features.${feature}=false`), ...SETTINGS];
    return {
      args: [
        ...['exec', '--ephemeral', '--skip-git-repo-check', '--json', '--sandbox', 'read-only'],
        ...settings.flatMap((setting) => ['-c', setting]),
        ...(model ? [`--model=${model}`] : []),
        '-',
      ],
      files: { 'system.md': systemPrompt },
    };
  },
  answerIn({ stdout }) {
    const events = stdout.split('\n').map((line) => parseJsonObject(line) ?? {});
    const last = (type: string): Record<string, unknown> | undefined => events.findLast((event) => event.type === type);
    const message = events.map(({ item }) => item).findLast((item) => isObject(item) && item.type === 'agent_message');
    const [failure, usage] = [last('turn.failed')?.error, last('turn.completed')?.usage];
    return {
      text: isObject(message) ? String(message.text) : undefined,
      error: isObject(failure) ? String(failure.message) : undefined,
      inputTokens: countAt(usage, 'input_tokens'),
      outputTokens: countAt(usage, 'output_tokens'),
    };
  },
  signIn: 'codex login',
};
