import fs from 'node:fs';
import { expect } from 'chai';
import { thriftBin, writeFiles } from '../support/sandbox.js';
import { homeWith, installPlugin, linkPackage } from './support.js';

/** The findings that are not `ok`, each as one line. */
async function complaints(box, options = {}) {
  const { code, stdout } = await box.run(['doctor', '--json'], options);
  const { healthy, checks } = JSON.parse(stdout);
  expect(code).to.equal(healthy ? 0 : 1);
  const lines = checks
    .filter(({ status }) => status !== 'ok')
    .map(({ status, name, detail, fix }) => `${status} ${name}: ${detail} Fix: ${fix}`);
  return lines.join('\n');
}

async function wiredHome() {
  const box = homeWith();
  await box.json(['init']);
  return box;
}

describe('thrift doctor', () => {
  it('sends a new user to init, and writes nothing', async () => {
    const box = homeWith();
    expect(await complaints(box)).to.equal('warning Clients: No client is set up. Fix: Run "thrift init".');
    expect(box.snapshot()).to.deep.equal({});
  });

  it('is content after init, and replaces an index that is not a database', async () => {
    const box = await wiredHome();
    await box.json(['remember', 'Money is stored in cents.']);
    fs.writeFileSync(`${box.storePath}.index`, 'not a database'.repeat(100));
    const { code, stdout } = await box.run(['doctor']);
    expect(code).to.equal(0);
    expect(stdout)
      .to.match(/ok +Store +1 memory/)
      .and.match(/ok +Index/)
      .and.not.include('Fix');
  });

  it('finds wiring that is stale or unreadable', async () => {
    const box = await wiredHome();
    writeFiles(box.home, {
      '.claude.json': box.read('.claude.json').replace(thriftBin, '/gone/bin/thrift.cjs'),
      '.cursor/mcp.json': '{',
    });
    expect(await complaints(box))
      .to.match(/problem Claude Code: Pointing at another copy.*Fix: Run "thrift init/)
      .and.match(/problem Cursor: .*not valid JSON.*Fix: Repair/);
  });

  it('names a fix for each fault in the data', async () => {
    const box = await wiredHome();
    writeFiles(box.thriftHome, {
      'memories.jsonl': 'torn\n',
      'memories.jsonl.index/x': '',
      'control.json': '{"killSwitch":true}',
    });
    await box.run(['pre-compact'], { input: '{' });
    await box.run(['session-context', '--budget', 'lots'], { input: '{}' });
    expect(await complaints(box, { env: { THRIFT_DISABLED_HOOKS: 'context-watch' } }))
      .to.match(/Store: .*1 unreadable line.*Fix: Run "thrift compact"/)
      .and.match(/problem Index: .*Fix: Delete it/)
      .and.match(/Controls: The kill switch.*Fix: Run "thrift panel kill off"/)
      .and.match(/Hooks: Switched off: context-watch/)
      .and.match(/Hook errors: session-context .*--budget.*Fix: Correct that flag/)
      .and.match(/Hook errors: pre-compact failed 1 time.*Fix: Check the command/);
  });

  it('finds a home that cannot be written', async () => {
    expect(await complaints(homeWith({ '.thrift': '' }))).to.match(/problem Store: Cannot write .*not a folder/);
  });

  it('follows the plugin from unlinked to doubled to sound, and knows that of 0.0.7', async () => {
    const box = await wiredHome();
    const launcher = installPlugin(box);
    expect(await complaints(box)).to.include('Fix: Run "npm link"');
    linkPackage(box);
    expect(await complaints(box)).to.include('paid for twice');
    await box.json(['init']);
    expect(await complaints(box)).to.equal('');
    fs.rmSync(launcher);
    expect(await complaints(box)).to.include('0.0.7');
  });
});
