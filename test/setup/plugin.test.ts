import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { packageVersion } from '../../src/lib/base/package.js';
import { servedHook } from '../../src/lib/clients/claude-code/served-hook.js';
import { readWiring } from '../../src/lib/setup/wiring.js';
import { hookNames, hookPayload } from '../support/hooks.js';
import { writeFiles } from '../support/sandbox.js';
import { homeWith, installPlugin, linkPackage, pluginSource, wireAsRelease } from './support.js';

const pluginFile = (name) => fs.readFileSync(path.join(pluginSource, name), 'utf8');
const preCompact = async (box, bin) =>
  (await box.run(['pre-compact'], { bin, input: hookPayload('pre-compact.auto') })).stdout;

describe('the plugin', () => {
  it('wires the same hooks as init, and every hook there is', () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code expands it
    const { hooks } = readWiring('claude-code', '${CLAUDE_PLUGIN_ROOT}/launch.cjs');
    // In double quotes, so that a shell expands the variable where the client has not.
    const own = JSON.parse(pluginFile('hooks/hooks.json').replaceAll('\\"', "'")).hooks;
    const served = (event, hook) => servedHook(event, hook, 'plugin:thrift-memory:thrift');
    const formOf = (event) => (handler) => served(event, handler.command.split(' ').at(-1)) ?? handler;
    for (const [event, groups] of Object.entries(hooks))
      expect(own[event]).to.deep.equal(groups.map((group) => ({ ...group, hooks: group.hooks.map(formOf(event)) })));
    expect(own).to.have.keys(Object.keys(hooks));
    const wired = Object.values(hooks)
      .flat()
      .flatMap((group) => group.hooks.map(({ command }) => command.split(' ')[2]));
    expect([...new Set(wired)]).to.have.members(hookNames);
  });

  it("has the package's version, since Claude Code updates a plugin only when that changes", () => {
    expect(JSON.parse(pluginFile('.claude-plugin/plugin.json')).version).to.equal(packageVersion());
  });

  it('runs the package that it lies in', async () => {
    expect(await preCompact(homeWith(), path.join(pluginSource, 'launch.cjs'))).to.include('Keep in the summary');
  });

  it('passes over 0.0.7 on the way to an installed package', async () => {
    const box = homeWith({
      'old/package.json': '{"name":"thrift-memory","bin":{"thrift-memory":"dist/cli.js"}}',
      'old/dist/cli.js': '',
      'old/bin/launch.cjs': 'console.log("the wrong package")',
    });
    fs.mkdirSync(path.join(box.home, 'first'));
    fs.symlinkSync(path.join(box.home, 'old', 'dist', 'cli.js'), path.join(box.home, 'first', 'thrift-memory'));
    box.env.PATH = [path.join(box.home, 'first'), box.env.PATH].join(path.delimiter);
    linkPackage(box);
    expect(await preCompact(box, installPlugin(box))).to.include('Keep in the summary');
  });

  it('says once how to install a missing package, and exits 0', async () => {
    const box = homeWith();
    const options = { bin: installPlugin(box), env: { CLAUDE_PLUGIN_DATA: path.join(box.home, 'data') } };
    expect(await box.run(['pre-compact'], options)).to.include({ code: 0, stdout: '' });
    expect(JSON.parse((await box.run(['session-context'], options)).stdout).systemMessage).to.include('npm link');
    expect(await box.run(['session-context'], options)).to.include({ code: 0, stdout: '' });
    expect((await box.run(['mcp'], options)).stderr).to.include('npm link');
  });

  it('leaves a hook to the wiring of init, as long as that can run', async () => {
    const box = homeWith({ '.claude/settings.json': '\ufeff{}\r\n' });
    const launcher = path.join(pluginSource, 'launch.cjs');
    await box.json(['init']);
    expect(await preCompact(box, launcher)).to.equal('');
    wireAsRelease(box);
    expect(await preCompact(box, launcher)).to.equal('');
    writeFiles(box.home, {
      '.claude/settings.json': box.read('.claude/settings.json').replaceAll('thrift.cjs', 'gone/thrift.cjs'),
    });
    expect(await preCompact(box, launcher)).to.include('Keep in the summary');
  });
});
