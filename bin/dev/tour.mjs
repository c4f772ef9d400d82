import { argumentsOf, withExampleProject } from './example/project.mjs';

const STEPS = {
  'What does an example project resend with every request?': ['audit'],
  'Keep the rules for every task, and move the rest to topics. This plan is one that an agent wrote from --brief.': [
    'slim --plan ../plan.json --apply',
  ],
  'Remember what a session decided.': [
    'remember "Refunds over 200 euros need a second member of staff to approve." --tag payments',
    'remember "The catalogue import was moved to 03:00 UTC."',
  ],
  'Recall only what one task needs, and get a receipt.': ['recall "let staff refund part of an order" --budget 150'],
};

withExampleProject((thrift, read) => {
  for (const [at, [title, commands]] of Object.entries(STEPS).entries()) {
    console.log(`\n== ${at + 1}. ${title}`);
    for (const command of commands) console.log(`\n$ thrift ${command}\n${thrift(argumentsOf(command))}`);
    if (commands[0].startsWith('slim'))
      console.log(`\nCLAUDE.md is now:\n\n${read('CLAUDE.md').replace(/^/gm, '    ').trimEnd()}`);
  }
});
console.log('\nThe tour ran in a scratch folder and changed nothing else. Next, your own repository:');
console.log('  npm start -- audit --path PATH');
console.log('  npm start -- slim PATH/CLAUDE.md');
