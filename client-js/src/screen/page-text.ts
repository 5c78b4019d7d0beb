const TEXT_NODES = 4;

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
