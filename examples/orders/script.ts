// Demo equipment: the fixed rules by which the scripted model answers the example's starter questions.

import { follow, once, open, type Step, say, use } from "../../scripts/lib/script-steps.ts";
import type { Script } from "../../scripts/lib/scripted-model.ts";

const filter = (filters: object): Step => use("filter", { mode: "replace", filters });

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

const fromHelp: Step[] = [
  once("search", ({ said }) => ({ query: said })),
  ({ results: [result = ""] }) => {
    const passage = /^- ".*?": (".*")$/m.exec(result)?.[1];
    return { text: passage ? JSON.parse(passage) : "The help does not cover that." };
  },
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
  [/^(how|where) (do|can) i\b/i, fromHelp],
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
  [
    /refund 20/i,
    [
      use("payments_refund", { order: "o_1003", amount: 20, reason: "Late delivery" }),
      after("The refund is issued."),
    ],
  ],
  [/cancel the first/i, [cancelFirst, after("The order is cancelled.")]],
  [/undo/i, [undoFilter, after("That is undone.")]],
];

export const script: Script = (prompt) => {
  if (prompt.system.startsWith("Write one JSON value")) {
    return { text: JSON.stringify(FILLS.find(([pattern]) => pattern.test(prompt.said))?.[1]) };
  }
  return follow(prompt, RULES);
};
