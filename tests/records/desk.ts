// Calls the tools for records as a model would, with no Worker and no browser.

import { createApp, defineCollection } from "../../client-js/src/index.ts";
import { stateOf } from "../../client-js/src/lending/app.ts";
import { callFeature } from "../../client-js/src/lending/feature-calls.ts";

export function inMemory(name: string, rows: any[], more: any = {}) {
  const at = (id: unknown) => rows.findIndex((row) => row.id === id);
  return defineCollection<any, number, any>({
    name,
    title: name,
    key: "id",
    list: ({ cursor = 0 }) => ({
      rows: rows.slice(cursor, cursor + 40),
      next: cursor + 40 < rows.length ? cursor + 40 : undefined,
    }),
    create: (values) => rows[rows.push({ id: rows.length + 1000, ...values }) - 1],
    update: (id, values) => {
      rows[at(id)] = { ...rows[at(id)], ...values };
    },
    remove: (id) => rows.splice(at(id), 1),
    ...more,
  });
}

export const cacheOf = (...queries: [key: unknown, data: unknown][]) => ({
  activeQueries: () => queries.map(([key, data]) => ({ key, data })),
  isBusy: () => false,
});

export const csv = (content: string | Buffer, filename = "list.csv") => ({
  type: "file",
  mediaType: "text/csv",
  filename,
  url: `data:text/csv;base64,${Buffer.from(content).toString("base64")}`,
});

/** One turn. Every card is confirmed. */
export async function turn(options: object, text = "", ...files: object[]) {
  const app = stateOf(createApp(options));
  const parts: any[] = [];
  const messages: any[] = [
    { id: "asked", role: "user", parts: [...files, { type: "text", text }] },
    { id: "reply", role: "assistant", parts },
  ];
  await app.features.prepare(messages);
  async function call(name: string, input: unknown) {
    const part = { type: `tool-${name}`, toolCallId: `${Math.random()}`, state: "input-available", input };
    parts.push(part);
    let data: any;
    const cards: any[] = [];
    const calling = {
      ...{ id: part.toolCallId, name, input, messages, signal: new AbortController().signal },
      ask: (question: unknown) => cards.push(question) > 0,
      keep: (local: any) => {
        data = local.detail?.data;
      },
    };
    const output: any = await callFeature(app.features.tools.get(name) as any, calling, app.redaction());
    Object.assign(part, { state: "output-available", output });
    return { ...output, cards, data, answer: data?.answer, rows: data?.answer?.rows };
  }
  return { app, messages, call, query: (input: unknown) => call("query", input) };
}

/** Model-written. Today is Wednesday 2031-03-12. */
export const deals = () =>
  [
    [
      1,
      "Roof repair",
      "mira.holt@acme.test",
      "Open",
      0.1,
      "2031-03-01",
      "2031-03-12T09:00:00",
      1,
      ["urgent"],
    ],
    [2, "Café fit-out", "jonas.berg@acme.test", "Won", 0.2, "2031-02-10", "2031-03-12T14:00:00", 2, []],
    [
      3,
      "Roof survey",
      "mira.holt@acme.test",
      "Open",
      1200.55,
      "2031-03-20",
      "2031-03-14T10:30:00",
      1,
      ["urgent", "small"],
    ],
    [4, "Last call", "ayo.bello@acme.test", "Not started", 300, null, "2031-03-14T16:00:00", 2, ["small"]],
    [5, "Boiler", "jonas.berg@acme.test", "Open", null, "2030-12-24", "2031-03-03T11:00:00", 3, []],
    [6, "Windows", "mira.holt@acme.test", "Won", 1200.55, "2031-01-05", "2031-04-01T15:00:00", 1, []],
  ].map(([id, name, owner, stage, amount, due, visit, companyId, tags]) => ({
    ...{ id, name, owner, stage, amount, due, visit, companyId, tags },
    apiKey: `key-${id}`,
  }));

export const companies = () => [
  { id: 1, name: "Harbour Works", sector: "Shipping" },
  { id: 2, name: "Linden Foods", sector: "Food" },
  { id: 3, name: "Linden Labs", sector: "Food" },
];

export function crm(rows = deals(), more = {}) {
  return { collections: [inMemory("deals", rows, more), inMemory("companies", companies())] };
}
