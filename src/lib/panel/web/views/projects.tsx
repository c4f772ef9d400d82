import { type ReactElement, useState } from 'react';
import { PROJECT_COLUMNS } from '../../columns.js';
import type { Frame, ProjectFigures } from '../../views.js';
import { OFF_EFFECT, PROJECTS_MEANING, projectSwitched, UNATTRIBUTED } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Dialog } from '../parts/dialog.js';
import { ListCard } from '../parts/list-card.js';
import { Table } from '../parts/table.js';

interface SwitchProps {
  readonly name: string;
  readonly path: string;
  readonly off: boolean;
}

function ProjectSwitch({ name, path, off }: SwitchProps): ReactElement {
  const { apply, attempt } = useLive();
  const [isAsking, setAsking] = useState(false);
  const [change, done] = [changes.switchProject(path, !off), projectSwitched(name, !off)];
  const label = off ? 'Turn on' : 'Turn off';
  return (
    <>
      <button
        type="button"
        aria-label={`${label} in ${name}`}
        onClick={() => (off ? apply(change, done) : setAsking(true))}
      >
        {label}
      </button>
      {isAsking && (
        <Dialog
          title={`Turn Thrift off in ${name}?`}
          action="Turn off"
          isDangerous
          onAction={(cancelled) => attempt(changes.switchProject(path, true), projectSwitched(name, true), cancelled)}
          onClose={() => setAsking(false)}
        >
          <p>{OFF_EFFECT}</p>
        </Dialog>
      )}
    </>
  );
}

/** Figures that have stopped moving must not look normal. */
export function OffNotice({ projects }: Pick<Frame, 'projects'>): ReactElement | null {
  const { tab, narrowing } = useAddress();
  const isShown = (key: string): boolean => (narrowing.project ? key === narrowing.project : tab === 'Overview');
  const names = projects.filter(({ key, off }) => off && isShown(key)).map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <p className="advice">
      {projectSwitched(names.join(', '), true)} {OFF_EFFECT}
    </p>
  );
}

const CONTROLS = {
  title: 'Thrift',
  of: ({ name, path, off }: ProjectFigures) => path !== null && <ProjectSwitch name={name} path={path} off={off} />,
};

export function ProjectsView(): ReactElement {
  const { narrowing } = useAddress();
  const linkOf = ({ path }: ProjectFigures): string =>
    hrefOf('Overview', { ...narrowing, project: path ?? UNATTRIBUTED });
  return (
    <ListCard<ProjectFigures> list="projects" hint={PROJECTS_MEANING}>
      {(rows) => (
        <Table
          columns={PROJECT_COLUMNS}
          rows={rows}
          keyOf={({ path }) => path ?? ''}
          linkOf={linkOf}
          controls={CONTROLS}
        />
      )}
    </ListCard>
  );
}
