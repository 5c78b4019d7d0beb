// A record's name and a failure's reason are free text, in which a hidden value may stand.

import type { Row } from "../../../data/types.ts";
import { REDACTED } from "../../../screen/copier.ts";
import type { Redaction } from "../../../screen/redaction.ts";
import type { Twofold } from "./ledger.ts";

const TOLD_CHARS = 120;

const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The names of the hidden fields at any depth, and the values in them. */
function hiddenIn(holder: unknown, redaction: Redaction, isHidden = false): string[] {
  if (holder instanceof Date) return isHidden ? [`${holder.toJSON()}`.slice(0, 10)] : [];
  if (typeof holder !== "object" || holder === null)
    return isHidden && holder != null ? [String(holder)] : [];
  return Object.entries(holder).flatMap(([field, value]) => {
    const hides = !isHidden && redaction.shown(field, value, holder) === REDACTED;
    return [
      ...(hides && !Array.isArray(holder) ? [field] : []),
      ...hiddenIn(value, redaction, isHidden || hides),
    ];
  });
}

/** The model is told nothing of a text that names a hidden field, or holds the value of one in `rows`. */
export function twofold(shown: string, redaction: Redaction, ...rows: (Row | undefined)[]): Twofold {
  const [whole, words] = [squeezed(shown), shown.split(/[^\p{L}\p{N}_-]+/u)];
  // A very short value would be found inside any word.
  const isIn = (hidden: string): boolean =>
    hidden.length > 3 ? whole.includes(hidden) : !!hidden && words.map(squeezed).includes(hidden);
  const isHidden =
    hiddenIn(rows, redaction).map(squeezed).some(isIn) ||
    words.some((word) => redaction.hides(word, "", () => false));
  return { shown, told: isHidden ? REDACTED : [...redaction.copy(shown)].slice(0, TOLD_CHARS).join("") };
}
