// The same dialogue in each format.
export const PATHS = { messages: '/v1/messages', chat: '/v1/chat/completions', responses: '/v1/responses' };
export const FORMATS = Object.keys(PATHS);
export const SYSTEM = 'You are a careful engineer.';

export const words = (count, topic = 'word') => `${topic}${' word'.repeat(count)}`;
export const log = (lines) => Array.from({ length: lines }, (_, at) => `step ${at + 1} finished 🙂 in time`).join('\n');

const text = (value) => ({ type: 'text', text: value });
const dataUrl = (data) => `data:image/png;base64,${data}`;

export const SPEAKERS = {
  messages: {
    body: (messages) => ({ model: 'claude-opus-5-5', max_tokens: 100, system: SYSTEM, messages }),
    prompt: (said, image?) => ({
      role: 'user',
      content: image
        ? [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: image } }, text(said)]
        : said,
    }),
    instruction: (said) => ({ role: 'system', content: said }),
    reply: ({ said, calls = [], signature = undefined }) => [
      {
        role: 'assistant',
        content: [
          ...(signature ? [{ type: 'thinking', thinking: words(20), signature }] : []),
          text(said),
          ...calls.map((id) => ({ type: 'tool_use', id, name: 'run', input: { id } })),
        ],
      },
    ],
    results: (results) => [
      {
        role: 'user',
        content: results.map(({ id, output, status }) => ({
          type: 'tool_result',
          tool_use_id: id,
          status,
          content: Array.isArray(output) ? output.map(text) : output,
        })),
      },
    ],
  },
  chat: {
    body: (messages) => ({ model: 'gpt-5.5', messages: [{ role: 'system', content: SYSTEM }, ...messages] }),
    prompt: (said, image?) => ({
      role: 'user',
      content: image ? [{ type: 'image_url', image_url: { url: dataUrl(image) } }, text(said)] : said,
    }),
    instruction: (said) => ({ role: 'developer', content: said }),
    reply: ({ said, calls = [] }) => {
      const toolCalls = calls.map((id) => ({ id, type: 'function', function: { name: 'run', arguments: '{}' } }));
      return [{ role: 'assistant', content: said, tool_calls: calls.length > 0 ? toolCalls : undefined }];
    },
    results: (results) =>
      results.map(({ id, output }) => ({
        role: 'tool',
        tool_call_id: id,
        content: Array.isArray(output) ? output.map(text) : output,
      })),
  },
  responses: {
    body: (input) => ({ model: 'gpt-5.5', instructions: SYSTEM, input }),
    prompt: (said, image?) => ({
      role: 'user',
      content: image
        ? [
            { type: 'input_image', image_url: dataUrl(image) },
            { type: 'input_text', text: said },
          ]
        : said,
    }),
    instruction: (said) => ({ role: 'developer', content: said }),
    reply: ({ said, calls = [], signature = undefined }) => {
      const id = signature && `reasoned_${signature}`;
      return [
        ...(id ? [{ type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: signature }] : []),
        { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: said }] },
        ...calls.map((call) => ({ type: 'function_call', call_id: call, name: 'run', arguments: '{}' })),
      ];
    },
    results: (results) =>
      results.map(({ id, output }) => ({
        type: 'function_call_output',
        call_id: id,
        output: Array.isArray(output) ? output.map((part) => ({ type: 'input_text', text: part })) : output,
      })),
  },
};

/** The message with a client's instructions in a block ahead of its own. */
export function withReminder(format, message, said) {
  const block = (value) => ({ type: format === 'responses' ? 'input_text' : 'text', text: value });
  const own = typeof message.content === 'string' ? [block(message.content)] : message.content;
  return { ...message, content: [block(`<system-reminder>\n${said}\n</system-reminder>\n`), ...own] };
}

/** A prompt, a call, and its result. */
export function toolRound(format, output, id = 'call_1') {
  const speak = SPEAKERS[format];
  return [
    speak.prompt(`Run ${id}.`),
    ...speak.reply({ said: 'Running.', calls: [id] }),
    ...speak.results([{ id, output }]),
  ];
}

/** `count` finished turns of about 130 tokens, then a new prompt. */
export function longChat(format, count) {
  const speak = SPEAKERS[format];
  const turn = (at) => [...toolRound(format, words(100), `call_${at}`), ...speak.reply({ said: 'Done.' })];
  return [...Array.from({ length: count }, (_, at) => turn(at)).flat(), speak.prompt(`Run call_${count}.`)];
}
