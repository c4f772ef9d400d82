import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const ENTRY = 'Maps need a fake GPS.';
const NOTEBOOK = '.claude/agent-memory/qa/MEMORY.md';

async function appendedInWorktree(files) {
  const box = createSandbox(files);
  const cwd = path.join(box.root, 'wt');
  for (const args of [
    ['add', '.'],
    ['commit', '-qm', 'start'],
    ['worktree', 'add', cwd],
  ])
    box.git(args);
  await box.json(['notebook', 'append', ENTRY, '--agent', 'qa'], { cwd });
  return { box, cwd };
}

describe('a notebook in a worktree', () => {
  it('is recalled there, and outlives it', async () => {
    const { box, cwd } = await appendedInWorktree({ 'a.txt': '' });
    expect(memoryIn(box, cwd).recall('fake GPS', { agentId: 'qa' }).text).to.include(ENTRY);
    expect((await box.run(['notebook', 'read', '--agent', 'qa'], { cwd })).stdout).to.include(ENTRY);
    box.git(['worktree', 'remove', '--force', cwd]);
    expect((await box.run(['notebook', 'read', '--agent', 'qa'])).stdout).to.include(ENTRY);
  });

  it('changes with its branch where it is committed', async () => {
    const { box, cwd } = await appendedInWorktree({ [NOTEBOOK]: '# QA\n' });
    expect(fs.readFileSync(path.join(cwd, NOTEBOOK), 'utf8')).to.include(ENTRY);
    expect(box.git(['status', '--short'])).to.equal('');
  });
});
