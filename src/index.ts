// The public library. Whatever is exported here must keep working in every later release.

export { InMemoryMeter } from './lib/api/in-memory-meter.js';
export { JsonlStore, type JsonlStoreOptions } from './lib/api/jsonl-store.js';
export { ThriftMcpServer, type ThriftMcpServerOptions } from './lib/api/mcp-server.js';
export { ScopedRetriever, type ScopedRetrieverOptions } from './lib/api/scoped-retriever.js';
export type {
  AgentRollup,
  MemoryInput,
  MeterEvent,
  RecallArgs,
  RecalledMemory,
  RecallQuery,
  RecallResult,
  RememberArgs,
  RemovalFilter,
  ReviewOptions,
  SearchMemoryArgs,
} from './lib/api/types.js';
export { ThriftError } from './lib/base/errors.js';
export type { Finding } from './lib/memory/review/finding.js';
export type { MemoryRecord, Scope } from './lib/memory/store/record.js';
