// Whether the page displays a value. It is a guess from the page's words, and decides only what is cut first.

const WORD = /[\p{L}\p{N}]+/gu;
/** A longer text may be displayed with its end cut off. */
const WORDS_COMPARED = 8;
const TEXT_NODES = 4;

export type IsDisplayed = (value: unknown) => boolean;

/** The text in the document and in its fields. A server has none. */
export function pageText(): string {
  const body = globalThis.document?.body;
  if (!body) return "";
  const texts = Array.from(body.querySelectorAll<HTMLInputElement>("input, textarea"), ({ value }) => value);
  const walker = document.createTreeWalker(body, TEXT_NODES);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!["SCRIPT", "STYLE"].includes(node.parentNode?.nodeName ?? "")) texts.push(node.nodeValue ?? "");
  }
  return texts.join("\n");
}

export function displayedIn(text: string): IsDisplayed {
  const wordsOf = (some: string): string[] => some.toLowerCase().match(WORD) ?? [];
  const ungrouped = text.replace(/(?<=\d)[,.'\u00a0\u202f](?=\d{3}\b)/g, "");
  const words = new Set([...wordsOf(text), ...wordsOf(ungrouped)]);
  return (value) => {
    if (typeof value !== "string" && typeof value !== "number") return false;
    const own = wordsOf(String(value)).slice(0, WORDS_COMPARED);
    return own.length > 0 && own.every((word) => words.has(word));
  };
}
