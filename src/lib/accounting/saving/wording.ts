// A saving in words, the same wherever it is shown. It runs in the browser too.
import { plural } from '../../text/display.js';
import { dollars, HALF_CENT, percent } from '../../text/figures.js';
import type { Saving, SavingSource } from './saving.js';

export const SOURCE_NAMES: Readonly<Record<SavingSource['id'], string>> = {
  tune: 'Tune',
  slim: 'Slim',
  unload: 'Unload',
  added: 'Added by Thrift',
};

/** `8% of the bill`. Slim's shares are small, so they keep a decimal. */
export function shareText(share: number): string {
  const size = Math.abs(share);
  if (size < 0.0005) return 'under 0.1% of the bill';
  return `${size < 0.0995 ? `${(size * 100).toFixed(1)}%` : percent(size)} of the bill`;
}

export function savingHeadline({ netUsd, share }: Pick<Saving, 'netUsd' | 'share'>): string {
  if (netUsd === null) return "What Thrift saved is unknown, because the model's price is.";
  const amount = netUsd < 0 ? `cost ${dollars(-netUsd)} more than it saved` : `saved ${dollars(netUsd)} net`;
  return `Thrift ${amount}${share === null ? '' : `, ${shareText(share)}`}.`;
}

export function sourceBasis({ basis, tokens = 0 }: SavingSource): string {
  if (basis === 'measured') return 'measured against a replay, at its low end';
  return `estimated from ${plural(Math.abs(tokens), 'token')}`;
}

export function shareBasis({ share, billUsd, since, unbilledUsd }: Saving): string {
  if (share === null) return 'No transcript has a bill to compare this with.';
  const against = share > 0 ? ', plus the saving' : '';
  const rest = ` It leaves out ${dollars(unbilledUsd)} from days or projects that have no transcript.`;
  return `The share is of the ${dollars(billUsd)} billed since ${since}${against}.${Math.abs(unbilledUsd) < HALF_CENT ? '' : rest}`;
}

/** The headline, and below it a line for each source. */
export function savingLines(saving: Saving): string[] {
  const widest = Math.max(...saving.sources.map(({ usd }) => dollars(usd).length));
  const lineOf = (source: SavingSource): string =>
    `  ${SOURCE_NAMES[source.id].padEnd(16)}${dollars(source.usd).padStart(widest)}  ${sourceBasis(source)}`;
  return [savingHeadline(saving), ...saving.sources.map(lineOf)];
}
