// A loopback stand-in for the model APIs. It records each request and answers from a script.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { replyAsAnthropic, replyAsChat, replyAsGemini, replyAsOpenAi, sendJson } from './replies.mjs';
import { newestText } from './requests.mjs';

const PROVIDERS = [
  [/\/messages$/, replyAsAnthropic],
  [/\/responses$/, replyAsOpenAi],
  [/\/chat\/completions$/, replyAsChat],
  [/generateContent$/i, replyAsGemini],
];

/** Claude Code asks again until a compaction's answer holds this element. */
const COMPACTION = { when: '<summary> block', repeat: true, text: '<summary>The work so far.</summary>' };

function parseBody(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function takeRule(rules, request) {
  const matches = ({ when = '' }) => (typeof when === 'function' ? when(request) : newestText(request).includes(when));
  const at = rules.findIndex(matches);
  if (at < 0) return {};
  const [rule] = rules[at].repeat ? [rules[at]] : rules.splice(at, 1);
  return rule.answer?.(request) ?? rule;
}

/**
 * @param script rules of `{when?, repeat?, text?, tools?: [{name, input}], code?, usage?, status?}`. The first unused rule
 *   whose `when` occurs in the input since the last reply (or, as a function, accepts the request) answers, once
 *   unless it has `repeat`. Anything else gets "ok". Codex runs `code`, and the others call `tools`. A rule with
 *   `answer(request)` replies with the rule that this returns.
 * @returns `{url, requests, close}`. `requests` holds `{url, headers, body}` for each request to a model.
 */
export async function startMock(script = []) {
  const rules = [...script, COMPACTION];
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const json = await text(incoming).catch(() => '');
    const request = { url: incoming.url, headers: incoming.headers, body: parseBody(json) };
    const [route] = request.url.split('?');
    if (/count_?tokens$/i.test(route)) {
      const estimate = Math.ceil(json.length / 4);
      return sendJson(response, 200, { input_tokens: estimate, totalTokens: estimate });
    }
    const reply = PROVIDERS.find(([pattern]) => pattern.test(route))?.[1];
    if (!reply || !request.body) return sendJson(response, incoming.method === 'HEAD' ? 200 : 404, {});

    requests.push(request);
    const rule = takeRule(rules, request);
    if (!rule.status) return reply(response, request, rule, randomUUID().replaceAll('-', ''));
    sendJson(response, rule.status, { type: 'error', error: { type: 'invalid_request_error', message: 'Scripted.' } });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
