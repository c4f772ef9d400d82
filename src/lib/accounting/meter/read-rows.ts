import { isObject, parseJsonObject, textOf } from '../../base/values.js';
import { type ParsedLine, parseEntries } from '../../disk/parse-line.js';
import type { ProxyRow } from './proxy-row.js';
import { causeOf, piecesOf, topicsOf } from './read-grounds.js';
import type { MeterRow } from './rows.js';

/** A row as readers see it: checked, with the fields that proxied requests add. */
export type ReadRow = MeterRow & Pick<ProxyRow, 'model' | 'costUsd' | 'savedUsd'>;

/** The last moment whose year has four digits. */
const LATEST_TIME = Date.UTC(9999, 11, 31);
const ROW_START = /(?=\{"at":)/;

const textsOf = (value: unknown): string[] | undefined =>
  Array.isArray(value) ? value.filter((each) => typeof each === 'string') : undefined;

/** Bounded, so that no sum of them reaches Infinity. */
const numberOf = (value: unknown): number | undefined =>
  typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;

const oneOf = <Value>(value: unknown, allowed: readonly Value[]): Value | undefined =>
  allowed.includes(value as Value) ? (value as Value) : undefined;

function itemsOf(value: unknown): Record<string, number> | undefined {
  const isValid = isObject(value) && Object.values(value).every((tokens) => numberOf(tokens) !== undefined);
  return isValid ? (value as Record<string, number>) : undefined;
}

function projectOf(value: unknown): MeterRow['project'] {
  if (!isObject(value) || typeof value.path !== 'string') return undefined;
  return { id: textOf(value.id), origin: textOf(value.origin), path: value.path };
}

function parseRow(json: string, hasPieces = true): ReadRow | undefined {
  const logged = parseJsonObject(json);
  if (!logged || typeof logged.agentId !== 'string') return undefined;
  const isLedger = logged.kind === 'ledger';
  const injectedTokens = isLedger ? 0 : numberOf(logged.injectedTokens);
  const baselineTokens = isLedger ? 0 : numberOf(logged.baselineTokens);
  if (injectedTokens === undefined || baselineTokens === undefined) return undefined;
  const at = numberOf(logged.at) ?? 0;
  return {
    at: at >= 0 && at <= LATEST_TIME ? at : 0,
    agentId: logged.agentId,
    injectedTokens,
    baselineTokens,
    savedTokens: baselineTokens - injectedTokens,
    via: textOf(logged.via),
    kind: isLedger ? 'ledger' : undefined,
    netTokens: numberOf(logged.netTokens),
    netItems: itemsOf(logged.netItems),
    contextId: textOf(logged.contextId),
    project: projectOf(logged.project),
    client: textOf(logged.client),
    withheld: textOf(logged.withheld),
    budgetPressure: oneOf(logged.budgetPressure, ['none', 'low', 'high'] as const),
    memoryIds: textsOf(logged.memoryIds),
    pieces: hasPieces ? piecesOf(logged.pieces) : undefined,
    topics: topicsOf(logged.topics),
    cause: causeOf(logged.cause),
    transcript: textOf(logged.transcript),
    began: textOf(logged.began),
    loaded: textsOf(logged.loaded),
    mode: oneOf(logged.mode, ['full', 'thin'] as const),
    taskId: textOf(logged.taskId),
    outcome: textOf(logged.outcome),
    synthetic: typeof logged.synthetic === 'boolean' ? logged.synthetic : undefined,
    model: textOf(logged.model),
    costUsd: numberOf(logged.costUsd),
    savedUsd: numberOf(logged.savedUsd),
  };
}

export const parseRows = (line: string): ParsedLine<ReadRow> => parseEntries(line, parseRow, ROW_START);

/** Without their pieces, which no sum needs. */
export const parseRowsToSum = (line: string): ParsedLine<ReadRow> =>
  parseEntries(line, (json) => parseRow(json, false), ROW_START);
