// The controls as the model was shown them. A call acts on that very element, still standing for the same thing, or not at all.

import { Refused } from "../lending/job.ts";
import { holds } from "./boxes.ts";
import type { Found } from "./handles.ts";
import { isHarmless } from "./kinds.ts";
import type { WholeReading } from "./reading.ts";

const DIALOG_LINES = 2;

/** The opening of the open dialog, which says what its buttons are about. */
export function dialogText({ dialog, lines }: WholeReading): string[] {
  const own = dialog ? lines.filter(({ box }) => holds(dialog, box)) : [];
  return own.slice(0, DIALOG_LINES).map(({ text }) => text.replace(/^#+ /, ""));
}

function meaningOf(control: Found, reading: WholeReading): string {
  const { name, row, heading, isNumbered, beside } = control;
  const about = row ? [row, isNumbered && beside?.()] : [heading, dialogText(reading)];
  return JSON.stringify([name, reading.targets.get(control), about]);
}

/** The control as it is now. Throws if it has gone, or has come to stand for something else. Any plain link to one address will do. */
export function stillThere(control: Found, shown: WholeReading, now: WholeReading): Found {
  const link =
    control.path &&
    isHarmless(control) &&
    now.controls.find((one) => one.path === control.path && isHarmless(one));
  if (link) return link;
  const same = now.controls.find(({ element }) => element === control.element);
  if (same && meaningOf(same, now) === meaningOf(control, shown)) return same;
  throw new Refused(
    `"${control.handle}" has ${same ? "changed" : "gone"} since you saw the page, so this did not run.`,
  );
}

/** The model could not tell these apart, though their elements may all be new. */
export function looksTheSame(first: WholeReading, second: WholeReading): boolean {
  const summary = ({ controls, targets }: WholeReading): string =>
    controls.map((one) => `${one.handle} ${targets.get(one)}`).join("\n");
  return summary(first) === summary(second);
}
