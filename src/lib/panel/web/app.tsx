import { type ReactElement, useEffect, useSyncExternalStore } from 'react';
import type { Overview } from '../views.js';
import { offNotice, TABS } from '../wording.js';
import { UNREACHABLE } from './api.js';
import { useLive, useView } from './live.js';
import { Fault } from './parts/basics.js';
import { KillBanner, KillSwitch } from './parts/kill-switch.js';
import { ThemeButton } from './parts/theme-button.js';
import { AgentsView } from './views/agents.js';
import { MemoriesView } from './views/memories.js';
import { OverviewView } from './views/overview.js';
import { ReceiptsView } from './views/receipts.js';

type Tab = (typeof TABS)[number];

const hashOf = (tab: Tab): string => `#${tab.toLowerCase()}`;

function onHashChange(notify: () => void): () => void {
  window.addEventListener('hashchange', notify);
  return () => window.removeEventListener('hashchange', notify);
}

export function App(): ReactElement {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const tab = TABS.find((each) => hashOf(each) === hash) ?? 'Overview';
  const { isOnline } = useLive();
  const { data: overview, error } = useView<Overview>('overview');
  const isKilled = overview?.summary.killSwitch ?? false;
  const off = overview && offNotice(overview.summary);

  useEffect(() => {
    document.title = `${isKilled ? 'Kill switch on · ' : ''}${tab} · Thrift`;
  }, [isKilled, tab]);

  return (
    <>
      <header className="top">
        {isKilled && <KillBanner />}
        <div className="bar">
          <span className="brand">
            <img src="/icon.svg" alt="" width={26} height={26} /> Thrift
          </span>
          <nav aria-label="Views">
            {TABS.map((each) => (
              <a key={each} href={hashOf(each)} aria-current={each === tab ? 'page' : undefined}>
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
        <h1 className="unseen">{tab}</h1>
        <Fault message={isOnline ? (error ?? overview?.summary.controlsFault) : UNREACHABLE} />
        {off && <p className="advice">{off}</p>}
        {overview && tab === 'Overview' && <OverviewView {...overview} />}
        {overview && tab === 'Agents' && <AgentsView pricing={overview.summary.pricing} />}
        {tab === 'Memories' && <MemoriesView />}
        {tab === 'Receipts' && <ReceiptsView />}
      </main>
    </>
  );
}
