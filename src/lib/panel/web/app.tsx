import { type ReactElement, useEffect } from 'react';
import type { Frame } from '../views.js';
import { TABS } from '../wording.js';
import { hrefOf, type Tab, useAddress } from './address.js';
import { UNREACHABLE } from './api.js';
import { useLive, useView } from './live.js';
import { Fault } from './parts/basics.js';
import { KillBanner, KillSwitch } from './parts/kill-switch.js';
import { NarrowingBar } from './parts/narrowing-bar.js';
import { SkipToPager } from './parts/pager.js';
import { ThemeButton } from './parts/theme-button.js';
import { AgentsView } from './views/agents.js';
import { MemoriesView } from './views/memories.js';
import { OverviewView } from './views/overview.js';
import { OffNotice, ProjectsView } from './views/projects.js';
import { ReceiptsView } from './views/receipts.js';
import { TimelineView } from './views/timeline.js';
import { TopicsView } from './views/topics.js';

const VIEWS: Record<Tab, () => ReactElement> = {
  Overview: OverviewView,
  Agents: AgentsView,
  Memories: MemoriesView,
  Receipts: ReceiptsView,
  Timeline: TimelineView,
  Topics: TopicsView,
  Projects: ProjectsView,
};

export function App(): ReactElement {
  const { tab, narrowing } = useAddress();
  const { isOnline } = useLive();
  const { data: frame, error } = useView<Frame>('frame');
  const isKilled = frame?.killSwitch ?? false;
  const View = VIEWS[tab];

  useEffect(() => {
    document.title = `${isKilled ? 'Kill switch on · ' : ''}${tab} · Thrift`;
  }, [isKilled, tab]);

  return (
    <>
      <SkipToPager />
      <header className="top">
        {isKilled && <KillBanner />}
        <div className="bar">
          <span className="brand">
            <img src="/icon.svg" alt="" width={26} height={26} /> Thrift
          </span>
          <nav aria-label="Views">
            {TABS.map((each) => (
              <a key={each} href={hrefOf(each, narrowing)} aria-current={each === tab ? 'page' : undefined}>
                {each}
              </a>
            ))}
          </nav>
          <div className="tools">
            <span className={isOnline ? 'pulse' : 'pulse offline'}>{isOnline ? 'Live' : 'Offline'}</span>
            <ThemeButton />
            <KillSwitch isOn={isKilled} />
          </div>
        </div>
      </header>
      <main>
        <div className="title">
          <h1>{tab}</h1>
          {frame && <NarrowingBar projects={frame.projects} />}
        </div>
        <Fault message={isOnline ? (error ?? frame?.controlsFault) : UNREACHABLE} />
        {frame && <OffNotice projects={frame.projects} />}
        {frame && <View />}
      </main>
    </>
  );
}
