// A loopback provider that refuses what the real ones refuse, and can be told to stall, compress or fail.
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { PATHS } from './conversations.js';
import { faultOf, signatureOver } from './rules.js';

/** 1,000 prompt tokens in each format's words: 10 uncached, 900 read and 90 written. */
const USAGE = {
  messages: { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90, output_tokens: 7 },
  chat: {
    prompt_tokens: 1000,
    prompt_tokens_details: { cached_tokens: 900, cache_write_tokens: 90 },
    completion_tokens: 7,
  },
  responses: {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 900, cache_write_tokens: 90 },
    output_tokens: 7,
  },
};

function messagesReply(body) {
  const thinking = { type: 'thinking', thinking: 'Hm.', signature: signatureOver(body, body.messages) };
  const content = [...(body.thinking ? [thinking] : []), { type: 'text', text: 'ok' }];
  const whole = { id: 'msg_1', type: 'message', role: 'assistant', model: body.model, content, usage: USAGE.messages };
  const events = [
    { type: 'message_start', message: { ...whole, content: [], usage: { ...USAGE.messages, output_tokens: 1 } } },
    ...content.flatMap((block, index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { input_tokens: null, output_tokens: 7 } },
    { type: 'message_stop' },
  ];
  return { whole, events };
}

function chatReply({ model, stream_options }) {
  const message = { role: 'assistant', content: 'ok' };
  const events = [
    { model, choices: [{ index: 0, delta: message, finish_reason: 'stop' }], usage: null },
    ...(stream_options?.include_usage ? [{ model, choices: [], usage: USAGE.chat }] : []),
  ];
  return { whole: { model, choices: [{ index: 0, message }], usage: USAGE.chat }, events };
}

function responsesReply({ model }) {
  const output = [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] }];
  const whole = { id: 'resp_1', object: 'response', model, output, usage: USAGE.responses };
  const events = [
    { type: 'response.created', response: { ...whole, output: [], usage: null } },
    { type: 'response.completed', response: whole },
  ];
  return { whole, events };
}

export const frame = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

/** A script step that answers with this status. */
export const fail =
  (status, headers = {}, error: object = { type: 'rate_limit_error', message: 'Slow down.' }) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ error }));

/** A script step that answers like the provider, optionally compressed. */
export const answer = (encoding?) => (response, request) => {
  const format = Object.keys(PATHS).find((name) => request.url.startsWith(PATHS[name]));
  const body = request.json();
  const fault = faultOf(format, body);
  if (fault) return fail(400, {}, { type: 'invalid_request_error', message: fault })(response);
  const { whole, events } = { messages: messagesReply, chat: chatReply, responses: responsesReply }[format](body);
  const isCounting = /_tokens$/.test(request.url);
  const text = body.stream ? events.map(frame).join('') : JSON.stringify(isCounting ? { input_tokens: 42 } : whole);
  const compress = { gzip: zlib.gzipSync, br: zlib.brotliCompressSync, deflate: zlib.deflateSync }[encoding];
  response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
  if (compress) response.setHeader('content-encoding', encoding);
  response.end(compress ? compress(text) : text);
};

/** Each step of `script`, `(response, request) => void`, answers one request; `otherwise` answers the rest. */
export async function startProvider(script = [], otherwise = answer()) {
  const steps = [...script];
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const bytes = await buffer(incoming);
    const { method, url, headers } = incoming;
    const request = { method, url, headers, bytes, at: performance.now(), json: () => JSON.parse(bytes.toString()) };
    requests.push(request);
    (steps.shift() ?? otherwise)(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
