// What the assistant does, and what the person ran, as one line each.

import { html, nothing, type TemplateResult } from "lit";
import { brief, titled, titleFromName } from "../base/titles.ts";
import type { CallPart } from "../base/ui-message.ts";
import { CHANGES, featureLine } from "../cards/feature-lines.ts";
import type { Words } from "../cards/labels.ts";
import type { AppState } from "../lending/app.ts";
import { callOf, type Done, localOf } from "../storage/messages.ts";
import { type Outcome, outcomeOf } from "../storage/outcome.ts";
import type { Conversation } from "./conversation.ts";
import { type Icon, icon } from "./icons.ts";

type Shown = Outcome | "asking";

const ICONS: Record<Shown, Icon> = {
  running: "spinner",
  asking: "clock",
  waiting: "clock",
  done: "check",
  declined: "no",
  refused: "no",
  unanswered: "no",
  failed: "warning",
  started: "warning",
};

function describe(part: CallPart, isDone: boolean, { say }: Words, app?: AppState): string {
  const { name, input } = callOf(part);
  if (/^fill-(.+-)?form$/.test(name) && localOf(part).isHarmless) return say(isDone ? "filled" : "filling");
  if (part.title) return part.title;
  const { to, params, filters, field, direction } = Object(localOf(part).named ?? input);
  if (name === "navigate" && typeof to === "string")
    return say(isDone ? "opened" : "opening", { page: titled(app?.route(to)?.title ?? to, params) });
  if (name === "sort" && field)
    return say(isDone ? "sorted" : "sorting", {
      field: titleFromName(String(field)).toLowerCase(),
      direction: say(direction === "desc" ? "descending" : "ascending"),
    });
  if (name === "filter" && filters) {
    const values = brief(Object.fromEntries(Object.entries(filters).map(filterWords)));
    return values ? say(isDone ? "filtered" : "filtering", { values }) : say(isDone ? "cleared" : "clearing");
  }
  if (name === "generate") return say(isDone ? "drafted" : "drafting");
  if (name === "revise-proposal")
    return [say(isDone ? "revised" : "revising"), Object(part.output).revised].filter(Boolean).join(": ");
  return titled(titleFromName(name), input);
}

/** A word such as "late" speaks for itself. A number or a yes does not. */
function filterWords([key, value]: [string, unknown]): [string, unknown] {
  const name = titleFromName(key).toLowerCase();
  const isWords = [value].flat().every((item) => item == null || typeof item === "string");
  return [key, isWords ? value : value === true ? name : `${name} ${JSON.stringify(value)}`];
}

function line(outcome: Shown, text: string, remark?: string, button?: unknown): TemplateResult {
  return html`<p class="activity" part="activity" tabindex="-1" data-outcome=${outcome}>${icon(ICONS[outcome])}
    <span><bdi>${text}</bdi>${remark ? html`<span class="remark"> (${remark})</span>` : nothing}</span>${button}</p>`;
}

export function callLine(part: CallPart, conversation: Conversation, words: Words): TemplateResult {
  const outcome = conversation.questions.has(part.toolCallId) ? "asking" : outcomeOf(part);
  const [text, undo] = [
    featureLine(part, outcome === "done", words) ??
      describe(part, outcome === "done", words, conversation.app),
    conversation.undoOf(part),
  ];
  // The button goes once it has been pressed, and the focus stays on its line.
  const press = ({ currentTarget }: Event): void => {
    (currentTarget as Element).parentElement?.focus();
    undo?.();
  };
  const button = html`<button type="button" class="undo" part="button undo" aria-label=${words.say("undoThis", { line: text })}
    @click=${press}>${words.say("undo")}</button>`;
  const remark = outcome !== "done" ? outcome : localOf(part).isUndone && "undone";
  return line(outcome, text, remark ? words.say(remark) : undefined, undo && button);
}

/** An undo has no line of its own, since that of its call says so. */
export function ranLine(
  { name, input, title, byAssistant, isUncertain, change }: Done,
  { say }: Words,
): unknown {
  if (name === "undo" && !title) return nothing;
  const remark = say(isUncertain ? "started" : byAssistant ? "earlierDone" : "byYou");
  const label = change && CHANGES.get(name);
  const text = label ? say(label) : (title ?? titled(titleFromName(String(name)), input));
  return line(isUncertain ? "started" : "done", text, remark);
}
