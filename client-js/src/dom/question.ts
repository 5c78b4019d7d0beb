// The card for a press: the control and its row, and all that would be sent with it.

import type { Caution } from "../base/wire.ts";
import type { Question } from "../lending/questions.ts";
import { holds } from "./boxes.ts";
import type { Found } from "./handles.ts";
import { formSentBy } from "./kinds.ts";
import type { WholeReading } from "./reading.ts";
import { dialogText } from "./shown.ts";
import { closest, contains } from "./tree.ts";
import { valueIn } from "./values.ts";

/** The fields that go with a button: those of its form or dialog or, with neither, of the nearest part of the page that has any. */
export function fieldsSentBy(
  { element, kind, row, box, isTabled }: Found,
  { controls, modal }: WholeReading,
): Found[] {
  if (kind !== "button") return [];
  const fields = controls.filter((control) => control.kind === "field");
  const form = formSentBy(element);
  const formOf = (one: HTMLElement): unknown => Object(one).form ?? closest(one, "form");
  if (form) return fields.filter((field) => formOf(field.element) === form);
  if (isTabled || (row && !modal)) return fields.filter((field) => field.row === row);
  const holder = closest(element, "form") ?? modal;
  if (holder) return fields.filter((field) => contains(holder, field.element));
  const loose = fields.filter((field) => !formOf(field.element));
  for (let at = box.parent; at?.parent; at = at.parent) {
    const { start, end } = at;
    const near = loose.filter((field) => field.box.start >= start && field.box.start < end);
    if (near.length > 0) return near;
  }
  return [];
}

/** An address is shown if it is another site's. */
function destinationOf({ element, kind }: Found): string | undefined {
  const form = formSentBy(element);
  const address =
    kind === "link"
      ? element.getAttribute("href")
      : form && (element.getAttribute("formaction") ?? form.getAttribute("action"));
  const url = address ? URL.parse(address, element.baseURI) : undefined;
  return url && url.protocol !== "javascript:" && url.origin !== location.origin ? url.href : undefined;
}

/** `suspects` are the values from strangers' texts that earlier calls have put in the page. */
export function questionOf(
  control: Found,
  reading: WholeReading,
  caution: Caution | undefined,
  suspects: Caution["values"],
): Question {
  const filled = fieldsSentBy(control, reading).flatMap(({ element, name, handle, box }) => {
    const value = valueIn(element, name);
    // A widget that is drawn around an input goes by that input's name.
    const inner = name ? undefined : reading.controls.find((other) => other.name && holds(box, other.box));
    return value ? [[inner?.name ?? handle, value]] : [];
  });
  const lines = [["", dialogText(reading).join(" ")], ["→", destinationOf(control)], ...filled].filter(
    ([, value]) => value,
  );
  const carried = suspects.filter((suspect) =>
    filled.some(([, value]) => value?.toLowerCase().includes(suspect.value.replace(/…$/, "").toLowerCase())),
  );
  return {
    text: control.handle,
    input: lines.length > 0 ? Object.fromEntries(lines) : undefined,
    caution:
      carried.length > 0
        ? {
            isRecovered: false,
            reachesOutside: false,
            ...caution,
            values: [...(caution?.values ?? []), ...carried],
          }
        : caution,
  };
}
