// A reply's Markdown, as elements. HTML in it stays text, and an image is only a link to itself.

import DOMPurify from "dompurify";
import { guard } from "lit/directives/guard.js";
import MarkdownIt from "markdown-it";
import type { Words } from "./labels.ts";

const parser = new MarkdownIt({ linkify: true, breaks: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.validateLink = (url) => /^(https?:|mailto:|tel:|[^:]*([/?#]|$))/i.test(url);

const { rules } = parser.renderer;
// No element that could fetch is ever made. The address is the title, so the person sees where it leads.
rules.image = (tokens, at) => {
  const [address, name] = [tokens[at]?.attrGet("src"), tokens[at]?.content].map((text) =>
    parser.utils.escapeHtml(String(text ?? "")),
  );
  return `<a data-image href="${address}" title="${address}">${name || address}</a>`;
};
// A strict CSP refuses the `style` attribute that columns are aligned by.
rules.th_open = rules.td_open = (tokens, at) =>
  `<${tokens[at]?.tag} data-align="${/\w+$/.exec(String(tokens[at]?.attrGet("style") ?? ""))?.[0] ?? ""}">`;

const ALLOWED = {
  ALLOWED_TAGS:
    "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul".split(
      " ",
    ),
  ALLOWED_ATTR: ["href", "title", "start"],
  RETURN_DOM_FRAGMENT: true as const,
};

function draw(markup: string, { say }: Words): DocumentFragment {
  const fragment = DOMPurify.sanitize(markup, ALLOWED) ?? new DocumentFragment();
  for (const block of fragment.children) block.setAttribute("dir", block.matches("pre") ? "ltr" : "auto");
  for (const link of fragment.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    if ("image" in link.dataset) link.textContent = say("image", { name: link.textContent });
  }
  // They may scroll sideways, which a keyboard can do only from inside.
  for (const wide of fragment.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  // A reply's headings are no part of the page's outline.
  for (const heading of fragment.querySelectorAll("h1, h2, h3, h4, h5, h6")) heading.ariaLevel = "3";
  return fragment;
}

/** Each block is drawn again only if it has changed, so a selection in an earlier one survives streaming. */
export function markdown(text: string, words: Words): unknown {
  return guard([text, words], () => {
    const [tokens, blocks] = [parser.parse(text, {}), [] as string[]];
    let start = 0;
    tokens.forEach(({ level, nesting }, at) => {
      if (level > 0 || nesting > 0) return;
      blocks.push(parser.renderer.render(tokens.slice(start, at + 1), parser.options, {}));
      start = at + 1;
    });
    return blocks.map((markup) => guard([markup, words], () => draw(markup, words)));
  });
}

/** For a screen reader, which would spell the marks out. */
export function spoken(text: string, words: Words): string {
  return draw(parser.render(text), words).textContent?.trim() ?? "";
}
