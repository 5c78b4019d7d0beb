// A page's controls behind the shape that a lent form needs.

import { type Control, controlOf, isLocked, twinOf } from "../../lending/forms/controls.ts";
import { type Field, isAlike } from "../../lending/forms/field.ts";
import type { Namer } from "../../lending/forms/popups.ts";
import { isSeen, textOf } from "../seen.ts";
import { referredBy } from "../tree.ts";
import type { Edits } from "./edits.ts";
import type { Group } from "./groups.ts";
import { holdingSubmits, savesAtOnce } from "./saving.ts";

const TEXT =
  "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=range], [role=combobox])";

/** What the page says is wrong with it. */
function complaintOf(element: HTMLElement): string | undefined {
  if (element.ariaInvalid !== "true") return undefined;
  const notes = ["aria-errormessage", "aria-describedby"].flatMap((name) => referredBy(element, name));
  return [...new Set(notes)].filter(isSeen).map(textOf).join(" ") || "It is not valid.";
}

/** `current` finds the group that has a key now, since a page may draw a control anew after any change. */
export function fieldOf(
  group: Group,
  optionName: Namer,
  edits: Edits,
  current: () => Group | undefined,
): Field {
  const { key, label, elements, isList } = group;
  const [first] = elements;
  const control = controlOf(elements, optionName, isList) as Control;
  const [value, putBack] = [control.value(), control.keep?.()];
  return {
    name: key,
    label: label || undefined,
    value,
    initial: edits.initial(elements, value),
    error:
      edits.standing(first, value, complaintOf(first)) ??
      ((!isAlike(value, "") && (first as HTMLInputElement).validationMessage) || undefined),
    kind: isLocked(elements) ? undefined : control.kind,
    isSecret: false,
    isRequired: (twinOf(first) ?? first).matches(":required:enabled") || first.ariaRequired === "true",
    get savesAtOnce() {
      return savesAtOnce(first, first.matches(TEXT));
    },
    identity: first,
    elements,
    again: () =>
      first.isConnected && elements.length === 1 && isSeen(first)
        ? fieldOf(group, optionName, edits, current)
        : undefined,
    async enter(wanted) {
      edits.note(elements);
      const { result, submit } = await holdingSubmits(first, () => control.enter(wanted));
      return { ...result, submit };
    },
    async restore() {
      const now = controlOf(current()?.elements ?? elements, optionName, isList);
      await holdingSubmits(first, async () => (putBack ? putBack() : now?.enter(value)));
    },
  };
}
