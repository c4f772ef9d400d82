import { ThriftError } from '../base/errors.js';
import { isCount } from '../base/values.js';

const WHOLE = /^(\d+|\d{1,3}(,\d{3})+)$/;
const THOUSANDS = /^(\d+(?:\.\d{1,3})?) ?k$/i;

/** A budget as it was typed into a field: `5000`, `5,000` or `5k`. Null, for an empty field, is no cap. */
export function typedBudget(typed: string): number | null {
  const text = typed.trim();
  if (text === '') return null;
  const tokens = WHOLE.test(text)
    ? Number(text.replaceAll(',', ''))
    : Math.round(Number(THOUSANDS.exec(text)?.[1]) * 1000);
  if (isCount(tokens)) return tokens;
  const message = `The budget must be a whole number of tokens, such as 500 or 5k; got ${JSON.stringify(text)}.`;
  throw new ThriftError('invalid_budget', message);
}
