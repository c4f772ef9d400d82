// Writes memories through the built library and prints each id once it is acknowledged.
import fs from 'node:fs';
import { JsonlStore } from '../../dist/index.js';

const [path, name, count, compactEvery] = process.argv.slice(2);
const store = new JsonlStore({ path });
for (let at = 1; at <= Number(count); at++) {
  fs.writeSync(1, `${store.add({ scope: 'org', text: `Fact ${at} from writer ${name}.` }).id}\n`);
  if (at % Number(compactEvery) === 0) store.compact();
}
