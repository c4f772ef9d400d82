// Runs this checkout on other builds of Node, which micromamba fetches from conda-forge.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect } from 'chai';
import { hookPayload } from '../support/hooks.js';
import { createSandbox, hookNames, repositoryRoot, thriftBin } from '../support/sandbox.js';

/** conda-forge's oldest build of each line that `engines` names, and Node 24. */
const SUPPORTED = ['20.19.3', '22.12.0', '24.16.0'];
const UNSUPPORTED = ['12.22.6', '20.18.1', '22.11.0'];
const startBin = path.join(repositoryRoot, 'bin', 'dev', 'start.mjs');

function installNode(version) {
  const prefix = path.join(os.tmpdir(), 'thrift-peers', `nodejs-${version}`);
  const node = path.join(prefix, 'bin', 'node');
  const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', `nodejs=${version}`];
  const { stderr = '' } = fs.existsSync(node) ? {} : spawnSync('micromamba', args, { encoding: 'utf8' });
  expect(fs.existsSync(node), stderr).to.equal(true);
  return node;
}

function onNode(version) {
  const box = createSandbox();
  const node = installNode(version);
  const PATH = `${path.dirname(node)}${path.delimiter}${box.env.PATH}`;
  const run = (args, input = '') =>
    spawnSync(node, args, { cwd: box.project, env: { ...box.env, PATH }, input, encoding: 'utf8' });
  const payload = hookPayload('session-start.startup', { cwd: box.project });
  return { box, PATH, run, hook: (name) => run([thriftBin, name], payload) };
}

describe('other versions of Node', function () {
  this.timeout(600_000);
  before(function () {
    if (spawnSync('micromamba', ['--version']).error) this.skip();
  });

  for (const version of SUPPORTED) {
    it(`${version} gives the tour, and runs a hook`, () => {
      const { run, hook } = onNode(version);
      const tour = run([startBin]);
      expect(tour.status, tour.stderr).to.equal(0);
      expect(tour.stdout).to.include('The tour ran');
      run([thriftBin, 'remember', 'Refunds need two approvals.', '--pin']);
      expect(hook('session-context').stdout).to.include('two approvals');
    });
  }

  for (const version of UNSUPPORTED) {
    const line = new RegExp(`^Thrift needs Node .* this is ${version}\\. Install Node 24\\.\\n$`);

    it(`${version} gets one line from a command, and from a hook, which exits 0`, () => {
      const { run, hook } = onNode(version);
      for (const args of [['remember', 'x'], ['doctor'], ['mcp']]) {
        const { status, stdout, stderr } = run([thriftBin, ...args]);
        expect({ status, stdout }).to.deep.equal({ status: 1, stdout: '' });
        expect(stderr).to.match(line);
      }
      for (const { status, stderr } of hookNames.map(hook)) {
        expect(status).to.equal(0);
        expect(stderr).to.match(line);
      }
    });

    it(`${version} is a problem to doctor, as the Node that the wiring runs`, async () => {
      const { box, PATH } = onNode(version);
      const { checks } = JSON.parse((await box.run(['doctor', '--json'], { env: { PATH } })).stdout);
      expect(checks[0]).to.include({ status: 'problem', fix: 'Install Node 24.' });
      expect(checks[0].detail).to.include(version);
    });
  }

  it('stops npm start with the same line', () => {
    expect(onNode('20.18.1').run([startBin]).stderr).to.match(/^Thrift needs Node [^\n]*\n$/);
  });
});
