import fs from 'node:fs';
import { expect } from 'chai';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { readJsonLines, thriftBin } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { createDesk, NOTEBOOK, stamped } from './desk.js';

describe('the notebook tools', () => {
  afterEach(closeMcpClients);

  it('read, write, append and search', async () => {
    const desk = createDesk();
    const { call } = await connectMcp(desk);
    const reply = async (tool, args) => (await call(tool, { agent: 'Scout', ...args })).text;
    expect((await call('memory_read')).text).to.equal('No notebook for unknown yet.');
    expect(await reply('memory_append', { entry: 'Use Zod.' })).to.match(/\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\]: Use Zod/);
    expect(await reply('memory_search', { query: 'zod' })).to.equal('1 match for scout.\n[MEMORY.md]\n4: Use Zod.');
    expect(await reply('memory_write', { content: stamped(60) })).to.match(
      /Removed 3 lines.*Moved \d+ lines to .*archive/,
    );
    expect(await reply('memory_search', { query: 'begins' })).to.include('40 more not shown');
    expect(await reply('memory_read', {})).to.equal(
      `Notebook of scout: 157 lines. Older entries are archived; search finds them.\n\n${desk.textOf()}`,
    );

    const partial = await reply('memory_read', { tokenBudget: 60 });
    expect(partial).to.match(/older lines left out for the budget.*do not rewrite/);
    expect(readJsonLines(desk.meterPath).at(-1)).to.include({ via: 'mcp', netTokens: -referenceTokens(partial) });
    expect(await call('memory_write', { agent: 'scout', content: '# Short' })).to.include({ isError: true });
  });

  it('take at most 950 tokens with the memory tools, and can be offered alone', async () => {
    const desk = createDesk();
    const [all, memory, notebook] = await Promise.all(
      [[], ['--tools', 'memory'], ['--tools=notebook']].map(async (flags) => {
        const { client } = await connectMcp(desk, { args: [thriftBin, 'mcp', ...flags] });
        return (await client.listTools()).tools;
      }),
    );
    expect(referenceTokens(JSON.stringify(all))).to.be.at.most(950);
    expect(all)
      .to.have.length(8)
      .and.deep.equal([...memory, ...notebook]);
    expect(notebook.map(({ name }) => name).join()).to.equal('memory_read,memory_write,memory_append,memory_search');
  });

  it('lose nothing to 8 processes appending at once, and leave no lock in the project', async () => {
    const desk = createDesk();
    const servers = await Promise.all(Array.from({ length: 8 }, () => connectMcp(desk)));
    const entries = servers.map((_, server) => Array.from({ length: 15 }, (_, at) => `Server ${server}, entry ${at}.`));
    await Promise.all(
      servers.flatMap(({ call }, at) => entries[at].map((entry) => call('memory_append', { agent: 'scout', entry }))),
    );
    const written = (desk.textOf() + desk.textOf('MEMORY.archive.md')).match(/^Server.*/gm);
    expect(written).to.have.members(entries.flat());
    expect(fs.readdirSync(desk.fileAt('.'))).to.have.members(['MEMORY.md', 'MEMORY.archive.md']);
  }).timeout(60_000);
});

describe('thrift notebook', () => {
  it('puts the text on stdout and its remarks on stderr', async () => {
    const { run, json } = createDesk({ [NOTEBOOK]: 'old\n' });
    const agent = ['--agent', 'scout'];
    const written = await json(['notebook', 'write', '-', '--backup', ...agent], { input: '# Scout\n' });
    expect(written).to.include({ lines: 1, removedLines: 1, backupPath: `${NOTEBOOK}.backup` });
    expect((await run(['notebook', 'append', 'Red \x1b[31mtext', ...agent])).stdout).to.include('Added for scout');
    const { stdout, stderr } = await run(['notebook', 'read', ...agent]);
    expect(stdout).to.match(/^# Scout\n\n## \[.*\]\nRed \ufffd\[31mtext\n$/);
    expect(stderr).to.equal('Notebook of scout: 4 lines.\n');
    expect((await run(['notebook', 'search', 'SCOUT', ...agent])).stdout).to.equal('[MEMORY.md]\n1: # Scout\n');
  });
});
