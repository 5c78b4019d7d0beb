// What the model is told of a press, or of a page that a call has opened, and how a fill went.

import type { Deed } from "./departure.ts";
import type { WholeReading } from "./reading.ts";

const MESSAGES_TOLD = 6;
const FAULTY =
  "[aria-invalid=true], .is-invalid, .ng-invalid.ng-touched, .ng-submitted .ng-invalid, :is(.field_with_errors, .has-error, .is-error, [class*=--error]) *";
const quoted = (text: string): string => JSON.stringify(text);

interface After {
  /** What the page says about it. */
  messages: string[];
  /** The form is back, with its faults marked. */
  isRejected: boolean;
  /** The status of the document that was loaded, if one was. */
  status?: number;
  more?: string;
}

export function faultsIn({ fields }: WholeReading): number {
  return fields.filter((field) => field.matches(FAULTY)).length;
}

export function outcomeOf(
  { pressed, was }: Deed,
  { messages, isRejected, status = 200, more }: After,
): Record<string, unknown> {
  const told = [
    pressed && `Pressed ${quoted(pressed)}.`,
    isRejected ? "The form was not accepted." : status >= 400 && `The app answered with error ${status}.`,
    messages.length > 0 && `The page says: ${messages.slice(0, MESSAGES_TOLD).map(quoted).join(", ")}`,
    more,
  ]
    .filter(Boolean)
    .join(" ");
  return isRejected || status >= 400 ? { error: told } : { done: true, told: told || undefined, was };
}

/** For the call that loaded this document. */
export function arrivedOutcome(deed: Deed, reading: WholeReading): Record<string, unknown> {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const status = load?.responseStatus;
  const isRejected = !!deed.isSent && (faultsIn(reading) > 0 || status === 400 || status === 422);
  return outcomeOf(deed, { messages: reading.messages, isRejected, status });
}

/** A fill that is `short` left out a value that it was given. After a `faulty` one, the form is not yet fit to send. */
export type Fill = "whole" | "faulty" | "short";

export function fillOf(outcome: object): Fill {
  const { error, declined, result } = Object(outcome);
  const { notFilled, declinedByThePerson, errors, stillNeeded } = Object(result);
  return error || declined || notFilled || declinedByThePerson
    ? "short"
    : errors || stillNeeded
      ? "faulty"
      : "whole";
}
