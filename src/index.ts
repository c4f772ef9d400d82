// The public library. Whatever is exported here must keep working in every later release.
export { ThriftError } from './lib/base/errors.js';
export { InMemoryMeter } from './lib/library/in-memory-meter.js';
export { JsonlStore, type JsonlStoreOptions } from './lib/library/jsonl-store.js';
export { ThriftMcpServer, type ThriftMcpServerOptions } from './lib/library/mcp-server.js';
export { ScopedRetriever, type ScopedRetrieverOptions } from './lib/library/scoped-retriever.js';
export type {
  AgentRollup,
  MemoryInput,
  MeterEvent,
  RecallArgs,
  RecalledMemory,
  RecallQuery,
  RecallResult,
  RememberArgs,
  SearchMemoryArgs,
} from './lib/library/types.js';
export type { MemoryRecord, Scope } from './lib/store/record.js';
