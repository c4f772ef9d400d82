import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { ago, dollars } from '../../formats.js';
import type { Frame, Page, ProjectFigures } from '../../views.js';
import { NO_PROJECTS, OFF_EFFECT, projectSwitched, UNATTRIBUTED, UNATTRIBUTED_MEANING } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Empty, Fault, Net } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Column, Table } from '../parts/table.js';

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

export function ProjectsView(): ReactElement {
  const { narrowing } = useAddress();
  const { data: page, error } = usePage<Page<ProjectFigures>>('projects');
  if (!page) return <Fault message={error} />;

  const nets = page.items.map(({ netSavedTokens }) => netSavedTokens);
  const columns: Column<ProjectFigures>[] = [
    {
      title: 'Project',
      cell: ({ name, path, off }) => (
        <>
          <a href={hrefOf('Overview', { ...narrowing, project: path ?? UNATTRIBUTED })}>
            <bdi>{name}</bdi>
          </a>{' '}
          {off && <span className="badge loss">Off</span>}
          <bdi className="aside below">{path ?? UNATTRIBUTED_MEANING}</bdi>
        </>
      ),
    },
    { title: 'Net saving', cell: ({ netSavedTokens }) => <Net tokens={netSavedTokens} among={nets} /> },
    { title: 'Money', cell: ({ estimatedUsd }) => dollars(estimatedUsd) },
    { title: 'Runs', cell: ({ runs }) => formatCount(runs) },
    { title: 'Memories', cell: ({ memoryCount }) => formatCount(memoryCount) },
    { title: 'Last used', cell: ({ lastAt }) => (lastAt === null ? '–' : ago(lastAt, Date.now())) },
    {
      title: 'Thrift',
      look: 'controls',
      cell: ({ name, path, off }) => path !== null && <ProjectSwitch name={name} path={path} off={off} />,
    },
  ];
  return (
    <>
      <Fault message={error} />
      <PagedCard page={page} heading={<h2>{plural(page.total, 'project')}</h2>}>
        {page.total === 0 ? (
          <Empty title="No projects yet">{NO_PROJECTS}</Empty>
        ) : (
          <Table columns={columns} rows={page.items} keyOf={({ path }) => path ?? ''} />
        )}
      </PagedCard>
    </>
  );
}
