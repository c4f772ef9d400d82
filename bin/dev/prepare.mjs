// npm runs this when it packs the package or installs it from git. A global git install brings no dev dependencies,
// so they are fetched here.
import { ensureBuilt } from './ready.mjs';

ensureBuilt();
