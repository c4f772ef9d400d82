// What was said in a published transcript, worked out apart from Thrift's own readers: Claude Code's by walking back
// from the newest record along its parents, and Codex's from its notices.
import fs from 'node:fs';
import path from 'node:path';

const PAUSE_MS = 60 * 60 * 1000;
const FROM_CLIENT =
  /^(<[a-z_-]+[ >]|\[Request interrupted|\{"task_id|Implement the following plan:|## Code review guide|Operation stopped by|The user wants to clarify)/;

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));

function feedbackIn(refusal) {
  const said = refusal.split('the user said:\n')[1]?.split('\n\nNote: ')[0] ?? '';
  return said.includes('Questions asked:') ? (said.match(/(?<= Answer: ).*/g) ?? []) : said;
}

function claudeWords(record) {
  if (record.attachment?.commandMode === 'prompt') return blocksOf(record.attachment.prompt).map(({ text }) => text);
  if (record.type !== 'user' || record.isMeta || record.isCompactSummary) return [];
  return [
    ...Object.values(record.toolUseResult?.answers ?? {}),
    ...blocksOf(record.message.content).flatMap(({ text, content, is_error: isError }) => {
      if (isError && typeof content === 'string') return feedbackIn(content);
      return text?.startsWith('<command-') ? /<command-args>(.*)<\/command-args>/s.exec(text)?.[1] : text;
    }),
  ];
}

/** Where a parent is missing from the published copy, the record before stands in. */
function liveRecords(records) {
  const chain = records.filter(({ uuid, type }) => uuid && type !== 'progress');
  const places = new Map(chain.map(({ uuid }, at) => [uuid, at]));
  const live = new Set();
  for (let at = chain.length - 1; at >= 0; ) {
    live.add(chain[at]);
    const parent = places.get(chain[at].parentUuid ?? chain[at].logicalParentUuid);
    at = parent !== undefined && parent < at ? parent : at - 1;
  }
  // The results of parallel calls branch without being abandoned.
  const liveIds = new Set([...live].map(({ uuid }) => uuid));
  return chain.filter((record) => live.has(record) || (record.toolUseResult && liveIds.has(record.parentUuid)));
}

/** Older versions have a message sent mid-turn only in their queue. */
function absorbed(records) {
  const operations = records.filter(({ type }) => type === 'queue-operation');
  return operations
    .filter(({ operation }, at) => operation === 'enqueue' && operations[at + 1]?.operation === 'remove')
    .map(({ content }) => content)
    .filter((text) => typeof text === 'string' && !text.startsWith('/'));
}

const CLIENTS = {
  'claude-code': {
    typed: (records) => [...liveRecords(records).flatMap(claudeWords), ...absorbed(records)],
    /** All in the user's role that is certainly theirs, rewound or not. */
    theirs: (records) => [
      ...records.flatMap(claudeWords),
      ...records.flatMap((record) => (record.operation === 'enqueue' ? record.content : [])),
      ...records.flatMap((record) => Object.values(record.toolUseResult?.annotations ?? {}).map(({ notes }) => notes)),
    ],
    replyOf: (record) => (record.type === 'assistant' ? blocksOf(record.message.content)[0]?.text : undefined),
    isCompaction: ({ subtype }) => subtype === 'compact_boundary',
    promptOf: (record) => (record.type === 'user' && !record.toolUseResult ? claudeWords(record).at(-1) : undefined),
    callsOf: (record) =>
      blocksOf(record.type === 'assistant' ? record.message.content : []).flatMap(({ name, input }) =>
        name ? `${name} ${JSON.stringify(input)}` : [],
      ),
  },
  codex: {
    typed: (records) => records.flatMap((record) => CLIENTS.codex.promptOf(record) ?? []),
    theirs: (records) => [
      ...CLIENTS.codex.typed(records),
      ...records
        .filter(({ payload }) => String(payload?.output).startsWith('{"answers"'))
        .flatMap(({ payload }) => Object.values(JSON.parse(payload.output).answers).flatMap(({ answers }) => answers)),
    ],
    replyOf: ({ payload }) => (payload?.type === 'agent_message' ? payload.message : undefined),
    isCompaction: ({ type }) => type === 'compacted',
    promptOf: ({ payload }) =>
      payload?.type === 'user_message' ? payload.message.split('## My request for Codex:\n').at(-1) : undefined,
    callsOf: ({ payload }) => (payload?.name ? [`${payload.name} ${payload.arguments ?? payload.input}`] : []),
  },
};

const cleaned = (texts) =>
  texts
    .filter((text) => typeof text === 'string' && text.trim() && !FROM_CLIENT.test(text.trim()))
    .map((text) => text.trim());

function parsed(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

/** Each place in a transcript where it was compacted, or where its user came back after an hour. */
function* cutsIn(file, client) {
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const records = lines.map(parsed);
  if (records[0].payload?.source?.subagent || records.find(({ uuid }) => uuid)?.isSidechain) return;
  const reader = CLIENTS[client];
  let repliedAt;
  for (const [at, record] of records.entries()) {
    const [prompt] = cleaned([reader.promptOf(record)]);
    const isPause = prompt && Date.parse(record.timestamp) - repliedAt > PAUSE_MS;
    if (prompt) repliedAt = undefined;
    if (reader.replyOf(record)) repliedAt = Date.parse(record.timestamp);
    if (!isPause && !reader.isCompaction(record)) continue;
    // Codex has written its compaction when the hook runs, and Claude Code has not.
    const end = !isPause && client === 'codex' ? at + 1 : at;
    const before = records.slice(0, end);
    const after = records.slice(at + 1);
    const turnEnd = after.findIndex((later, place) => place > 3 && cleaned([reader.promptOf(later)]).length > 0);
    const next = after.slice(0, turnEnd < 0 ? undefined : turnEnd);
    yield {
      kind: isPause ? 'pause' : 'compaction',
      client,
      name: path.basename(file),
      text: `${lines.slice(0, end).join('\n')}\n`,
      typed: cleaned(reader.typed(before)),
      theirs: cleaned(reader.theirs(before)),
      replies: cleaned(before.map(reader.replyOf)),
      kept: (record.payload?.replacement_history ?? []).flatMap(({ content }) =>
        blocksOf(content).map(({ text }) => text),
      ),
      summary: after.slice(0, 12).find((later) => later.isCompactSummary)?.message.content,
      prompt,
      next: next
        .flatMap((later) => [
          reader.promptOf(later) && `USER: ${reader.promptOf(later)}`,
          reader.replyOf(later),
          ...reader.callsOf(later),
        ])
        .filter(Boolean),
    };
  }
}

export function* cutsOf(homes) {
  for (const name of fs.readdirSync(homes, { recursive: true }).sort()) {
    if (!name.endsWith('.jsonl') || name.includes('subagents')) continue;
    for (const cut of cutsIn(path.join(homes, name), name.includes('.codex') ? 'codex' : 'claude-code'))
      yield { ...cut, home: name.split(path.sep)[0] };
  }
}
