import { SESSION_ID, writeConversation } from './example/conversation.mjs';
import { argumentsOf, withExampleProject } from './example/project.mjs';

let stepCount = 0;
const step = (title) => console.log(`\n== ${++stepCount}. ${title}`);
const indented = (text) => text.replace(/^/gm, '    ').trimEnd();

function show(thrift, ...commands) {
  for (const command of commands) console.log(`\n$ thrift ${command}\n${thrift(argumentsOf(command))}`);
}

withExampleProject((thrift, _read, { home, project }) => {
  const transcript = writeConversation(home, project);
  step('An invented conversation in Claude Code grew to 350,000 tokens. What would have made it cheaper?');
  show(thrift, 'tune');

  step('The client now compacts, and its summary keeps no message word for word. Its hook calls Thrift.');
  const payload = { hook_event_name: 'SessionStart', source: 'compact', session_id: SESSION_ID, cwd: project };
  const input = JSON.stringify({ ...payload, transcript_path: transcript });
  const { systemMessage, hookSpecificOutput } = JSON.parse(thrift(['session-context'], input));
  console.log(`\nYou see:\n\n${indented(systemMessage)}`);
  console.log(`\nThe agent gets:\n\n${indented(hookSpecificOutput.additionalContext)}`);
});

withExampleProject((thrift, read) => {
  step('What else does the project resend with every request?');
  show(thrift, 'audit');
  step(
    'Keep the rules for every task, and move the rest to topics. This plan is one that an agent wrote from --brief.',
  );
  show(thrift, 'slim --plan ../plan.json --apply');
  console.log(`\nCLAUDE.md is now:\n\n${indented(read('CLAUDE.md'))}`);
  step('Remember what a session decided.');
  show(
    thrift,
    'remember "Refunds over 200 euros need a second member of staff to approve." --tag payments',
    'remember "The catalogue import was moved to 03:00 UTC."',
  );
  step('Recall only what one task needs, and get a receipt.');
  show(thrift, 'recall "let staff refund part of an order" --budget 150');
});
console.log('\nThe tour ran in a scratch folder and changed nothing else. Next, your own sessions and repository:');
console.log('  npm start -- tune');
console.log('  npm start -- audit --path PATH');
