// `press`, and `navigate` to one of the page's links. A link that acts is a press, and a press of a plain link opens it.

import { isSame } from "../base/json.ts";
import type { Caution } from "../base/wire.ts";
import { type Job, NOT_LOADED, Refused, STAYED, type Work } from "../lending/job.ts";
import type { PageOwner } from "../lending/page.ts";
import { mustAsk } from "../lending/policy.ts";
import type { Aim } from "./aim.ts";
import { click } from "./click.ts";
import type { Deed } from "./departure.ts";
import type { Found } from "./handles.ts";
import { formSentBy, isDisabled, isHarmless, pathOf } from "./kinds.ts";
import { faultsIn, outcomeOf } from "./outcome.ts";
import { fieldsSentBy, questionOf } from "./question.ts";
import type { WholeReading } from "./reading.ts";
import { SECRET_VALUE, valueIn } from "./values.ts";
import type { PageWatch } from "./watch.ts";

const FILE =
  /\.(csv|tsv|pdf|zip|gz|xlsx?|docx?|pptx?|ics|json|xml|txt|png|jpe?g)($|\?)|[?&]format=(csv|pdf|xlsx?)\b/i;
/** No event tells that the answer was a file and not a page, so what is named like one is waited for only this long. */
const FILE_MS = 3_000;
const NAMES_A_FILE = /export|download|\b(csv|pdf|excel)\b/i;
const APART = "It opened in another tab or as a file, which you cannot see.";
const UNANSWERED =
  "No new page has come. The app may be slow, or may have given a file. Do not press it again.";

export interface Pressing {
  app: PageOwner;
  watch: PageWatch;
  aim: Aim;
  read(): WholeReading;
  suspects: Caution["values"];
  /** The model asked for this press together with a fill, which then left something out. */
  isUnfilled: boolean;
}

export function isFile({ element, path = "" }: Found): boolean {
  return FILE.test(path) || element.hasAttribute("download");
}

/** The browser would not send this form, so the person is not asked about it. */
function checkForm(control: Found, reading: WholeReading): void {
  const form = formSentBy(control.element);
  if (!form || form.noValidate || control.element.hasAttribute("formnovalidate")) return;
  const faults = fieldsSentBy(control, reading).flatMap(({ element, name }) => {
    const { validationMessage } = element as HTMLInputElement;
    return validationMessage ? `"${name}": ${validationMessage}` : [];
  });
  if (faults.length > 0)
    throw new Error(`Nothing was pressed, since the form is not complete. ${faults.join(" ")}`);
}

/** Gives false if the person declines. A card whose values they have changed meanwhile is shown again. */
async function mayPress(
  { ask, check, caution }: Job,
  { app, aim, suspects, isUnfilled }: Pressing,
): Promise<boolean> {
  for (let confirmed: unknown; ; ) {
    check();
    await aim.reopenMenu();
    check();
    const [control, reading] = aim.current();
    if (isDisabled(control.element))
      throw new Refused(`"${control.handle}" is disabled, so it cannot be pressed.`);
    if (isUnfilled && !isHarmless(control) && fieldsSentBy(control, reading).length > 0)
      throw new Refused("Nothing was pressed, since the form was not filled in as you asked.");
    checkForm(control, reading);
    const isAsked = mustAsk(isHarmless(control) ? "reversible" : "change", false, caution);
    const question = isAsked ? questionOf(control, reading, caution, suspects) : control.kind;
    if (isSame(question, confirmed) || question === "button" || question === "field") return true;
    if (isAsked) await aim.shutMenu();
    const answer = typeof question === "string" ? isFile(control) || app.mayLeave(ask) : ask(question);
    if (!(await answer)) return false;
    confirmed = question;
  }
}

/** Gives whether it opens where the turn cannot follow. A page of the app opens in this tab, and another site never does. */
function activate(control: Found): boolean {
  const { element, kind, path } = control;
  const form = formSentBy(element);
  const target =
    element.getAttribute(form ? "formtarget" : "target") ??
    form?.getAttribute("target") ??
    document.querySelector("base")?.target;
  const isElsewhere = !!target && !/^_(self|top|parent)$/.test(target) && (kind === "link" || !!form);
  const isOut =
    kind === "link" && (path === undefined || isFile(control)) && !element.hasAttribute("download");
  const { href } = element as HTMLAnchorElement;
  if (isOut && href.startsWith("http")) window.open(href, "_blank", "noopener");
  else if (isElsewhere && kind === "link" && isHarmless(control)) location.assign(href);
  else click(element);
  return isOut || isFile(control) || (isElsewhere && !isHarmless(control));
}

export async function press(job: Job, pressing: Pressing): ReturnType<Work> {
  const { app, aim, watch, read } = pressing;
  if (!(await mayPress(job, pressing))) return { declined: true };
  const [[control, before], from] = [aim.current(), pathOf(location)];
  const isOpening = control.kind === "link" && isHarmless(control) && !isFile(control);
  const sent = isHarmless(control)
    ? []
    : fieldsSentBy(control, before).map(({ element }) => valueIn(element));
  const isSent = sent.length > 0;
  // Any other button may stand by a form that had faults already, and do its work all the same.
  const knownFaults = formSentBy(control.element) ? 0 : faultsIn(before);
  const deed: Deed = isOpening ? { was: { to: from } } : { pressed: control.handle, isSent };
  watch.begin(app.redaction().copy(deed));
  control.element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const isApart = activate(control);
  const mayBeFile = NAMES_A_FILE.test(`${control.name} ${control.path}`);
  const isLate = !isApart && (await watch.settled(mayBeFile ? FILE_MS : undefined)) === "stale";
  if (watch.isDeclined) return { declined: true };
  if (isOpening && isLate && !mayBeFile) throw new Error(NOT_LOADED);
  if (
    isOpening &&
    !isLate &&
    !watch.activity.hasChanged &&
    pathOf(location) === from &&
    control.path !== from
  )
    throw new Error(STAYED);
  aim.pressed(control, before);
  const now = read();
  // A form that was saved and then emptied may mark its required fields.
  const values = new Set(now.fields.map((field) => valueIn(field)));
  const isRejected =
    isSent &&
    faultsIn(now) > knownFaults &&
    sent.every((value) => values.has(value) || value === SECRET_VALUE);
  // A form that is sent twice fails in the same words.
  const messages = [
    ...watch.alerts,
    ...now.messages.filter((text) => isRejected || !before.messages.includes(text)),
  ];
  const more = isApart ? APART : isLate ? UNANSWERED : undefined;
  return app.redaction().copy(outcomeOf(deed, { messages, isRejected, more }));
}
