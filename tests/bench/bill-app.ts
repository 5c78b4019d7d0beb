// Benchmark equipment: an app of 24 routes and three list pages, and a conversation of 12 messages in it.

import { createHash } from "node:crypto";

const NOUNS = ["ticket", "asset", "vendor", "contract", "site", "shift", "invoice", "team"];
const STATES = ["new", "active", "paused", "closed"];
const NAMES = [
  "Harbour Works",
  "Linden Foods",
  "Orbit Freight",
  "Maple Clinic",
  "Quarry Lane",
  "Tidal Print",
  "Ember Labs",
];
const VERBS = ["close", "reopen", "assign", "flag", "duplicate", "archive"];

const id = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const routes = NOUNS.flatMap((noun) => [
  { path: `/${noun}s`, title: `All ${noun}s`, purpose: `Lists every ${noun}, with filters and sorting.` },
  {
    path: `/${noun}s/$id`,
    title: `One ${noun}`,
    purpose: `The details and history of one ${noun}.`,
    params: id,
  },
  { path: `/${noun}s/new`, title: `New ${noun}`, purpose: `The form that adds a ${noun}.` },
]);
export const catalog = { hash: createHash("sha256").update(JSON.stringify(routes)).digest("hex"), routes };

export type Call = { name: string; input: any };
const filter = (state: string): Call => ({
  name: "filter",
  input: { mode: "replace", filters: { state: [state] } },
});
const go = (to: string): Call => ({ name: "navigate", input: { to } });

export const CONVERSATION: [said: string, ...calls: Call[]][] = [
  ["Which of these has the highest amount?"],
  ["Show only the active ones", filter("active")],
  ["Sort them by amount, highest first", { name: "sort", input: { field: "amount", direction: "desc" } }],
  ["Close the first one", { name: "close-ticket", input: { id: "t_1" } }],
  ["How many are due this month?"],
  ["Go to the assets", go("/assets")],
  ["Who owns the most of these?"],
  ["Show the paused ones", filter("paused")],
  ["Flag the second one", { name: "flag-asset", input: { id: "a_2" } }],
  ["Show me the new vendors", go("/vendors"), filter("new")],
  ["What do the first three add up to?"],
  ["Back to the tickets, please", go("/tickets")],
];

export class ListApp {
  #noun = "ticket";
  #filters: object = {};
  #sort?: object;
  #rows = this.#fresh(0);

  #fresh(from: number) {
    return Array.from({ length: 50 }, (_, at) => {
      const n = from + at * 7 + 1;
      return {
        ...{
          id: `${this.#noun[0]}_${1000 + n}`,
          name: `${NAMES[n % 7 === 1 ? at % 7 : n % 7]} ${n}`,
          state: STATES[n % 4],
        },
        ...{
          owner: `${["mira", "jonas", "ayo"][n % 3]}.k`,
          region: ["north", "south", "east"][at % 3],
          priority: n % 5,
        },
        ...{
          amount: ((n * 7919) % 900_000) / 100,
          opened: `2031-0${1 + (n % 9)}-1${n % 10}`,
          due: `2031-1${n % 3}-2${n % 9}`,
        },
      };
    });
  }

  tools() {
    return VERBS.map((verb) => ({
      name: `${verb}-${this.#noun}`,
      description: `Use this to ${verb} one ${this.#noun} of the list.`,
      parameters: { ...id, properties: { id: { type: "string", description: `The ${this.#noun}'s id` } } },
    }));
  }

  view() {
    const oneOf = (values: string[]) => ({ type: "array", items: { type: "string", enum: values } });
    const properties = {
      state: oneOf(STATES),
      region: oneOf(["north", "south", "east"]),
      [`${this.#noun}Owner`]: { type: "string" },
    };
    return {
      route: `/${this.#noun}s`,
      search: { ...this.#filters, sort: this.#sort },
      filters: { schema: { type: "object", properties }, values: this.#filters },
      sort: { fields: ["name", "amount", "opened", "due"], current: this.#sort },
      queries: [{ name: JSON.stringify([`${this.#noun}s`, this.#filters]), data: this.#rows }],
    };
  }

  /** Gives the result that the client package would. */
  run({ name, input }: Call) {
    const was = { navigate: { to: `/${this.#noun}s` }, filter: this.#filters, sort: this.#sort }[name];
    if (name === "navigate") [this.#noun, this.#filters, this.#sort] = [input.to.slice(1, -1), {}, undefined];
    if (name === "filter") this.#filters = input.filters;
    if (name === "sort") this.#sort = input;
    if (name === "sort") this.#rows = this.#rows.toSorted((a, b) => b.amount - a.amount);
    else if (name === "navigate" || name === "filter") this.#rows = this.#fresh(name === "filter" ? 400 : 0);
    else this.#rows = this.#rows.map((row, at) => (at === 1 ? { ...row, priority: 9 } : row));
    return {
      was,
      note: `The page is All ${this.#noun}s. Lists every ${this.#noun}, with filters and sorting.`,
      app: { view: this.view() },
    };
  }
}
