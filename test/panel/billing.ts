import { Transcript } from '../../docs/images/source/transcript.mjs';

export const RECORD = '<thrift-record of="messages">Never touch the <b>ledger</b> table.</thrift-record>';
export const HANDOFF = '<thrift-record of="handoff">Rename the column.</thrift-record>';

/** An invented Claude Code session in `folder`, whose clock the test moves. */
export function sessionAt(box, folder, startAt, model = 'claude-sonnet-5-6') {
  const clock = { at: startAt };
  const transcript = Object.assign(new Transcript(box.home, folder, () => clock.at), { model });
  const work = (requests, bytes = 9000) => {
    for (let left = requests; left > 0; left--) {
      clock.at += 10_000;
      transcript.run('npm test', bytes);
    }
  };
  const recall = (additionalContext) =>
    transcript.hookOutput('SessionStart', JSON.stringify({ hookSpecificOutput: { additionalContext } }));
  return { transcript, clock, work, recall, id: transcript.id };
}

/** A handoff at request 1, a pause before request 101, and a compaction before request 121, recalled in two parts. */
export function longSession(box, startAt = Date.now() - 5 * 3_600_000) {
  const session = sessionAt(box, box.project, startAt);
  const { transcript, clock, work, recall } = session;
  recall(HANDOFF);
  transcript.prompt('Go on.');
  work(100);
  clock.at += 3 * 3_600_000;
  transcript.loseCache();
  work(20);
  transcript.compact('What happened so far. '.repeat(100));
  for (const requests of [1, 9]) {
    recall(RECORD);
    work(requests);
  }
  return session;
}
