import type { Place } from '../../lib/clients/client.js';
import { expandPath } from '../../lib/disk/paths.js';
import type { PlannedFiles } from '../../lib/slim/slim.js';

/** What `thrift slim` would write with these flags. Undefined if they ask for today's topics. */
export async function planToTry(
  flags: { plan?: string; file?: string },
  place: Place,
  notify: (text: string) => void,
): Promise<PlannedFiles | undefined> {
  if (flags.plan === undefined && flags.file === undefined) return undefined;
  const [{ SlimFile }, { obtainPlan }] = await Promise.all([
    import('../../lib/slim/slim.js'),
    import('../slim/plan-source.js'),
  ]);
  const file = new SlimFile(flags.file && expandPath(flags.file, place.env), place);
  const { plan } = await obtainPlan(file, { plan: flags.plan }, place.env, (text) =>
    notify(text.replace(/ --replan.*/, '')),
  );
  return file.job({ plan }).files();
}
