import { sum } from '../base/values.js';
import type { LoadedFile, Site } from '../clients/client.js';
import { countTokens } from '../text/tokens.js';
import { reportedPath } from './names.js';
import type { ClientCost, FileCost, SectionCost } from './report.js';
import { sectionCosts } from './sections.js';
import { standingItems, totalOf } from './standing/items.js';
import { observe } from './standing/observed.js';
import type { Offers } from './standing/offers.js';
import type { ClientLoading } from './survey.js';

function remembering<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
}

/** Counts what each client loads. Several send the same text, which is measured once. */
export function clientCosts(site: Site, loadings: readonly ClientLoading[], offers?: Offers): ClientCost[] {
  const tokensOf = remembering(countTokens);
  const sectionsOf = remembering<SectionCost[]>(sectionCosts);

  const fileCost = ({ source, load, note, cut, sentText }: LoadedFile): FileCost => {
    const text = sentText();
    return {
      path: reportedPath(site, source.path),
      tokens: tokensOf(text),
      load,
      note,
      target: source.realPath === source.path ? undefined : reportedPath(site, source.realPath),
      cutTokens: cut && tokensOf(cut.text),
      sections: load === 'start' ? sectionsOf(text) : undefined,
    };
  };

  return loadings.map((loading) => {
    const { id, name, instructions } = loading.client;
    const files = loading.files.map(fileCost);
    const standing = standingItems(site, loading, observe(site, loading.client, offers), tokensOf);
    const descriptions = loading.inventory.definitions.map(({ kind, name, path, listing }) => ({
      kind,
      name,
      path: reportedPath(site, path),
      tokens: countTokens(listing),
    }));
    return {
      id,
      name,
      evidence: instructions.evidence,
      startTokens: sum(files, ({ load, tokens }) => (load === 'start' ? tokens : 0)),
      onDemandTokens: sum(files, ({ load, tokens }) => (load === 'start' ? 0 : tokens)),
      files,
      descriptionTokens: sum(descriptions, ({ tokens }) => tokens),
      descriptions,
      standingTokens: totalOf(standing),
      standing,
    };
  });
}
