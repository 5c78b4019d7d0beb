// Everyday words that choose among records by their date. The words of other languages are model-translated.

/** By what a call writes for it. They are matched in folded text, whole unless their script has no spaces. */
export const CUES: [expression: string, words: RegExp][] = Object.entries({
  first:
    "first|earliest|oldest|erste[nrs]?|alteste[nrs]?|primer[oa]?|premiere?|primeir[oa]|最初|第一|最早|첫",
  last: "last|latest|newest|most recent|letzte[nrs]?|neueste[nrs]?|ultim[oa]|derniere?|最後|最新|最后|마지막",
  next: "next|nachste[nrs]?|proxim[oa]|prochaine?|prossim[oa]|次の|下一|다음",
  "after now": "future|upcoming|(zu)?kunftigen?|futur[aeio]?s?|a venir|今後|将来|未来|향후",
  "before today":
    "overdue|past due|uberfalligen?|vencid[oa]s?|atrasad[oa]s?|en retard|scadut[aeio]|期限切れ|逾期|기한이 지난",
}).map(([expression, words]) => [expression, new RegExp(`(?<![a-z])(${words.normalize("NFKD")})(?![a-z])`)]);
