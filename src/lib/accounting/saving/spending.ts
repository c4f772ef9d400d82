// What each project and session cost, from the clients' transcripts.
import { grouped, sum } from '../../base/values.js';
import type { Conversation, Thread } from '../../conversations/conversation.js';
import { dayOf, timeZoneKey } from '../../conversations/days.js';
import { statOrNothing } from '../../disk/files.js';
import { belongsTo, findProject, type Project, type ProjectRef } from '../../disk/project.js';
import { billedUsd, type Standing, standingOf } from '../prices/requests.js';

interface Outline {
  firstAt: number;
  lastAt: number;
  peakTokens: number;
  compactions: number;
  /** What was billed on each local day, where the price is known. */
  days: [day: string, usd: number][];
}

/** With its sub-agents. */
export interface SessionSpending extends Outline {
  id: string;
  client: string;
}

export interface Spending {
  /** Its path is empty for transcripts that name no folder. */
  project: Project;
  startFolders: string[];
  standing: Standing[];
  sessions: SessionSpending[];
}

function outlineOf({ requests, asides, compactions }: Thread): Outline | null {
  const own = [...requests, ...asides].filter(({ isCopy }) => !isCopy).sort((a, b) => a.at - b.at);
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return null;
  const priced = own.filter((request) => billedUsd(request) !== undefined);
  return {
    firstAt: first.at,
    lastAt: last.at,
    peakTokens: requests.reduce((peak, { contextTokens }) => Math.max(peak, contextTokens), 0),
    compactions: compactions.length,
    days: [...grouped(priced, ({ at }) => dayOf(at))].map(([day, its]) => [day, sum(its, (it) => billedUsd(it) ?? 0)]),
  };
}

function sessionOf(conversations: readonly Conversation[]): SessionSpending[] {
  const parts = conversations
    .toSorted((a, b) => Number(!!a.agentType) - Number(!!b.agentType))
    .flatMap((conversation) => {
      const outline = conversation.remember('spending', timeZoneKey(), outlineOf);
      return outline ? { ...outline, id: conversation.sessionId, client: conversation.client } : [];
    });
  const [main] = parts;
  const lastAt = Math.max(...parts.map((part) => part.lastAt));
  return main ? [{ ...main, lastAt, days: parts.flatMap(({ days }) => days) }] : [];
}

export function spendingOf(conversations: readonly Conversation[]): Spending[] {
  return [...grouped(conversations, ({ project = '' }) => project)].map(([path, own]) => ({
    project: { ...(statOrNothing(path) && findProject(path)), path },
    startFolders: [...new Set(own.flatMap(({ startFolder }) => startFolder ?? []))],
    standing: own.flatMap(standingOf),
    sessions: [...grouped(own, ({ sessionId }) => sessionId).values()].flatMap(sessionOf),
  }));
}

/** Whether meter rows that name `ref` are of this project. */
export function isSpentIn({ project, startFolders }: Spending, ref: ProjectRef): boolean {
  const isSameRepository = !!project.gitFolder && belongsTo(ref, project, undefined);
  return project.path === ref.path || startFolders.includes(ref.path) || isSameRepository;
}

/** Null if no request from that day on has a known price. */
export function billOf(sessions: readonly SessionSpending[], sinceDay = ''): number | null {
  const billed = sessions.flatMap(({ days }) => days.filter(([day]) => day >= sinceDay));
  return billed.length > 0 ? sum(billed, ([, usd]) => usd) : null;
}
