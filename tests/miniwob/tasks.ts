// The tasks, chosen by this rule before either contender had run any.

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";

/** By the start of their names. Tasks that lendhand refuses by design, such as typing a password, stay in. */
const LEFT_OUT = {
  "needs dragging, drawing or selecting text":
    "drag- draw- highlight-text resize-textarea text-editor use-slider use-colorwheel form-sequence daily-calendar",
  "needs geometry, or the pointer at a place":
    "bisect-angle circle-center find-midpoint right-angle grid-coordinate hot-cold hover-shape click-pie tic-tac-toe number-checkboxes",
  "needs sight of a picture or a colour":
    "ascending-numbers click-color click-shades click-shape count- identify-shape text-transform visual-addition",
  "needs timing": "button-delay chase-circle moving-items simon-says stock-market",
};

/** One page of each kind: a page whose name is another's with a suffix is a variant of it. */
export function tasksIn(pages: string): string[] {
  const all = readdirSync(join(pages, "miniwob")).map((file) => basename(file, ".html"));
  const starts = Object.values(LEFT_OUT).flatMap((names) => names.split(" "));
  const isVariant = (name: string): boolean => all.some((other) => name.startsWith(`${other}-`));
  return all.filter((name) => !isVariant(name) && !starts.some((start) => name.startsWith(start))).sort();
}
