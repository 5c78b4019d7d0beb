// English words that apps and their users put for one another.

import type { Terms } from "./terms.ts";

const GROUPS = [
  "add create new",
  "delete remove erase",
  "change edit modify update",
  "find search",
  "show view see display",
  "start launch open",
  "stop cancel",
  "undo restore recover revert",
  "download export",
  "upload import",
  "copy duplicate",
  "settings preferences options",
  "app application program",
  "picture photo image",
];

/** By term, the others of its group. */
export function synonymsIn(terms: Terms): Map<string, string[]> {
  const groups = GROUPS.map((group) => terms(group));
  return new Map(
    groups.flatMap((group) => group.map((term) => [term, group.filter((other) => other !== term)])),
  );
}
