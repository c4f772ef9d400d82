import { expect } from 'chai';
import { about, createProject } from '../slim/support.js';
import { newestText, occurrences, pluginFolder, requestText, requestTokens, runClaude } from './support/wire.mjs';

describe('slim on the wire', () => {
  it('takes from the request what its plan said', async () => {
    const project = createProject();
    const [before] = (await runClaude(project)).requests;
    const { movedTokens, indexTokens } = project.apply();
    const [after] = (await runClaude(project)).requests;
    expect([before, after].map((request) => occurrences(request, about('tide')))).to.deep.equal([1, 0]);
    expect(requestText(after)).to.include('Never edit a migration').and.include('- tides.md: Tides');
    // The client also lists the files that git sees as changed.
    expect(requestTokens(before) - requestTokens(after)).to.be.closeTo(movedTokens - indexTokens, 30);
  });

  it('has /thrift-slim cost nothing until it is used, and name a command that works', async () => {
    const command = `node "${pluginFolder}/launch.cjs" slim --brief`;
    const { requests } = await runClaude(createProject(), {
      prompts: ['hello', '/thrift-memory:thrift-slim'],
      args: ['--plugin-dir', pluginFolder, '--allowedTools', 'Bash'],
      script: [{ when: '--brief', tools: [{ name: 'Bash', input: { command } }] }],
    });
    expect(occurrences(requests[0], 'thrift-slim')).to.equal(0);
    expect(newestText(requests[1])).to.include(command.replace(' --brief', ''));
    expect(newestText(requests[2])).to.include('Answer with this JSON');
  });
});
