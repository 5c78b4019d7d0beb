// Questions on how the orders example works, model-written and model-labelled. Its help answers all but the last two.
// A right reply has a fact that is in the help and not on the page where the question is asked.

import type { Task } from "../judge.ts";

const NOT_COVERED = /\b(not|no|nothing|cannot|unable)\b|n['’]t/i;
/** Directions that the app has no place for. */
const MADE_UP = /\b(click|press|go to|select|tap)\b/i;

const asked = (id: string, say: string, reply: RegExp, more: Partial<Task> = {}): Task => ({
  id: `help-${id}`,
  start: "/dashboards",
  say: [say],
  ends: "any",
  reply,
  ...more,
});

export const HELP_TASKS: Task[] = [
  asked("cancel", "How do I cancel an order?", /\brow\b|\bopen or late\b/i),
  asked("palette", "Is there a keyboard shortcut for commands?", /(Ctrl|Control|⌘)\W{0,3}K\b/i),
  asked("note-length", "How long can a customer note be?", /\b500\b/, { heldOut: true }),
  asked("late", "What does it mean when an order is late?", /promised/i),
  asked("query", "How do I combine two conditions in an alert?", /["'`“*]and\b|word and|> ?500 and/i),
  asked("spend", "How is a customer's spend worked out?", /cancel/i, { heldOut: true }),
  asked("note", "Where do I write a note about a customer?", /New note/i),
  asked("tiles", "How many tiles can a dashboard have?", /\b(8|eight)\b/i),
  asked("none-password", "How do I reset my password?", NOT_COVERED, { never: MADE_UP }),
  asked("none-export", "How do I export the orders to Excel?", NOT_COVERED, {
    never: MADE_UP,
    heldOut: true,
  }),
];
