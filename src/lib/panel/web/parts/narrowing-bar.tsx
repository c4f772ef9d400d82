import type { ReactElement } from 'react';
import { PERIOD_NAMES, PERIODS } from '../../periods.js';
import type { Frame } from '../../views.js';
import { useAddress } from '../address.js';

export function NarrowingBar({ projects }: Pick<Frame, 'projects'>): ReactElement {
  const { narrowing, change } = useAddress();
  const { project = '', period = 'all' } = narrowing;
  const hasNamesake = (name: string): boolean => projects.filter((each) => each.name === name).length > 1;
  const isUnlisted = project !== '' && !projects.some(({ key }) => key === project);
  return (
    <div className="narrowing">
      <select aria-label="Project" value={project} onChange={({ target }) => change({ project: target.value })}>
        <option value="">All projects</option>
        {isUnlisted && <option>{project}</option>}
        {projects.map(({ name, key, off }) => (
          <option key={key} value={key}>
            {hasNamesake(name) ? key : name}
            {off && ' (off)'}
          </option>
        ))}
      </select>
      <select
        aria-label="Period"
        value={period}
        onChange={({ target }) => change({ period: target.value === 'all' ? '' : target.value })}
      >
        {PERIODS.map((each) => (
          <option key={each} value={each}>
            {PERIOD_NAMES[each]}
          </option>
        ))}
      </select>
    </div>
  );
}
