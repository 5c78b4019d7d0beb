// Everyday words that say what kind of request a message is. They only add to what a small model is told, and
// decide nothing. The words of other languages than English are model-translated.

import { fold } from "./text.ts";

/** Ends a hint. Without it, a small model often says that it has done the thing, or that it cannot. */
export const IF_REQUEST = "If this is a request, reply with just the tool call.";

/** They are matched in folded text, and whole unless their script has no spaces. */
const anyOf = (words: string): RegExp => new RegExp(`(?<![a-z])(${words.normalize("NFKD")})(?![a-z])`);

/** Those that choose among records by their date, by what a call writes for them. */
export const CUES: [expression: string, words: RegExp][] = Object.entries({
  first:
    "first|earliest|oldest|erste[nrs]?|alteste[nrs]?|primer[oa]?|premiere?|primeir[oa]|最初|第一|最早|첫",
  last: "last|latest|newest|most recent|letzte[nrs]?|neueste[nrs]?|ultim[oa]|derniere?|最後|最新|最后|마지막",
  next: "next|nachste[nrs]?|proxim[oa]|prochaine?|prossim[oa]|次の|下一|다음",
  "after now": "future|upcoming|(zu)?kunftigen?|futur[aeio]?s?|a venir|今後|将来|未来|향후",
  "before today":
    "overdue|past due|uberfalligen?|vencid[oa]s?|atrasad[oa]s?|en retard|scadut[aeio]|期限切れ|逾期|기한이 지난",
}).map(([expression, words]) => [expression, anyOf(words)]);

const COUNTING = anyOf(
  "how many|^count|^sum|^total up|add (\\w+ )?up|break .{1,60} down|breakdown|average|wie viele|durchschnitt\\w*|cuant[oa]s|promedio|combien|moyenne|quant[ei]|quant[oa]s|何件|いくつ|合計|平均|多少|몇|합계|평균",
);
const ASKING = anyOf(
  "^\\W*(which|who|whose|what|how much|welche[nrs]?|wer|was|que|cual|quien|quel|quelle|qui|quale|chi|qual|quem)|どれ|どの|誰|哪|谁|어느|누가",
);
const TOTAL = anyOf("total|sum|worth|altogether|combined|summe|insgesamt|suma|somme|totale|soma");
const HIGHEST = anyOf(
  "most(?! recent)|highest|largest|biggest|greatest|top|best|meisten|hochsten?|großten?|mas|mayor|plus|piu|maior|mais|最も|一番|最多|最大|最高|가장",
);
const LOWEST = anyOf(
  "least|lowest|smallest|fewest|cheapest|wenigsten|niedrigsten?|kleinsten?|menos|menor|moins|meno|最少|最小|最低",
);

export type Figure = "figure" | "max" | "min";

/** What a message asks to have computed, if its words show that. */
export function figureIn(message: string): Figure | undefined {
  const text = fold(message.slice(0, 1_000)).replace(/\bat (least|most)\b/g, "");
  if (/^\W*how (do|can|to)\b/.test(text)) return undefined;
  if (!ASKING.test(text)) return COUNTING.test(text) ? "figure" : undefined;
  if (LOWEST.test(text)) return "min";
  return HIGHEST.test(text) ? "max" : COUNTING.test(text) || TOTAL.test(text) ? "figure" : undefined;
}

/** The word for what there is to be most or least of, as in "the most orders". */
export function mostIn(message: string): string | undefined {
  return /\b(?:most|fewest|least|meisten|wenigsten|mas|menos|plus de|moins de|piu|mais) (\p{L}+)/u.exec(
    fold(message.slice(0, 1_000)),
  )?.[1];
}

const AVERAGE = anyOf("average|durchschnitt\\w*|promedio|moyenne|平均|평균");
const SUM = anyOf(
  "adds? (\\w+ ){0,3}up|sum|in total|altogether|combined|summe|insgesamt|suma|somme|soma|合計|합계",
);

/** How a message asks for numbers to be put together, if its words show that. */
export function combiningIn(message: string): "sum" | "average" | undefined {
  const text = fold(message.slice(0, 1_000));
  return AVERAGE.test(text) ? "average" : SUM.test(text) ? "sum" : undefined;
}

const SUBMIT = anyOf(
  "save|submit|send|create|add|register|search|speicher\\w*|\\w*sende\\w*|guarda\\w*|envi[ae]\\w*|enregistre\\w*|envoie\\w*|salv[ae]\\w*|invia\\w*|保存|送信|提交|저장|제출",
);
const NOT = anyOf(
  "do not|don.?t|never|not yet|without|nicht|ohne|no (lo |la )?(guardes|envies)|sin|ne .* pas|n.\\w+ pas|sans|non|senza|nao|sem|ないで|せず|不要|先别|지 ?마|지 않",
);

/** Whether a message asks for a form to be sent, or asks that it is not, if its words show that. */
export function asksToSubmit(message: string): boolean | undefined {
  // What stands in quotes is a value.
  const text = fold(message).replace(/"[^"]*"|“[^”]*”/g, "");
  return NOT.test(text) ? false : SUBMIT.test(text) || undefined;
}

const PRESSING = anyOf(
  "^\\W*(please )?(click|press|tap|hit|klicke?|drucke?|pulsa|haz clic|cliquez?|clicca|clique)|クリック|点击|클릭",
);
const LOOKING = anyOf(
  "find|look|locate|finde|suche?|busca|encuentra|trouvez?|cherchez?|trova|cerca|encontre|procure",
);
const THEN = /[,;]? (?:and then|and|then|und dann|und|dann|y luego|luego|et|puis|e poi|poi|depois) /i;

export function asksToPress(message: string): boolean {
  return PRESSING.test(fold(message));
}

/** What a message asks for first, if its words show that more is to follow. To look for something is no step. */
export function firstStepOf(message: string): string | undefined {
  const at = message.replace(/"[^"]*"|“[^”]*”/g, ({ length }) => "_".repeat(length)).search(THEN);
  return at > 0 && !LOOKING.test(fold(message.slice(0, at))) ? message.slice(0, at) : undefined;
}

const SUPERLATIVE = anyOf(
  "(?<!at )(most(?! recent| of)|least(?! of)) [a-z]+|highest|largest|biggest|lowest|smallest|cheapest|hochsten?|großten?|niedrigsten?|kleinsten?|最大|最高|最小|最低",
);

/** Words that single out one record, as "the biggest" does. */
export function superlativeIn(folded: string): { words: string; isLowest: boolean } | undefined {
  const [words] = SUPERLATIVE.exec(folded) ?? [];
  return words ? { words, isLowest: LOWEST.test(words) } : undefined;
}
