// What the assistant does, and what the person ran, as one line each.

import { html, nothing, type TemplateResult } from "lit";
import type { AppState, TitledRan } from "../lending/app.ts";
import { brief, titled, titleFromName } from "../base/titles.ts";
import { type Outcome, outcomeOf } from "../conversation/outcome.ts";
import { type CallPart, callOf } from "../storage/messages.ts";
import { type Icon, icon } from "./icons.ts";
import type { Words } from "./labels.ts";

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
  if (part.title) return part.title;
  const { name, input } = callOf(part);
  const { to, params, filters, field, direction } = Object(input);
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
  if (name === "revise-proposal") return say(isDone ? "revised" : "revising");
  return titled(titleFromName(name), input);
}

/** A word such as "late" speaks for itself. A number or a yes does not. */
function filterWords([key, value]: [string, unknown]): [string, unknown] {
  const name = titleFromName(key).toLowerCase();
  const isWords = [value].flat().every((item) => item == null || typeof item === "string");
  return [key, isWords ? value : value === true ? name : `${name} ${JSON.stringify(value)}`];
}

function line(outcome: Shown, text: string, remark?: string): TemplateResult {
  return html`<p class="activity" part="activity" data-outcome=${outcome}>${icon(ICONS[outcome])}
    <span><bdi>${text}</bdi>${remark ? html`<span class="remark"> (${remark})</span>` : nothing}</span></p>`;
}

export function callLine(part: CallPart, isAsking: boolean, words: Words, app?: AppState): TemplateResult {
  const isDenied = part.approval?.approved === false && part.output === undefined;
  const settled = isDenied
    ? "declined"
    : outcomeOf(part.output, part.providerExecuted, part.state === "output-error");
  const outcome = isAsking ? "asking" : settled;
  const isDone = outcome === "done";
  return line(outcome, describe(part, isDone, words, app), isDone ? undefined : words.say(outcome));
}

export function ranLine({ name, input, title }: TitledRan, { say }: Words): TemplateResult {
  return line("done", title ?? titled(titleFromName(String(name)), input), say("byYou"));
}
