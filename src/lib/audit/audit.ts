import fs from 'node:fs';
import { assumedPricing } from '../accounting/prices/pricing.js';
import { fileError, ThriftError } from '../base/errors.js';
import type { ClientId, Place } from '../clients/client.js';
import { clientsToShow } from '../clients/installed.js';
import { clientsWith } from '../clients/registry.js';
import { realPath } from '../disk/files.js';
import { isInside, portablePath } from '../disk/paths.js';
import { countTokens } from '../text/tokens.js';
import { clientCosts } from './costs.js';
import { findProblems } from './findings.js';
import { clientWithHistory, historyOf, projectConversations } from './history.js';
import { measure, measureProject } from './measured.js';
import { reportedPath } from './names.js';
import { nextStep, unloadStep } from './next-step.js';
import { type Assumptions, project } from './projection.js';
import type { AuditReport, Limit, NotebookCost } from './report.js';
import { rankBySaving } from './slimmable.js';
import type { Offers } from './standing/offers.js';
import { type ClientLoading, type Survey, surveyPlace } from './survey.js';
import { unloadedFiles } from './unloaded.js';

export interface AuditOptions extends Place, Partial<Assumptions> {
  /** Report on this client alone. */
  client?: ClientId;
  /** Show every client, and not only the user's. */
  allClients?: boolean;
  history?: boolean;
  maxTokens?: number;
  maxStandingTokens?: number;
  /** What the MCP servers answered, if they were probed. */
  offers?: Offers;
  /** Where the user will type the next command, if not in `cwd`. */
  shellFolder?: string;
}

export function requireFolder(folder: string): void {
  try {
    if (!fs.statSync(folder).isDirectory()) {
      throw new ThriftError('not_a_folder', `${folder} is a file. Give --path the folder where the agent is started.`);
    }
    fs.accessSync(folder, fs.constants.R_OK);
  } catch (error) {
    throw fileError('read', folder, error);
  }
}

function notebookCosts({ site, notebooks }: Survey): NotebookCost[] {
  return notebooks.map(({ agent, memory, definition, file }) => ({
    path: reportedPath(site, file.source.path),
    agent,
    tokens: countTokens(file.sentText()),
    definition: definition ? reportedPath(site, definition) : null,
    memory,
  }));
}

/** What each coding client loads when started in `cwd`, and what that costs. Writes nothing. */
export function auditProject(options: AuditOptions): AuditReport {
  const recorder = options.history ? clientWithHistory(options.client) : undefined;
  requireFolder(options.cwd);
  const survey = surveyPlace(options);
  const { site } = survey;
  const loadings = survey.loadings.filter(({ client }) => client.id === (options.client ?? client.id));
  const clients = clientCosts(site, loadings, options.offers);
  const root = site.gitRoot ?? site.cwd;
  const loaded = loadings.map(({ client, files }) => ({
    id: client.id,
    files: files.flatMap(({ source }) => (isInside(root, source.path) ? portablePath(root, source.path) : [])),
  }));
  const own = options.allClients ? undefined : clientsToShow(site, loaded);
  const shown = clients.filter(({ id }) => !own || own.includes(id) || id === recorder?.id);

  // The first wins a tie. One client's history says nothing about another.
  const focus = shown
    .filter(({ id }) => id === (recorder?.id ?? id))
    .reduce((most, it) => (it.startTokens > most.startTokens ? it : most));
  const conversations = recorder && projectConversations(recorder, site);
  const inFocus = clientsWith('history').find(({ id }) => id === focus.id);
  const measured = conversations ? measure(conversations) : inFocus && measureProject(inFocus, site);
  const pricing = options.pricePerMTok === undefined ? (measured?.pricing ?? assumedPricing()) : undefined;

  const focusLoading = loadings.find((loading) => loading.client.id === focus.id) as ClientLoading;
  const savings = rankBySaving(site, [focusLoading, ...loadings]);
  const next = nextStep(site, focusLoading, savings, realPath(options.shellFolder ?? site.cwd));
  const limitOn = (total: 'startTokens' | 'standingTokens', maxTokens: number | undefined): Limit | undefined =>
    maxTokens === undefined
      ? undefined
      : { maxTokens, exceededBy: clients.filter((client) => client[total] > maxTokens).map(({ id }) => id) };
  return {
    root: site.cwd,
    clients,
    shownClients: shown.map(({ id }) => id),
    unloaded: unloadedFiles(survey),
    notebooks: notebookCosts(survey),
    findings: findProblems(survey, loadings),
    projection: project(focus, options, pricing, measured),
    pricing,
    history: conversations && historyOf(conversations, focus.startTokens),
    savings,
    next: next.netSavedTokens ? next : (unloadStep(shown) ?? next),
    limit: limitOn('startTokens', options.maxTokens),
    standingLimit: limitOn('standingTokens', options.maxStandingTokens),
    warnings: [...site.disk.warnings],
  };
}
