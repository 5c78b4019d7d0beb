// Text as people compare it: letter case, accents and punctuation make no difference.

const QUOTED_CHARS = 80;
const NAMED = 12;

/** In these scripts, `wordsOf` gives a whole phrase as one word. */
export const UNSPACED: RegExp = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** What was asked cannot be done as it stands. The message tells the model what could. */
export class QueryError extends Error {}

export function fold(text: string): string {
  const lower = text.trim().toLowerCase();
  return /[^ -~]/.test(lower) ? lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : lower;
}

/** `dueDate`, `due_date` and "Due date" have the same words. */
export function wordsOf(text: string): string[] {
  return fold(text.replace(/([a-z])([A-Z])/g, "$1 $2")).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function compact(text: string): string {
  return wordsOf(text).join("");
}

/** Whether two words differ in their endings at most, as a plural does from its singular. */
export function isAlike(one: string, other: string): boolean {
  if (one === other) return true;
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  if (short.length < 4 || /\d/.test(long) || long.length - short.length > 2) return false;
  return long.startsWith(short) || (short.endsWith("y") && long === `${short.slice(0, -1)}ies`);
}

/** Bare if it can be read in only one way, and else as JSON, so that no value passes for an instruction's end. */
export function quoted(value: unknown): string {
  const text = String(value ?? "");
  const cut = text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS).toWellFormed()}…` : text;
  return /^[\p{L}\p{N}_./$@&:+ -]{0,40}$/u.test(cut) ? cut : JSON.stringify(cut);
}

export function listed(values: readonly unknown[], most: number = NAMED): string {
  const rest = values.length > most ? ` and ${values.length - most} more` : "";
  return values.slice(0, most).map(quoted).join(", ") + rest;
}
