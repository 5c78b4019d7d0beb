// What the model is told beside a request: which of the page's controls it names. A small model otherwise describes the work, and makes no call.

import { isAlike, wordsOf } from "../data/text.ts";
import type { Found } from "./handles.ts";
import { isHarmless, pathOf } from "./kinds.ts";
import { fieldsSentBy } from "./question.ts";
import type { WholeReading } from "./reading.ts";

const CALL = "If this is a request, reply with just the tool call.";
const MESSAGE_CHARS = 1_000;
const CONTROLS = 2_000;
const QUESTION = /[?？؟\u037e፧]\s*$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const quoted = (text: string): string => JSON.stringify(text);

/** The control that the most words of the message stand for, if just one does. Its whole name has to be there, and some of its row if it needs one. */
function namedIn(message: string, controls: Found[]): Found | undefined {
  const said = wordsOf(message);
  const isSaid = (word: string): boolean =>
    said.some((own) => (UNSPACED.test(word) ? own.includes(word) : isAlike(own, word)));
  const scored = controls.slice(0, CONTROLS).flatMap((control) => {
    const name = wordsOf(control.name);
    if (name.length === 0 || !name.every(isSaid)) return [];
    const row = control.handle === control.name ? undefined : wordsOf(control.row ?? "").filter(isSaid);
    if (row?.length === 0) return [];
    return { control, score: name.length + (row?.length ?? 0) + (control.kind === "link" ? 0 : 0.5) };
  });
  const [best, ...rest] = scored.sort((one, other) => other.score - one.score);
  const isSame = ({ path }: Found): boolean => !!path && path === best?.control.path;
  return rest.some(({ control, score }) => score === best?.score && !isSame(control))
    ? undefined
    : best?.control;
}

function stepFor(control: Found, reading: WholeReading): string {
  const name = quoted(control.handle);
  if (control.kind === "link" && isHarmless(control))
    return `The link ${name} opens ${quoted(control.path ?? "")}.`;
  return fieldsSentBy(control, reading).length > 0
    ? `If the request gives values, call fill-form first, and press ${name} after that.`
    : `The page has the button ${name}.`;
}

/** `controls` are the links and buttons that the model is shown. A question gets no hint, so that it presses nothing. */
export function hintOf(message: string, controls: Found[], reading: WholeReading): string | undefined {
  if (QUESTION.test(message)) return undefined;
  const here = pathOf(location);
  const named = namedIn(
    message.slice(0, MESSAGE_CHARS),
    controls.filter((control) => control.path !== here || !isHarmless(control)),
  );
  if (named) return `${stepFor(named, reading)} ${CALL}`;
  return reading.fields.length > 0 ? `To enter or choose values, call fill-form. ${CALL}` : CALL;
}
