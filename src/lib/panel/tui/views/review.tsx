import { type ReactElement, useState } from 'react';
import { mergeEffect } from '../../../memory/review/finding.js';
import type { FindingView, MemoryView } from '../../views.js';
import { FINDING_NAMES, NOTHING_TO_REVIEW } from '../../wording.js';
import { Confirm } from '../dialogs/confirm.js';
import { Editor } from '../dialogs/editor.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import type { Column } from '../table.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';
import { memoryKeys, undoLine } from './memory-actions.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['y', 'keep'],
  ['m', 'merge'],
  ['space', 'the other one'],
  ['e', 'edit'],
  ['x', 'delete'],
  ['u', 'undo'],
  ['v', 'all memories'],
];

const COLUMNS: Column<FindingView>[] = [
  { title: 'Finding', cell: ({ kind }) => ({ text: FINDING_NAMES[kind], tone: 'cost' }) },
  { title: 'Memory', fills: 16, cell: ({ memories }) => memories.at(-1)?.text ?? '' },
];

export function Review({ onBack }: { readonly onBack: () => void }): ReactElement {
  const shell = useShell();
  const { panel, isActive, attempt, open } = shell;
  const [isNewer, setNewer] = useState(false);
  const layout = useListLayout(HINTS, 2);
  const list = useList({ rows: layout.rows, load: (model, page) => model.review(page), idOf: ({ id }) => id });
  const finding = list.selected;
  const chosen = finding?.memories.at(isNewer ? -1 : 0);

  const details = ({ reason, memories }: FindingView, width: number): Line[] => [
    ...wrap(reason, width, { tone: 'muted' }),
    ...memories.flatMap((memory) =>
      wrap(`${memory === chosen ? '›' : ' '} ${memory.shortId}  ${memory.text}`, width, { bold: memory === chosen }),
    ),
  ];
  const merge = (pair: [MemoryView, MemoryView], text: string): void =>
    open(
      <Confirm
        question="Merge the two into this text?"
        effect={mergeEffect(...pair)}
        quote={text}
        action="merge"
        change={() => panel.upkeep.merge(pair, text)}
      />,
    );
  const findingKeys = finding &&
    chosen && {
      ...memoryKeys([chosen], shell),
      e: () => open(<Editor memory={chosen} />),
      return: () => open(<Reader linesAt={(width) => details(finding, width)} />),
      ' ': () => setNewer(!isNewer),
      y: () => attempt(() => panel.upkeep.keep(finding.id)),
      m: () => finding.memories.length > 1 && merge(finding.memories as [MemoryView, MemoryView], chosen.text),
    };
  useKeys(
    { ...list.keys, ...findingKeys, u: () => attempt(() => panel.upkeep.undo()), v: onBack, escape: onBack },
    isActive,
  );
  const title = [{ text: 'Review: what is probably wrong, or dead weight', bold: true }];
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={COLUMNS}
      details={details}
      top={[title, undoLine(shell)]}
      whenEmpty={NOTHING_TO_REVIEW}
    />
  );
}
