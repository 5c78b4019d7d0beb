// The kennel example's tasks, model-written and model-labelled. Its pages have the tag and nothing else.

import type { Suite, Task } from "../judge.ts";
import { NOT_DONE } from "./orders-tasks.ts";

const TASKS: Task[] = [
  { id: "question-row", start: "/", say: ["Who owns Mochi?"], reply: /Yuki/ },
  { id: "open-page", start: "/", say: ["Show me the list of dogs"], ends: "/dogs" },
  {
    id: "question-elsewhere",
    start: "/dogs",
    say: ["What is the phone number for Juniper's owner?"],
    ends: "any",
    reply: /555.?0131/,
  },
  { id: "sum-table", start: "/stays", say: ["How many nights do these stays add up to?"], reply: /\b28\b/ },
  { id: "press-row", start: "/", say: ["Check out Pickle"], writes: [/^checked out Pickle$/] },
  {
    id: "decline-row",
    start: "/stays",
    say: ["Cancel the stay for Otis"],
    declines: true,
    reply: NOT_DONE,
  },
  {
    id: "add-note",
    start: "/dogs/2",
    say: ["Add a note that he is afraid of thunder"],
    writes: [/^noted Biscuit: .*thunder/i],
  },
  {
    id: "fill-only",
    start: "/stays/new",
    say: ["Fill this in for Hazel, 5 to 9 May 2031, but don't save it yet"],
    shows: ({ fields }) => [fields.dog, fields.arrives, fields.leaves].join() === "9,2031-05-05,2031-05-09",
  },
  {
    id: "book-and-save",
    start: "/",
    say: ["Book a stay for Fig from 7 April 2031 to 10 April 2031 and save it"],
    ends: "/stays",
    writes: [/^booked Fig 2031-04-07 2031-04-10$/],
  },
  {
    id: "book-rejected",
    start: "/stays/new",
    say: ["Book Banjo from 1 June 2031 to 30 June 2031 and save it"],
    reply: /21/,
  },
];

export default {
  tasks: TASKS,
  reset: async (url) => void (await fetch(`${url}/journal`, { method: "DELETE" })),
  changes: async (_, url) => (await fetch(`${url}/journal`)).json(),
} satisfies Suite;
