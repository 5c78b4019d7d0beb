// A long list, a page at a time, so that drawing it costs the same however long it is.

import { make } from "../../base/make.ts";
import type { Wording } from "../../lending/collections/wording/wording.ts";
import { button } from "./setup.ts";

const PAGE = 100;

/** It scrolls, so the keyboard has to reach it. `draw` is given one page, and where that starts. */
export function pages<Item>(
  items: Item[],
  name: string,
  { say }: Wording,
  draw: (page: Item[], from: number) => Node,
): HTMLElement {
  const box = make("div", { class: "lendhand-scroll", role: "group", tabindex: "0", "aria-label": name });
  const range = make("span", { "aria-live": "polite" });
  const [back, on] = [
    button(say("pageBack"), () => show(first - PAGE)),
    button(say("pageOn"), () => show(first + PAGE)),
  ];
  let first = 0;
  function show(from: number): void {
    if (from < 0 || (from > 0 && from >= items.length)) return;
    const to = Math.min(from + PAGE, items.length);
    first = from;
    box.replaceChildren(draw(items.slice(from, to), from));
    // Reading or setting this lays the page out, which a box that is not in it yet has no need of.
    if (box.isConnected) box.scrollTop = 0;
    range.textContent = say("pageRange", { from: from + 1, to, total: items.length });
    [back.ariaDisabled, on.ariaDisabled] = [`${from === 0}`, `${to === items.length}`];
  }
  show(0);
  return make(
    "div",
    {},
    box,
    items.length > PAGE ? make("div", { class: "lendhand-bar" }, range, back, on) : "",
  );
}

/** Records, each with a remark under its name. */
export function remarks(
  items: [label: string, remark: string][],
  name: string,
  wording: Wording,
): HTMLElement {
  const item = ([label, remark]: [string, string]): HTMLElement =>
    make(
      "li",
      {},
      make("bdi", { class: "lendhand-name" }, label),
      remark && make("small", { dir: "auto" }, remark),
    );
  return pages(items, name, wording, (page) => make("ul", {}, ...page.map(item)));
}

/** Drawn when it is first opened. */
export function folded(title: string, draw: () => Node | Promise<Node>): HTMLDetailsElement {
  const details = make("details", {}, make("summary", {}, title));
  details.addEventListener("toggle", async () => details.append(await draw()), { once: true });
  return details;
}
