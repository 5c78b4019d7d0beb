// Reads Markdown and HTML into pages of short passages. Nothing in them is run, fetched or shown.

import { Marked } from "marked";
import type { HelpFile } from "./download.ts";
import { webAddress } from "./sources.ts";

const PASSAGE_CHARS = 800;
/** Markdown is parsed in pieces of about this size, so that no task is long. */
const PIECE_CHARS = 3_000;
/** A page of scripts with no heading and less text than this is an app that has not started. */
const SHELL_CHARS = 200;

const NOT_CONTENT = `script, style, noscript, template, svg, iframe, nav, select, dialog, [hidden], [aria-hidden=true],
  [role=navigation], [role=search], [role=banner], [role=contentinfo], [data-lendhand=ignore], .headerlink`;
const AROUND_CONTENT = ":is(header, footer, aside):not(article *)";
const BLOCK = /^(p|div|li|dt|dd|tr|pre|br|blockquote|section|summary|details|figcaption|ul|ol|table)$/;
const FRONT_MATTER = /^---\n((?:[\w-]+:.*\n)(?:.*\n){0,40}?)---\n/;
/** How the pages of an `llms-full.txt` say where they came from. */
const SOURCE_LINE = /^(?:source|url): *<?(https?:\/\/[^\s>]+|\/[^\s>]*)>?$/im;

export interface Passage {
  heading: string;
  /** The id of its heading. */
  anchor?: string;
  text: string;
}

export interface Page {
  url: string;
  title: string;
  /** What the page, or the list that names it, says that it is about. */
  about: string;
  passages: Passage[];
}

export interface Link {
  url: string;
  title?: string;
  about?: string;
}

const marked = new Marked();
let policy: { createHTML(html: string): string } | undefined;

const tidy = (text?: string | null): string => (text ?? "").replace(/\s+/g, " ").trim();

function parse(html: string): Document {
  // A parsed document is inert, but a page that requires Trusted Types wants a policy for it all the same.
  const rules = { createHTML: (text: string): string => text };
  policy ??= Object(globalThis).trustedTypes?.createPolicy("lendhand-help", rules) ?? rules;
  return new DOMParser().parseFromString(policy?.createHTML(html) ?? html, "text/html");
}

const parseMarkdown = (text: string): HTMLElement => parse(marked.parse(text, { async: false })).body;

/** Cuts before each top heading and front matter, and in a long stretch at any line. A piece never ends inside a fence. */
function* pieces(markdown: string): Generator<string> {
  let [piece, fence] = ["", ""];
  for (const { 0: whole, index } of markdown.matchAll(/[^\r\n]{1,3000}(\r\n?|\n)?|\r\n?|\n/g)) {
    const line = whole.replace(/\r\n?/, "\n");
    const opensPage =
      /^# /.test(line) || (line === "---\n" && /^---\s+(title|url):/.test(markdown.slice(index, index + 20)));
    const isLong = piece.length > (line === "\n" ? PIECE_CHARS : 2 * PIECE_CHARS);
    if (isLong || (opensPage && !fence && piece)) {
      yield piece + fence;
      piece = fence && `${fence}\n`;
    }
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (mark) fence = !fence ? mark : line.trim().startsWith(fence) ? "" : fence;
    piece += line;
  }
  yield piece;
}

/** Adds to the page's last passage while that has room. */
function write(page: Page, { heading, anchor }: Omit<Passage, "text">, text: string): void {
  for (let rest = text; rest; ) {
    const head = rest.slice(0, PASSAGE_CHARS);
    const end = rest === head ? head : (/^.{200,}(?:[.!?] |。)|^.{200,} /.exec(head)?.[0] ?? head);
    const last = page.passages.at(-1);
    if (last?.heading === heading && last.text.length + end.length < PASSAGE_CHARS)
      last.text += ` ${end.trim()}`;
    else page.passages.push({ heading, anchor, text: end.trim() });
    rest = rest.slice(end.length);
  }
}

/** The headings and the blocks of text, in order. */
function* blocks(root: Element): Generator<Element | string> {
  let text = "";
  const stack: (Node | undefined)[] = [undefined, root];
  while (stack.length > 0) {
    const node = stack.pop();
    if (node instanceof Text) text += node.data;
    const element = node instanceof Element ? node : undefined;
    const [isHeading, isBlock] = [/^h[1-6]$/, BLOCK].map((names) => names.test(element?.localName ?? ""));
    if (!node || isHeading || isBlock) {
      yield tidy(text);
      text = "";
    }
    if (!element || element.matches(NOT_CONTENT)) continue;
    if (isHeading) yield element;
    else {
      if (isBlock) stack.push(undefined);
      if (element.matches(":is(td, th) + *")) text += " | ";
      for (let child = element.lastChild; child; child = child.previousSibling) stack.push(child);
    }
  }
}

