import { argumentsOf, withExampleProject } from './example/project.mjs';

const STEPS = {
  'What does an example project resend with every request?': ['audit'],
  'Remember what a session decided.': [
    'remember "Refunds over 200 euros need a second member of staff to approve." --tag payments',
    'remember "The catalogue import was moved to 03:00 UTC."',
  ],
  'Recall only what one task needs, and get a receipt.': ['recall "let staff refund part of an order" --budget 150'],
};

withExampleProject((thrift) => {
  for (const [at, [title, commands]] of Object.entries(STEPS).entries()) {
    console.log(`\n== ${at + 1}. ${title}`);
    for (const command of commands) console.log(`\n$ thrift ${command}\n${thrift(argumentsOf(command))}`);
  }
});
console.log('\nThe tour ran in a scratch folder and changed nothing else. Next, your own repository:');
console.log('  npm start -- audit --path PATH');
