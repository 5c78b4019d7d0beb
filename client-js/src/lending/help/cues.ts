// Everyday words that show a question to be about how the app works. They only add to what a small model is told,
// and decide nothing. The words of other languages than English are model-translated.

const OPENINGS = [
  "how (do|does|can|could|should|would) (i|we|you|one|an?|the|it)\\b|how to\\b|where (do|can|should) (i|we)\\b",
  "how (is|are) .*(ed|out|set|made|kept)\\W*$|how (many|much|long|often|big|large)\\b.* (can|may) (i|we|an?|one)\\b",
  "what (does|do) .*\\bmean|what happens\\b|what('s| is) the difference|what is an?\\b|why (can.?t|cannot|won.?t|does|do)\\b",
  "is it possible|is there an?y? (\\w+ )?(way|option|setting|shortcut|limit|feature)|can (i|we) (?!see|have|get)",
  "wie (kann|funktioniert|\\S+e ich)|wo (kann|finde)|was bedeutet|kann (ich|man)",
  "c[oó]mo (se|puedo|funciona|posso|fa[cç]o)|d[oó]nde (se|puedo)|onde posso|qu[eé] significa|o que significa",
  "comment (puis|faire|fonctionne|\\S+(er|ir)\\b.*\\?)|o[uù] (puis|trouver)|que (signifie|veut dire)",
  "come (si|posso|faccio|funziona)|dove (si|posso)|(che )?cosa significa",
];
const ANYWHERE = "どうやって|どうすれば|方法|やり方|とは|怎么|如何|什么意思|어떻게|방법|무슨 뜻";
const HOW = new RegExp(`^[\\s¿"]*(${OPENINGS.join("|")})|${ANYWHERE}`, "i");

export function asksHow(message: string): boolean {
  return HOW.test(message.slice(0, 300).trim());
}
