import { Box, useApp, useStdout } from 'ink';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { Panel } from '../panel.js';
import { PERIODS, type Period, startOf } from '../periods.js';
import { KILL_SWITCH_EFFECT, projectSwitched, TABS } from '../wording.js';
import { Confirm } from './dialogs/confirm.js';
import { killBanner, narrowingRule, tabLine } from './header.js';
import { KeyboardContext, Keys, useKeyboard } from './keyboard.js';
import { type Hint, hintLines, Lines } from './lines.js';
import { after, type Shell, ShellContext, tryReading } from './shell.js';
import { wrap } from './text.js';
import { AgentsView } from './views/agents.js';
import { MemoriesView } from './views/memories.js';
import { OverviewView } from './views/overview.js';
import { ProjectsView } from './views/projects.js';
import { ReceiptsView } from './views/receipts.js';
import { TimelineView } from './views/timeline.js';
import { TopicsView } from './views/topics.js';

const SMALLEST = { columns: 40, rows: 14 };
const USUAL = { columns: 80, rows: 24 };

function useSize(): typeof USUAL {
  const { stdout } = useStdout();
  const [, redraw] = useState({});
  useEffect(() => {
    const onResize = (): void => redraw({});
    stdout.on('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { columns: stdout.columns || USUAL.columns, rows: stdout.rows || USUAL.rows };
}

const revisionOf = (panel: Panel): string => `${panel.revision()}@${Math.floor(Date.now() / 60_000)}`;

interface AppProps {
  readonly panel: Panel;
  readonly hasColour: boolean;
  readonly pollMs?: number;
}

export function App({ panel, hasColour, pollMs = 500 }: AppProps): ReactElement {
  const { exit } = useApp();
  const { columns, rows } = useSize();
  const [revision, setRevision] = useState(() => revisionOf(panel));
  const [tab, setTab] = useState(0);
  const [project, setProject] = useState<string>();
  const [period, setPeriod] = useState<Period>('all');
  const [drafts] = useState<Shell['drafts']>(new Map());
  const [overlay, setOverlay] = useState<{ dialog?: ReactElement; prompt?: ReactElement }>({});
  const [notice, setNotice] = useState<{ text: string; isError: boolean }>();
  useEffect(() => {
    const timer = setInterval(() => setRevision(revisionOf(panel)), pollMs);
    return () => clearInterval(timer);
  }, [panel, pollMs]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` stands for the files
  const { data: frame, error } = useMemo(() => tryReading(() => panel.frame()), [panel, revision]);

  const attempt: Shell['attempt'] = (change) => {
    const { data: done = '', error: refusal } = tryReading(change);
    setNotice({ text: refusal ?? done, isError: refusal !== undefined });
    setRevision(revisionOf(panel));
    return refusal === undefined;
  };
  const isKilled = frame?.killSwitch ?? false;
  const flipKillSwitch = (): string => {
    panel.owner.setKillSwitch(!isKilled);
    return `Kill switch is ${isKilled ? 'off' : 'on'}.`;
  };
  const askToKill = (): void =>
    setOverlay({
      dialog: (
        <Confirm
          question="Turn the kill switch on?"
          effect={KILL_SWITCH_EFFECT}
          action="turn on"
          change={flipKillSwitch}
        />
      ),
    });

  const isTooSmall = columns < SMALLEST.columns || rows < SMALLEST.rows;
  const isActive = !overlay.dialog && !overlay.prompt;
  const step = (by: number) => (): void => setTab((at) => (at + by + TABS.length) % TABS.length);
  const listeners = useKeyboard(() => setNotice(undefined));
  const bindings = {
    ...Object.fromEntries(TABS.map((_, at) => [at + 1, () => setTab(at)])),
    tab: step(1),
    right: step(1),
    'shift+tab': step(-1),
    left: step(-1),
    r: () => setProject(after(project, [undefined, ...(frame?.projects ?? []).map(({ key }) => key)])),
    t: () => setPeriod(after(period, PERIODS) ?? 'all'),
    K: () => (isKilled ? attempt(flipKillSwitch) : askToKill()),
    q: () => exit(),
  };

  const width = Math.max(SMALLEST.columns, columns) - 2;
  const fault = error ?? frame?.controlsFault;
  const off = frame?.projects.filter(({ key, off }) => off && (project ? key === project : tab === 0)) ?? [];
  const header = [
    tabLine(tab, width),
    narrowingRule(project, period, width),
    ...(isKilled ? [killBanner(width)] : []),
    ...(off.length > 0
      ? [[{ text: projectSwitched(off.map(({ name }) => name).join(', '), true), tone: 'cost' as const }]]
      : []),
    ...(fault ? wrap(fault, width, { tone: 'loss', bold: true }).slice(0, 4) : []),
  ];
  const hints: Hint[] = [
    ['tab', 'view'],
    ['K', isKilled ? 'kill switch off' : 'kill switch'],
    ['q', 'quit'],
  ];
  const noticeLines = notice
    ? wrap(notice.text, width, { tone: notice.isError ? 'loss' : 'gain', bold: true }).slice(0, 4)
    : [];
  const footer = notice || !isActive ? noticeLines : hintLines(hints, width);
  const shell: Shell = {
    panel,
    revision,
    now: Date.now(),
    narrowing: { project, since: startOf(period, Date.now()) },
    showProject: (chosen) => {
      setProject(chosen);
      setTab(0);
    },
    drafts,
    hasColour,
    width,
    isActive: isActive && !isTooSmall,
    attempt,
    height: rows - header.length - footer.length - (overlay.prompt ? 1 : 0),
    open: (dialog) => setOverlay({ dialog }),
    ask: (prompt) => setOverlay({ prompt }),
    close: () => setOverlay({}),
  };
  const views = {
    Overview: <OverviewView />,
    Agents: <AgentsView />,
    Memories: <MemoriesView />,
    Receipts: <ReceiptsView />,
    Timeline: <TimelineView />,
    Topics: <TopicsView />,
    Projects: <ProjectsView />,
  };

  // What is hidden stays mounted, so that it keeps its selection and any typed text.
  return (
    <KeyboardContext value={listeners}>
      <ShellContext value={shell}>
        <Keys bindings={bindings} isActive={isActive} />
        {isTooSmall && (
          <Lines lines={wrap(`Make the window at least ${SMALLEST.columns}×${SMALLEST.rows}, or press q.`, columns)} />
        )}
        <Box flexDirection="column" paddingX={1} height={rows} display={isTooSmall ? 'none' : 'flex'}>
          <Lines lines={header} />
          <Box flexDirection="column" height={shell.height} display={overlay.dialog ? 'none' : 'flex'}>
            {views[TABS[tab] ?? 'Overview']}
          </Box>
          <ShellContext value={{ ...shell, isActive: true }}>{overlay.dialog}</ShellContext>
          <Lines lines={footer} />
          {overlay.prompt}
        </Box>
      </ShellContext>
    </KeyboardContext>
  );
}
