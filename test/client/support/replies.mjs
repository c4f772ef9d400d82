// One scripted rule, as each provider's API would send it.

export function sendJson(response, status, value) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function sendEvents(response, events) {
  const frame = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(frame).join(''));
}

function blockEvents(block, index) {
  const [opening, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...opening } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

export function replyAsAnthropic(response, { body }, { text, tools = [], usage }, id) {
  const calls = tools.map(({ name, input = {} }, at) => ({ type: 'tool_use', id: `toolu_${id}_${at}`, name, input }));
  const content = calls.length > 0 && text === undefined ? calls : [{ type: 'text', text: text ?? 'ok' }, ...calls];
  const ending = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
  const counts = { input_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 5 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model };
  Object.assign(counts, usage);
  if (!body.stream) return sendJson(response, 200, { ...message, ...ending, content, usage: counts });
  sendEvents(response, [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null, usage: counts } },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: ending, usage: { output_tokens: counts.output_tokens } },
    { type: 'message_stop' },
  ]);
}

export function replyAsOpenAi(response, _request, { text = 'ok', code, usage }, id) {
  const item = code
    ? { type: 'custom_tool_call', call_id: `call_${id}`, name: 'exec', input: code }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const counts = { input_tokens: 10, output_tokens: 5, ...usage };
  counts.total_tokens ??= counts.input_tokens + counts.output_tokens;
  sendEvents(response, [
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${id}`, usage: counts } },
  ]);
}

export function replyAsChat(response, { body }, { text = 'ok', tools = [], usage }, id) {
  const calls = tools.map(({ name, input = {} }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: 'assistant', ...(calls.length > 0 ? { tool_calls: calls } : { content: text }) };
  const choice = { index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
  const reply = {
    id,
    model: body.model,
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15, ...usage },
  };
  if (body.stream) sendEvents(response, [{ ...reply, choices: [{ ...choice, delta: message }] }]);
  else sendJson(response, 200, { ...reply, choices: [{ ...choice, message }] });
}

export function replyAsGemini(response, { url }, { text = 'ok', tools = [], usage }) {
  const calls = tools.map(({ name, input = {} }) => ({ functionCall: { name, args: input } }));
  const reply = {
    candidates: [{ content: { role: 'model', parts: calls.length > 0 ? calls : [{ text }] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15, ...usage },
  };
  if (url.includes(':stream')) sendEvents(response, [reply]);
  else sendJson(response, 200, reply);
}
