import { sep } from 'node:path';
import { requireFolder } from '../audit/audit.js';
import { walkTree } from '../audit/tree.js';
import type { ClientId, Place } from '../clients/client.js';
import { Disk } from '../clients/disk.js';
import { clientsToShow } from '../clients/installed.js';
import { siteOf } from '../clients/site.js';
import type { PlannedFiles } from '../slim/slim.js';
import { readTopicFile } from '../topics/topic-file.js';
import { readCases } from './cases/read-cases.js';
import { CaseRunner } from './cases/run-cases.js';
import { deadBudgets, folderCosts, overBudget } from './cost/budgets.js';
import { compare, overGrowth, type Versions } from './cost/growth.js';
import { checkStanding } from './cost/standing.js';
import { replayHistory } from './history/history.js';
import type { CaseResult, CheckReport, Comparison, Finding, Problem } from './report.js';
import { commitSnapshot } from './repository/commit.js';
import { type Inventory, takeInventory } from './repository/inventory.js';
import type { Loads } from './repository/loads.js';
import { openRepository, type Repository } from './repository/repository.js';
import { Scenes } from './scenes.js';
import { oldWarnings } from './since-base.js';
import { isSilenced } from './soundness/silence.js';
import { checkSoundness } from './soundness/soundness.js';

export interface CheckOptions extends Place {
  /** Check for this client alone. */
  client?: ClientId;
  /** Show every client, and not only the user's. */
  allClients?: boolean;
  strict?: boolean;
  maxTokens?: number;
  maxStandingTokens?: number;
  base?: string;
  maxGrowth?: number;
  /** Replays the user's own transcripts too, against a plan that is not applied if one is given. */
  history?: { planned?: PlannedFiles };
}

function againstBase(
  repository: Repository,
  ref: string,
  maxGrowth: number | undefined,
): { base: Comparison; versions: Versions; problems: Problem[] } {
  const { git, loads } = repository;
  const { commit, snapshot } = commitSnapshot(loads.snapshot.root, git, ref);
  const versions = { before: repository.loadsOf(snapshot), after: loads };
  const base = { ref, commit, ...compare(versions) };
  return { base, versions, problems: maxGrowth === undefined ? [] : overGrowth(versions, base, maxGrowth) };
}

function topicsOf(
  { loads: { snapshot } }: Repository,
  { indexes }: Inventory,
  cases: readonly CaseResult[],
): Pick<CheckReport, 'topics' | 'indexOnlyTopics'> {
  const topics = snapshot.readAll([...new Set(indexes.flatMap((one) => one.topics.map(({ file }) => file)))]);
  const brought = new Set(cases.flatMap((one) => one.topics));
  const indexOnly = topics.filter(({ path, text }) => {
    const { paths, before, cues } = readTopicFile(text);
    return !paths && !before && !cues && !brought.has(snapshot.nameOf(path));
  });
  return { topics: topics.length, indexOnlyTopics: indexOnly.map(({ path }) => snapshot.nameOf(path)).sort() };
}

function shownClients(loads: Loads, options: CheckOptions): ClientId[] {
  if (options.allClients) return loads.clients.map(({ id }) => id);
  const loaded = loads.clients.map((client) => {
    const paths = new Set(
      loads.folders.flatMap((folder) => loads.of(client, folder).files).map(({ source }) => source.path),
    );
    return { id: client.id, files: [...paths].map((file) => loads.snapshot.nameOf(file)) };
  });
  return clientsToShow(siteOf(options), loaded);
}

const inOrder = (problems: readonly Problem[], severity: Finding['severity']): Finding[] =>
  problems
    .map((problem) => ({ severity, ...problem }))
    .sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));

/** Checks the whole repository around `cwd`. It writes nothing, and only `history` reads anything else. */
export function checkRepository(options: CheckOptions): CheckReport {
  requireFolder(options.cwd);
  const repository = openRepository(options, options.client);
  const { loads, settings } = repository;
  const { snapshot } = loads;
  const inventory = takeInventory(loads, settings.isIgnored);
  const cases = inventory.caseNames.flatMap((name) => readCases(snapshot, name));
  const growth = options.base === undefined ? undefined : againstBase(repository, options.base, options.maxGrowth);

  const runner = new CaseRunner(new Scenes(loads, inventory.indexes), inventory);
  const outcomes = cases.flatMap((one) => runner.run(one) ?? []);
  const results = outcomes.map(({ result }) => result);
  const folders = folderCosts(loads, settings.budgets, options.maxTokens);
  const standing =
    options.maxStandingTokens === undefined ? undefined : checkStanding(loads, options.maxStandingTokens);
  const tree = walkTree({ ...snapshot.siteIn('.'), disk: new Disk({ roots: [snapshot.root] }) });
  const soundness = checkSoundness(loads, inventory, tree);
  const isHeard = (problem: Problem): boolean => !isSilenced(snapshot, problem);
  const [faults, doubts] = [soundness.errors.filter(isHeard), soundness.warnings.filter(isHeard)];

  const errors = [
    ...faults,
    ...outcomes.flatMap(({ problems }) => problems),
    ...overBudget(loads, folders),
    ...(standing?.problems ?? []),
    ...(growth?.problems ?? []),
  ];
  const warnings = [...doubts, ...deadBudgets(loads, settings.budgets)];
  const old = growth && oldWarnings(warnings, growth.versions, tree, settings.budgets);
  const marked = warnings.map((warning) => (old?.has(warning) ? { ...warning, wasInBase: true } : warning));
  const findings = [...inOrder(errors, 'error'), ...inOrder(marked, options.strict ? 'error' : 'warning')];
  return {
    passed: findings.every(({ severity }) => severity !== 'error'),
    findings,
    shownClients: shownClients(loads, options),
    silenced: soundness.errors.length + soundness.warnings.length - faults.length - doubts.length,
    cases: results,
    ...topicsOf(repository, inventory, results),
    folders,
    standing: standing?.costs,
    base: growth?.base,
    history: options.history && replayHistory(repository, options, options.history.planned),
    warnings: [
      ...repository.warnings,
      ...[...snapshot.warnings].map((text) => text.replaceAll(snapshot.root + sep, '')),
    ],
  };
}
