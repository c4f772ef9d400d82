// The view, its filters and its page all live in the address, so that a reload, Back and a bookmark keep them.
import { useSyncExternalStore } from 'react';
import { TABS } from '../wording.js';

export type Tab = (typeof TABS)[number];
export type Settings = Readonly<Record<string, string>>;

export interface Address {
  tab: Tab;
  settings: Settings;
  /** The settings that go along to every view. */
  narrowing: Settings;
  /** An empty value removes a setting. The list goes back to its first page, unless the change names one. */
  change(changed: Settings, options?: { replaces: boolean }): void;
}

const given = (settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== ''));

export function hrefOf(tab: Tab, settings: Settings): string {
  const query = `${new URLSearchParams(given(settings))}`;
  return `#${tab.toLowerCase()}${query && `?${query}`}`;
}

function onHashChange(notify: () => void): () => void {
  window.addEventListener('hashchange', notify);
  return () => window.removeEventListener('hashchange', notify);
}

export function useAddress(): Address {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const [, name, query] = /^#?([^?]*)(.*)$/.exec(hash) ?? [];
  const tab = TABS.find((each) => each.toLowerCase() === name) ?? 'Overview';
  const settings = Object.fromEntries(new URLSearchParams(query));
  const { project = '', period = '' } = settings;
  const change: Address['change'] = (changed, options) => {
    const href = hrefOf(tab, { ...settings, offset: '', ...changed });
    history[options?.replaces ? 'replaceState' : 'pushState'](null, '', href);
    window.dispatchEvent(new Event('hashchange'));
  };
  return { tab, settings, narrowing: given({ project, period }), change };
}
