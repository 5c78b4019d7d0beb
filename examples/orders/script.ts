// Demo equipment: the fixed rules by which the scripted model answers the example's starter questions.

import type { Prompt, Reply, Script } from "../../scripts/lib/scripted-model.ts";

/** A step that has nothing to do gives nothing, and the next is tried. */
type Step = (prompt: Prompt) => Reply | undefined;

const once =
  (name: string, input: (prompt: Prompt) => Record<string, unknown> | undefined): Step =>
  (prompt) => {
    const given = prompt.called.includes(name) || !prompt.tools.includes(name) ? undefined : input(prompt);
    return given && { calls: [{ name, input: given }] };
  };
const use = (name: string, input: Record<string, unknown> = {}): Step => once(name, () => input);
const open = (to: string): Step =>
  once("navigate", ({ page }) => (page.includes(`\nroute: ${to}\n`) ? undefined : { to }));
const filter = (filters: object): Step => use("filter", { mode: "replace", filters });
const say =
  (text: string): Step =>
  () => ({ text });

const openCustomer = once("navigate", ({ results }) => {
  const id = results[0]?.match(/c_\d+/)?.[0];
  return id ? { to: "/customers/$id", params: { id }, search: { tab: "notes" } } : undefined;
});
const addNote = [
  use("new-note"),
  use("save-note", { text: "Call about the next delivery." }),
  say("I added the note."),
];
const cancelFirst = once("cancel-order", ({ page }) => {
  const id = page.match(/^\| (o_\d+) .*\| open \|/m)?.[1];
  return id ? { id } : undefined;
});
const undoFilter = once("filter", ({ earlier }) => {
  const before = [...earlier.matchAll(/^\[applied filter .*; before that: (.*)]$/gm)].at(-1)?.[1];
  return before ? { mode: "replace", filters: JSON.parse(before) } : undefined;
});
const after =
  (text: string): Step =>
  ({ called }) => ({ text: called.length > 0 ? text : "I found nothing here to do that with." });

const make = (kind: string): Step[] => [
  once("generate", ({ said }) => ({ kind, request: said })),
  say(`Here is the ${kind}. Open it to check it and save it.`),
];
const revise: Step[] = [
  once("revise-proposal", ({ said }) => ({ request: said })),
  ({ results: [result] }) => (result ? { text: result.replace(/^.*?: /, "") } : undefined),
];

/** What the model writes when it is asked to fill a schema in. */
const FILLS: [RegExp, object][] = [
  [/alert/i, { name: "Orders over 3 days late", query: "daysLate > 3", severity: "high" }],
  [/dashboard/i, { title: "Regions", measures: ["revenue", "late"], by: "region" }],
  [/wholesale/i, { change: "exclude", segment: "wholesale" }],
  [/gold/i, { change: "set-percent", tier: "Gold", percent: 50 }],
  [/undo/i, { change: "undo" }],
];

const RULES: [RegExp, Step[]][] = [
  [/alert/i, make("alert")],
  [/dashboard/i, make("dashboard")],
  [/leave out wholesale|give gold|undo the last/i, revise],
  [/late orders/i, [open("/orders"), filter({ status: ["late"] }), say("These are the late orders.")]],
  [
    /wholesale customers/i,
    [open("/customers"), filter({ segment: ["wholesale"] }), say("These are the wholesale customers.")],
  ],
  [
    /sort by total/i,
    [open("/orders"), use("sort", { field: "total", direction: "desc" }), say("The largest are first.")],
  ],
  [/note for acme/i, [use("find-customer", { term: "Acme Corp" }), openCustomer, ...addNote]],
  [/add a note/i, addNote],
  [/cancel the first/i, [cancelFirst, after("The order is cancelled.")]],
  [/undo/i, [undoFilter, after("That is undone.")]],
];

export const script: Script = (prompt) => {
  if (prompt.system.startsWith("Write a title")) return {};
  if (prompt.system.startsWith("Write one JSON value")) {
    return { text: JSON.stringify(FILLS.find(([pattern]) => pattern.test(prompt.said))?.[1]) };
  }
  const last = prompt.results.at(-1) ?? "";
  if (last.startsWith("The person declined")) return { text: "I left it as it is." };
  if (last.startsWith('{"declined"')) return { text: JSON.parse(last).reason };
  if (last.startsWith("Error: The call was rejected")) return { text: "That did not work." };
  if (last.startsWith("Error: ")) return { text: last.slice("Error: ".length) };
  for (const step of RULES.find(([pattern]) => pattern.test(prompt.said))?.[1] ?? []) {
    const reply = step(prompt);
    if (reply) return reply;
  }
  return {
    text: "I am a scripted model, and know only the suggested questions. See .dev.vars.example for a real one.",
  };
};
