import type { ReactElement } from 'react';
import { PROJECT_COLUMNS } from '../../columns.js';
import { emptyText } from '../../empty.js';
import { pageOf } from '../../pages.js';
import type { ProjectFigures } from '../../views.js';
import {
  netBreakdown,
  OFF_EFFECT,
  PROJECTS_MEANING,
  projectSwitched,
  UNATTRIBUTED,
  UNATTRIBUTED_MEANING,
} from '../../wording.js';
import { Confirm } from '../dialogs/confirm.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'show only this project'],
  ['o', 'turn off or on'],
];

const details = (project: ProjectFigures, width: number): Line[] => [
  ...wrap(project.path ?? UNATTRIBUTED_MEANING, width, { bold: true }),
  ...wrap(`${netBreakdown(project)}.`, width),
  ...(project.off ? wrap(`Off. ${OFF_EFFECT}`, width, { tone: 'cost' }) : []),
  ...wrap(PROJECTS_MEANING, width, { tone: 'muted' }),
];

export function ProjectsView(): ReactElement {
  const { panel, narrowing, isActive, attempt, open, showProject } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({
    rows: layout.rows,
    load: (model, page) => pageOf(model.projects(page), page),
    idOf: ({ path }) => path ?? '',
  });
  const project = list.selected;

  const flip = ({ name, path, off }: ProjectFigures): void => {
    if (path === null) return;
    const change = (): string => {
      panel.switchProject(path, !off);
      return projectSwitched(name, !off);
    };
    if (off) attempt(change);
    else
      open(<Confirm question={`Turn Thrift off in ${name}?`} effect={OFF_EFFECT} action="turn off" change={change} />);
  };
  const projectKeys = project && { return: () => showProject(project.path ?? UNATTRIBUTED), o: () => flip(project) };
  useKeys({ ...list.keys, ...projectKeys }, isActive);
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={PROJECT_COLUMNS}
      details={details}
      whenEmpty={emptyText('projects', narrowing)}
    />
  );
}