/** Adds what is under `root` to the page, and yields whenever it may pause. */
function* read(root: Element, page: Page): Generator<undefined> {
  let under: Omit<Passage, "text"> = page.passages.at(-1) ?? { heading: "" };
  for (const block of blocks(root)) {
    if (typeof block === "string") write(page, under, block);
    else {
      for (const mark of block.querySelectorAll(NOT_CONTENT)) mark.remove();
      const heading = tidy(block.textContent).slice(0, 200);
      if (block.localName === "h1" && page.passages.length === 0) page.title = heading || page.title;
      else under = { heading, anchor: block.id || undefined };
    }
    yield;
  }
}

function* htmlPage(html: string, page: Page): Generator<Page | undefined> {
  const parsed = parse(html);
  const articles = parsed.querySelectorAll("article");
  const main = parsed.querySelector("main, [role=main]") ?? (articles.length === 1 ? articles[0] : undefined);
  page.title ||= tidy(parsed.title);
  page.about += ` ${parsed.querySelector("meta[name=description]")?.getAttribute("content") ?? ""}`;
  const [heading, second] = parsed.querySelectorAll("h1");
  for (const part of main ? [] : parsed.querySelectorAll(AROUND_CONTENT))
    part.replaceWith(heading && !second && part.contains(heading) ? heading : "");
  yield* read(main ?? parsed.body, page);
  const isShell =
    parsed.querySelector("script") &&
    !parsed.querySelector("h1, h2, h3") &&
    page.passages.reduce((sum, { text }) => sum + text.length, 0) < SHELL_CHARS;
  if (!isShell) yield page;
}

/** Each top heading starts a page, as in an `llms-full.txt`. */
function* markdownPages(markdown: string, first: Page): Generator<Page | undefined> {
  const file = first.url;
  let page = first;
  for (const piece of pieces(markdown)) {
    const [matter = "", fields = ""] = FRONT_MATTER.exec(piece) ?? [];
    if ((matter || piece.startsWith("# ")) && page.passages.length > 0) {
      yield page;
      page = { url: file, title: "", about: "", passages: [] };
    }
    const field = (name: string): string =>
      new RegExp(`^${name}: *["']?(.*?)["']?$`, "m").exec(fields)?.[1] ?? "";
    const body = piece.slice(matter.length);
    const opening = page.passages.length === 0 ? body.split("\n", 4).join("\n") : "";
    const [line = "", source = field("url")] = SOURCE_LINE.exec(opening) ?? [];
    page.url = (source && webAddress(source, file)) || page.url;
    page.title = field("title") || page.title;
    page.about += ` ${field("description")}`;
    yield* read(parseMarkdown(body.replace(line, "")), page);
  }
  yield page;
}

/** Yields `undefined` wherever its caller may pause. */
export function pagesOf(
  { url, text, isHtml }: HelpFile,
  { title = "", about = "" }: Link,
): Generator<Page | undefined> {
  // The convention of llms.txt puts a page's Markdown at its address with `.md` added.
  const page = { url: url.replace(/(\.html?)\.md$/, "$1"), title, about, passages: [] };
  return isHtml ? htmlPage(text, page) : markdownPages(text, page);
}

/** The pages that an `llms.txt` lists, a few at a time, with those under "Optional" last. */
export function* linksOf({ url, text }: HelpFile): Generator<Link[]> {
  const optional: Link[] = [];
  let isOptional = false;
  for (const piece of pieces(text)) {
    const needed: Link[] = [];
    for (const element of parseMarkdown(piece).querySelectorAll("h2, a[href]")) {
      const [title, address] = [tidy(element.textContent), webAddress(element.getAttribute("href"), url)];
      if (element.localName === "h2") isOptional = /^optional$/i.test(title);
      if (!address) continue;
      const item = element.closest("li, p");
      const about = item?.querySelectorAll("a").length === 1 ? tidy(item.textContent).replace(title, "") : "";
      (isOptional ? optional : needed).push({ url: address, title, about });
    }
    yield needed;
  }
  yield optional;
}
