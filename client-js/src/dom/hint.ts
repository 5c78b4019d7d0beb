// What the model is told of the next step on a page, from the controls that the request names. A small model otherwise describes the work, or stops half way.

import { asksToPress, asksToSubmit, firstStepOf, IF_REQUEST } from "../data/cues.ts";
import { isAlike, UNSPACED, wordsOf } from "../data/text.ts";
import type { Found } from "./handles.ts";
import { formSentBy, isHarmless, pathOf } from "./kinds.ts";
import { fieldsSentBy } from "./question.ts";
import type { WholeReading } from "./reading.ts";
import { valueIn } from "./values.ts";

const JUST_CALL = "Reply with just the tool call.";
const PASSWORD = "You cannot type a password. Fill in any other field, and leave the rest to the person.";
const MESSAGE_CHARS = 1_000;
const STEP_CHARS = 120;
const CONTROLS = 2_000;
const BUTTONS = 60;
const FIELDS = 8;
const QUESTION = /[?？؟\u037e፧]\s*$/;
/** A number, an address, a quotation, or a name in the middle of a sentence. */
const VALUE = /\S*[\d@]\S*|["“„«「][^"”“»」]+["”“»」]?|(?<=[\p{L},] )\p{Lu}\p{L}+/gu;
const NUMBER = /(?<!\S)-?\d\S*(?<![.,;:!])/g;
const QUOTATION = /["“„«「]([^"”“»」]{1,80})["”“»」]/u;

/** How far the turn's calls have got. */
export type Stage = "asked" | "opened" | "filled" | "pressed";

export function stageAfter(stage: Stage, call: string, isHarmless: boolean | undefined): Stage {
  if (call === "fill-form") return "filled";
  if (call !== "navigate" && call !== "press") return stage;
  return isHarmless && (stage === "asked" || stage === "opened") ? "opened" : "pressed";
}

export interface Scene {
  /** The person's. */
  message: string;
  reading: WholeReading;
  /** The links and buttons that the model is shown. */
  controls: Found[];
  /** The keys of `fill-form`. */
  fields: string[];
}

const quoted = (text: string): string => JSON.stringify(text);

function saidIn(text: string): (word: string) => boolean {
  const said = wordsOf(text);
  return (word) => said.some((own) => (UNSPACED.test(word) ? own.includes(word) : isAlike(own, word)));
}

function hasValuesBeyond(message: string, known: string): boolean {
  const isKnown = saidIn(known);
  return wordsOf(message.match(VALUE)?.join(" ") ?? "").some((word) => /\d|../.test(word) && !isKnown(word));
}

/** The control that the most words of the message stand for, if just one does. Its whole name has to be there, and some of its row if it needs one. */
function namedIn(message: string, controls: Found[]): Found | undefined {
  const isSaid = saidIn(message);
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

/** A small model copies the whole request into a field, unless it is shown which part is a value. */
function filling({ message, controls, fields }: Scene): string {
  const [, quotation] = QUOTATION.exec(message) ?? [];
  const [number, another] = message.match(NUMBER) ?? [];
  const given = quotation ?? (fields.length === 1 && !another ? number : undefined);
  const value = controls.some(({ name }) => name === given) ? undefined : given;
  const keys =
    fields.slice(0, FIELDS).map(quoted).join(", ") + (fields.length > FIELDS ? " and the rest" : "");
  return `fill-form for this, with any of ${keys} that the request gives${value ? `, such as the value ${quoted(value)}` : ""}`;
}

/** Only the person can type one, so the form is left for them to send. */
function lacksPassword(control: Found, reading: WholeReading): boolean {
  return fieldsSentBy(control, reading).some(
    ({ element }) => element.matches("[type=password]") && !valueIn(element),
  );
}

/** For a button that the message names only after another step: what reveals something, if that step speaks of just one such. */
function stepBefore(last: Found, scene: Scene): string | undefined {
  const step = firstStepOf(scene.message);
  if (!step || isHarmless(last) || fieldsSentBy(last, scene.reading).length > 0) return undefined;
  const isSaid = saidIn(step);
  if (wordsOf(last.handle).some(isSaid)) return undefined;
  const harmless = scene.controls.slice(0, CONTROLS).filter(isHarmless);
  const [loose, other] = harmless.filter(
    ({ kind, name }) => kind !== "link" && wordsOf(name).some((word) => word.length > 3 && isSaid(word)),
  );
  const first = namedIn(step, harmless) ?? (other ? undefined : loose);
  if (first) return stepFor(first, { ...scene, message: step });
  // A small model presses any button that is named to it, even as the last.
  return `Make the call for the first step only: ${quoted(step.slice(0, STEP_CHARS).toWellFormed())}. ${IF_REQUEST}`;
}

function stepFor(control: Found, scene: Scene): string {
  const [{ message, reading, fields }, name] = [scene, quoted(control.handle)];
  if (control.kind === "link" && isHarmless(control))
    return `The link ${name} opens ${quoted(control.path ?? "")}. ${IF_REQUEST}`;
  if (lacksPassword(control, reading)) return PASSWORD;
  if (fields.length > 0 && fieldsSentBy(control, reading).length > 0)
    return `Call ${filling(scene)}. Then press ${name}. ${IF_REQUEST}`;
  return hasValuesBeyond(message, `${control.handle} ${control.beside?.() ?? ""}`)
    ? `Do first what else the request needs, and press ${name} last. ${IF_REQUEST}`
    : `To do this, call press with "control": ${name}. ${IF_REQUEST}`;
}

/** A page that was only to be shown gets no hint, so the message has to hold a value that is not the page's own name. */
function onNewPage(scene: Scene): string | undefined {
  const { message, reading, controls, fields } = scene;
  const acting = namedIn(
    message,
    controls.filter((control) => !isHarmless(control)),
  );
  if (acting) return stepFor(acting, scene);
  const headings = reading.lines.filter(({ box }) => box.role === "heading").slice(0, FIELDS);
  const own = [document.title, pathOf(location), ...headings.map(({ text }) => text)].join(" ");
  if (fields.length === 0 || !hasValuesBeyond(message, own)) return undefined;
  return `The form is not filled in yet. Call ${filling(scene)}. ${JUST_CALL}`;
}

function afterFilling({ message, reading, controls }: Scene): string | undefined {
  const sending = controls
    .filter((control) => control.kind === "button" && !control.isTabled)
    .slice(0, BUTTONS)
    .filter((control) => fieldsSentBy(control, reading).some(({ element }) => valueIn(element)))
    .filter((control) => !lacksPassword(control, reading));
  const [isAsked, named] = [asksToSubmit(message), namedIn(message, sending)];
  const [only, other] = sending.length > 1 ? sending.filter(({ element }) => formSentBy(element)) : sending;
  const button = isAsked === false ? undefined : (named ?? (isAsked && !other ? only : undefined));
  return (
    button &&
    `Nothing is saved yet. Call press for this, with "control": ${quoted(button.handle)}. ${JUST_CALL}`
  );
}

/** A question gets no hint, so that it presses nothing. Neither does what follows a press, which may have been all that was asked. */
export function hintOf(stage: Stage, whole: Scene): string | undefined {
  if (QUESTION.test(whole.message) || stage === "pressed") return undefined;
  const [message, here] = [whole.message.slice(0, MESSAGE_CHARS), pathOf(location)];
  const scene = { ...whole, message };
  if (stage !== "asked") return (stage === "opened" ? onNewPage : afterFilling)(scene);
  const controls = scene.controls.filter((control) => control.path !== here || !isHarmless(control));
  const named = namedIn(message, controls);
  if (named) return stepBefore(named, { ...scene, controls }) ?? stepFor(named, scene);
  if (scene.fields.length > 0) return `To enter or choose values, call fill-form. ${IF_REQUEST}`;
  return asksToPress(message) ? `To click something, call press. ${IF_REQUEST}` : IF_REQUEST;
}
