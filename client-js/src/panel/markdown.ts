// A reply's Markdown, as elements. HTML in it stays text, and an image is only a link to itself.

import { html, nothing } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import { guard } from "lit/directives/guard.js";
import type { MarkedToken, Token, Tokens } from "marked";
import type { Words } from "../cards/labels.ts";
import { PIECE_CHARS, pieceAt, type Start } from "./lexer.ts";

export interface Setting {
  words: Words;
  link(address: string, content: unknown, words: string): unknown;
}

const ENTITIES = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: "\u00a0",
    ndash: "–",
    mdash: "—",
  }),
);

function unescaped(text: string): string {
  return text.replace(/&(#x?)?(\w{1,7});/gi, (whole, mark: string | undefined, name: string) => {
    const code = Number(mark?.length === 2 ? `0x${name}` : name);
    return mark && code > 0 && code < 0x110000 ? String.fromCodePoint(code) : (ENTITIES.get(name) ?? whole);
  });
}

/** The words, without their marks. */
function plain(tokens: Token[], separator = ""): string {
  const one = (token: MarkedToken): string => {
    if (token.type === "list") return plain(token.items, "\n");
    if (token.type === "table")
      return [token.header, ...token.rows]
        .map((row) => row.map((cell) => plain(cell.tokens)).join(" "))
        .join("\n");
    if ("tokens" in token && token.tokens)
      return plain(token.tokens, ["list_item", "blockquote"].includes(token.type) ? " " : "");
    return token.type === "br" ? " " : "text" in token ? unescaped(token.text) : "";
  };
  return (tokens as MarkedToken[]).map(one).filter(Boolean).join(separator);
}

/** Code and tables may scroll sideways, which a keyboard can do only from inside. */
function draw(tokens: Token[], setting: Setting): unknown[] {
  const inside = (token: { tokens: Token[] }): unknown => draw(token.tokens, setting);
  const row = (cells: Tokens.TableCell[]): unknown =>
    html`<tr>${cells.map((cell) =>
      cell.header
        ? html`<th data-align=${cell.align ?? nothing}>${inside(cell)}</th>`
        : html`<td data-align=${cell.align ?? nothing}>${inside(cell)}</td>`,
    )}</tr>`;
  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "paragraph":
        return html`<p dir="auto">${inside(token)}</p>`;
      // A reply's headings are no part of the page's outline, so they have one level.
      case "heading":
        return html`<h3 dir="auto">${inside(token)}</h3>`;
      case "blockquote":
        return html`<blockquote dir="auto">${inside(token)}</blockquote>`;
      case "list": {
        const items = token.items.map((item) => html`<li>${inside(item)}</li>`);
        return token.ordered
          ? html`<ol dir="auto" start=${token.start}>${items}</ol>`
          : html`<ul dir="auto">${items}</ul>`;
      }
      case "table":
        return html`<table dir="auto" tabindex="0"><thead>${row(token.header)}</thead><tbody>${token.rows.map(row)}</tbody></table>`;
      case "code":
        return html`<pre dir="ltr" tabindex="0"><code>${`${token.text}\n`}</code></pre>`;
      case "codespan":
        return html`<code>${token.text}</code>`;
      case "strong":
        return html`<strong>${inside(token)}</strong>`;
      case "em":
        return html`<em>${inside(token)}</em>`;
      case "del":
        return html`<s>${inside(token)}</s>`;
      case "hr":
        return html`<hr>`;
      case "br":
        return html`<br>`;
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "link": {
        const content = draw(token.tokens, { ...setting, link: (_, inner) => inner });
        return setting.link(unescaped(token.href), content, token.text);
      }
      case "image": {
        const name = setting.words.say("image", { name: token.text || token.href });
        return setting.link(unescaped(token.href), name, name);
      }
      case "text":
        return token.tokens ? draw(token.tokens, setting) : unescaped(token.text);
      default:
        return "text" in token ? token.text : nothing;
    }
  });
}

/** How much more text may be drawn before the next frame, by all replies together. A long one takes it all for a piece. */
let room: number | undefined;

function takeRoom(chars: number): boolean {
  if (room === undefined)
    requestAnimationFrame(() => {
      room = undefined;
    });
  room ??= 3 * PIECE_CHARS;
  if (room <= 0) return false;
  room -= chars;
  return true;
}

/** Only the last piece of a growing text is read again. What a frame has no room for follows in the next. */
class Markdown extends AsyncDirective {
  #text = "";
  #done: unknown[] = [];
  #last: unknown;
  #start: Start = { at: 0 };
  #frame = 0;

  render(given: string, setting: Setting): unknown {
    const text = given.replace(/\r\n?/g, "\n");
    if (!text.startsWith(this.#text)) [this.#done, this.#start] = [[], { at: 0 }];
    this.#text = text;
    cancelAnimationFrame(this.#frame);
    while (takeRoom(text.length - this.#start.at)) {
      const { tokens, next } = pieceAt(text, this.#start);
      const inner = guard([tokens], () => draw(tokens, setting));
      const joins = this.#start.opening ? tokens[0]?.type : nothing;
      const drawn =
        this.#done.length > 0 ? html`<div class="piece" data-joins=${joins}>${inner}</div>` : inner;
      this.#last = next ? nothing : drawn;
      if (!next) return [...this.#done, drawn];
      this.#done.push(drawn);
      this.#start = next;
    }
    this.#frame = requestAnimationFrame(() => this.isConnected && this.setValue(this.render(text, setting)));
    return [...this.#done, this.#last];
  }
}

export const markdown: (text: string, setting: Setting) => unknown = directive(Markdown);

/** For a screen reader, which would spell the marks out. Of a very long reply it hears the start. */
export function spoken(text: string, start: Start = { at: 0 }): string {
  const { tokens, next } = pieceAt(text, start);
  return `${plain(tokens, "\n")}\n${next && next.at < 4 * PIECE_CHARS ? spoken(text, next) : ""}`.trim();
}
