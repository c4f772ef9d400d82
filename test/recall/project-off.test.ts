import { expect } from 'chai';
import { isProjectOff } from '../../src/lib/accounting/controls.js';

describe('whether a project is off', () => {
  const offFor = (...projectsOff) => ({
    killSwitch: false,
    agentBudgets: new Map(),
    mutedAgents: new Set<string>(),
    projectsOff,
  });

  it('knows a repository by its id or its origin, at any path', () => {
    const controls = offFor({ id: 'a', origin: 'example.com/acme/shop', path: '/code/shop' });
    expect(isProjectOff(controls, { id: 'a', path: '/moved' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'b', origin: 'example.com/acme/shop', path: '/clone' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'b', path: '/code/blog' })).to.equal(false);
  });

  it('covers the subfolders of a plain folder, but no repository among them', () => {
    const controls = offFor({ path: '/notes' });
    expect(isProjectOff(controls, { path: '/notes/2026' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'a', path: '/notes/tool' })).to.equal(false);
  });
});
