import Anthropic from '@anthropic-ai/sdk';
import { expect } from 'chai';
import OpenAI from 'openai';
import { log, longChat, SPEAKERS, toolRound } from './support/conversations.js';
import { closeAll, HELLO, startGateway } from './support/gateway.js';
import { answer, fail } from './support/provider.js';

const anthropic = ({ url }) => new Anthropic({ baseURL: url, apiKey: 'dummy', authToken: null });
const openAi = ({ url }) => new OpenAI({ baseURL: `${url}/v1`, apiKey: 'dummy', organization: null, project: null });
const flags = { budget: '900', 'max-result-tokens': '200' };

describe('the Anthropic SDK', () => {
  afterEach(closeAll);

  it('holds a long streamed conversation with signed reasoning under a budget', async () => {
    const gateway = await startGateway({ flags, otherwise: answer('gzip') });
    const messages = [];
    for (let turn = 0; turn < 12; turn++) {
      const [prompt, call, result] = toolRound('messages', log(100), `call_${turn}`);
      const ask = async () => {
        const body = { ...SPEAKERS.messages.body(messages), thinking: { type: 'adaptive' } };
        return (await anthropic(gateway).messages.stream(body).finalMessage()).content;
      };
      messages.push(prompt);
      messages.push({ ...call, content: [(await ask())[0], ...call.content] }, result);
      messages.push({ role: 'assistant', content: await ask() });
    }
    // A refused request would have been resent, so each one was valid at once.
    expect(gateway.requests).to.have.length(24);
    expect(gateway.requests[0].headers.authorization).to.equal('Bearer dummy');
    expect(String(gateway.requests.at(-1).bytes))
      .to.contain('"signature"')
      .and.not.contain('call_0');
    expect(gateway.rows().map(({ usage }) => usage.outputTokens)).to.deep.equal(Array(24).fill(7));
  });

  it('creates, counts, and sees errors as its own types', async () => {
    const gateway = await startGateway();
    const client = anthropic(gateway);
    expect((await client.messages.create(HELLO)).content[0].text).to.equal('ok');
    expect(await client.messages.countTokens({ model: HELLO.model, messages: HELLO.messages })).to.include({
      input_tokens: 42,
    });
    const error = await client.messages
      .create({ ...HELLO, messages: toolRound('messages', 'x').slice(2) })
      .catch((e) => e);
    expect(error).to.be.instanceOf(Anthropic.BadRequestError);
    expect(error.message).to.contain('call_1 has no call');
  });

  it("does not multiply the proxy's retries", async () => {
    const gateway = await startGateway({ otherwise: fail(429) });
    expect(
      await anthropic(gateway)
        .messages.create(HELLO)
        .catch((e) => e),
    ).to.be.instanceOf(Anthropic.RateLimitError);
    expect(gateway.requests).to.have.length(6);
  });
});

describe('the OpenAI SDK', () => {
  afterEach(closeAll);

  it('completes a trimmed chat, whole and streamed, through an overload', async () => {
    const gateway = await startGateway({ flags, script: [fail(503, { 'retry-after': '0' }), answer('gzip')] });
    const { completions } = openAi(gateway).chat;
    const body = SPEAKERS.chat.body(longChat('chat', 30));
    const { data, response } = await completions.create(body).withResponse();
    const streamed = await completions
      .stream({ ...body, stream_options: { include_usage: true } })
      .finalChatCompletion();
    expect([data, streamed].map(({ choices }) => choices[0].message.content)).to.deep.equal(['ok', 'ok']);
    expect(Number(response.headers.get('x-thrift-saved-tokens'))).to.be.above(2000);
    expect(gateway.requests[0].headers.authorization).to.equal('Bearer dummy');
    expect(gateway.rows().map(({ retries }) => retries)).to.deep.equal([1, 0]);
  });

  it('gets a response to a string, and a streamed one to trimmed items', async () => {
    const gateway = await startGateway({ flags });
    const { responses } = openAi(gateway);
    expect((await responses.create({ model: 'gpt-5.5', input: 'Say hello' })).output_text).to.equal('ok');
    const types = [];
    const stream = await responses.create({ ...SPEAKERS.responses.body(longChat('responses', 30)), stream: true });
    for await (const { type } of stream) types.push(type);
    expect(types).to.deep.equal(['response.created', 'response.completed']);
    expect(gateway.rows()[0].baselineTokens).to.equal(2);
    expect(gateway.rows()[1].injectedTokens).to.be.at.most(900);
  });

  it('stops at once on an exhausted quota', async () => {
    const gateway = await startGateway({ otherwise: fail(429, {}, { type: 'insufficient_quota', message: 'Pay.' }) });
    const error = await openAi(gateway)
      .responses.create({ model: 'gpt-5.5', input: 'Hi.' })
      .catch((e) => e);
    expect(error).to.include({ status: 429, type: 'insufficient_quota' });
    expect(gateway.requests).to.have.length(1);
  });
});
