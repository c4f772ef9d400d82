// The prompts of published Claude Code and Codex sessions, read in place. They are other people's, so none is kept.
import fs from 'node:fs';
import path from 'node:path';

/** What a client records as the user's message, though no prompt hook ran for it. */
const NOT_TYPED = /^(<(?!ide_)|\[Request interrupted|Caveat:)/;

function textIn(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}

function eventOf({ type, payload, message, isMeta, isSidechain, isCompactSummary }) {
  if (payload?.type === 'user_message') return { prompt: payload.message };
  if (payload?.type === 'agent_message') return { reply: payload.message };
  if (isMeta || isSidechain || isCompactSummary) return {};
  if (type === 'user') return { prompt: textIn(message?.content) };
  return type === 'assistant' ? { reply: textIn(message?.content) } : {};
}

function recordsIn(file) {
  return fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
}

/** Each session as its turns: `{ prompt, lastReply }`. What a fork repeats is marked `isRepeat`. */
export function sessionsIn(home) {
  const files = fs.readdirSync(home, { recursive: true }).filter((name) => /(?<!agent-\w+)\.jsonl$/.test(name));
  const seen = new Set();
  const sessions = files.sort().map((name) => {
    const records = recordsIn(path.join(home, name));
    if (records[0]?.payload?.source?.subagent) return [];
    const turns = [];
    let lastReply;
    for (const { prompt, reply } of records.map(eventOf)) {
      if (reply) lastReply = reply;
      if (!prompt?.trim() || NOT_TYPED.test(prompt.trim())) continue;
      const key = [turns.at(-1)?.prompt, prompt].join('\0');
      turns.push({ prompt, lastReply, isRepeat: seen.has(key) });
      seen.add(key);
      lastReply = undefined;
    }
    return turns;
  });
  return sessions.filter((turns) => turns.length > 0);
}
