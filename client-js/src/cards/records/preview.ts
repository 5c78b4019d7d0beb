// The body of a change's card: how many records, and each one's before and after, with a box to untick it.

import type { Edit } from "../../data/types.ts";
import { type Difference, type Preview, previews } from "../../lending/collections/changes/preview.ts";
import type { Wording } from "../../lending/collections/wording/wording.ts";
import { make, visible } from "../../lending/shared.ts";
import type { Setting } from "../setting.ts";
import { folded, pages, remarks } from "./pages.ts";
import { button, quiet, setUp, warning } from "./setup.ts";

/** More records than this can be searched by name. */
const SEARCHED_FROM = 20;
/** So many that were left out are listed without being asked for. */
const UNFOLDED = 3;

function differenceOf({ field, before, after }: Difference): HTMLElement {
  const side = (tag: "del" | "ins" | "span", text = ""): HTMLElement => make(tag, {}, make("bdi", {}, text));
  const sides =
    before !== undefined && after !== undefined
      ? [side("del", before), make("span", { class: "lendhand-arrow" }, " → "), side("ins", after)]
      : [side(after === undefined ? "span" : "ins", after ?? before)];
  return make("small", {}, make("bdi", {}, field), ": ", ...sides);
}

function rowOf(preview: Preview, edit: Edit, wording: Wording, ticked: () => void): HTMLElement {
  const box = Object.assign(make("input", { type: "checkbox" }), { checked: !preview.unticked.has(edit) });
  const remark = preview.remark(edit);
  box.onchange = () => {
    preview.unticked[box.checked ? "delete" : "add"](edit);
    ticked();
  };
  const text = make(
    "span",
    {},
    make("bdi", { class: "lendhand-name" }, visible(edit.label)),
    ...preview.differences(edit, wording).map(differenceOf),
    remark ? make("small", { class: "lendhand-trouble" }, wording.say(remark)) : "",
  );
  return make("li", { part: "record" }, make("label", {}, box, text));
}

function leftOutOf(preview: Preview, wording: Wording): HTMLElement | string {
  const items = preview.leftOut(wording);
  const title = wording.say("changeLeftOut", { count: items.length });
  if (items.length === 0) return "";
  return Object.assign(
    folded(title, () => remarks(items, title, wording)),
    { open: items.length <= UNFOLDED },
  );
}

export async function draw(call: string, setting: Setting): Promise<void> {
  const preview = previews.get(call);
  if (!preview) throw new Error("This change no longer waits for an answer.");
  const { edits, names } = preview.change;
  const wording = await setUp(setting, names);
  const [{ say }, { unticked }, chosen] = [wording, preview, preview.chosen(wording)];
  const [heading, aside, warnings] = [make("b", {}), make("span", {}), make("div", {})];
  const [find, list] = [
    make("input", { type: "search", "aria-label": say("changeFind"), placeholder: say("changeFind") }),
    make("div", {}),
  ];
  let found = edits;
  const isAllTicked = (): boolean => !found.some((edit) => unticked.has(edit));
  const count = (): void => {
    heading.textContent = preview.heading(wording);
    aside.textContent = unticked.size > 0 ? say("changeUnticked", { count: unticked.size }) : "";
    warnings.replaceChildren(...preview.warnings(wording).map(warning));
    all.textContent = say(isAllTicked() ? "changeTickNone" : "changeTickAll");
  };
  const redraw = (): void => {
    const rows = (page: Edit[]): Node =>
      make("ul", {}, ...page.map((edit) => rowOf(preview, edit, wording, count)));
    list.replaceChildren(pages(found, preview.title, wording, rows));
    count();
  };
  const all = button("", () => {
    const change = isAllTicked() ? "add" : "delete";
    for (const edit of found) unticked[change](edit);
    redraw();
  });
  find.oninput = () => {
    const wanted = find.value.trim().toLowerCase();
    found = edits.filter(({ label }) => label.toLowerCase().includes(wanted));
    redraw();
  };
  // In a modal, the card may be inside a form of the app's.
  find.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault());
  redraw();
  setting.home.append(
    make("p", { role: "status", dir: "auto" }, heading),
    chosen ? quiet(chosen) : "",
    edits.length > SEARCHED_FROM ? make("div", { class: "lendhand-bar" }, find) : "",
    edits.length > 1 ? make("div", { class: "lendhand-bar" }, aside, all) : "",
    list,
    leftOutOf(preview, wording),
    warnings,
  );
}
