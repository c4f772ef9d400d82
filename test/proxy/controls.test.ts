import fs from 'node:fs';
import { expect } from 'chai';
import { updateControls } from '../../src/lib/accounting/controls.js';
import { log, longChat, SPEAKERS, toolRound } from './support/conversations.js';
import { closeAll, startGateway } from './support/gateway.js';
import { signatureOver } from './support/rules.js';

const claude = SPEAKERS.messages;
const oversize = () => toolRound('messages', log(4000));
const kill = ({ paths }, killSwitch) =>
  updateControls(paths.controlPath, (controls) => Object.assign(controls, { killSwitch }));

/** Adds the provider's signed answer and a new prompt to `messages`. */
async function converse(gateway, messages) {
  const reply = await gateway.send({ body: { ...claude.body(messages), thinking: { type: 'adaptive' } } });
  expect(reply.status, String(reply.bytes)).to.equal(200);
  messages.push({ role: 'assistant', content: reply.json().content }, claude.prompt('Go on.'));
  return String(gateway.requests.at(-1).bytes);
}

describe("the owner's controls", () => {
  afterEach(closeAll);

  it('make a running proxy relay untouched while the kill switch is on', async () => {
    const gateway = await startGateway({ flags: { budget: '17000' } });
    const body = JSON.stringify(claude.body(oversize()));
    kill(gateway, true);
    expect((await gateway.send({ body })).headers).to.include({
      'x-thrift-saved-tokens': '0',
      'x-thrift-over-budget': 'kill-switch',
    });
    kill(gateway, false);
    await gateway.send({ body });
    expect(gateway.requests.map(({ bytes }) => String(bytes) === body)).to.deep.equal([true, false]);
    expect(gateway.rows()).to.have.length(2);
  });

  it('count as a kill switch when their file is damaged', async () => {
    const gateway = await startGateway();
    fs.writeFileSync(gateway.paths.controlPath, '{"killSwitch": tr');
    expect(await converse(gateway, oversize())).to.not.contain('[thrift cut');
    expect(gateway.notices.join()).to.contain(gateway.paths.controlPath);
  });

  it("do not apply an agent's memory cap or mute to its conversation", async () => {
    const gateway = await startGateway({ flags: { budget: '9000' } });
    fs.writeFileSync(gateway.paths.controlPath, '{"agentBudgets": {"proxy": 200}, "agentDisabled": {"proxy": true}}');
    expect(await converse(gateway, longChat('messages', 9))).to.contain('call_0');
  });
});

describe('a conversation whose reasoning was signed under other settings', () => {
  afterEach(closeAll);

  it('goes on whole if it began without the proxy', async () => {
    const messages = oversize();
    await converse(await startGateway({ flags: { trim: 'off' } }), messages);
    const gateway = await startGateway();
    expect(await converse(gateway, messages))
      .to.contain('"signature"')
      .and.not.contain('[thrift cut');
    expect(gateway.rows().map(({ savedTokens }) => savedTokens)).to.deep.equal([0]);
  });

  it('goes on trimmed if the kill switch came after it began', async () => {
    const gateway = await startGateway();
    const messages = oversize();
    await converse(gateway, messages);
    kill(gateway, true);
    expect(await converse(gateway, messages))
      .to.contain('"signature"')
      .and.contain('[thrift cut');
  });

  it('goes on without its reasoning if no known form fits', async () => {
    const messages = oversize();
    await converse(await startGateway({ flags: { 'max-result-tokens': '500' } }), messages);
    expect(await converse(await startGateway(), messages))
      .to.contain('[thrift cut')
      .and.not.contain('"signature"');
  });

  it('keeps to a budget that it met halfway', async () => {
    const messages = longChat('messages', 12);
    const signature = signatureOver(claude.body([]), messages);
    messages.push(...claude.reply({ said: 'Next.', signature }), claude.prompt('Go on.'));
    const gateway = await startGateway({ flags: { budget: '1200' } });
    expect(await converse(gateway, messages)).to.not.match(/call_0|"signature"/);
  });

  it('is refused once, unchanged, when trimming had no part in it', async () => {
    const { send, requests } = await startGateway();
    const messages = [
      claude.prompt('Hi.'),
      ...claude.reply({ said: 'Hi.', signature: 'wrong' }),
      claude.prompt('Go on.'),
    ];
    expect((await send({ body: claude.body(messages) })).json().error.message).to.contain('different conversation');
    expect(requests).to.have.length(1);
  });
});
