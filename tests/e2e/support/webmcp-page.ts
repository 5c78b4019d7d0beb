// Runs in Chromium: an app with no framework and no chat, lent to the browser's own agent.

import { anyRouter, createApp, defineCollection, lend } from "lendhand";
import { lendToBrowser } from "lendhand/webmcp";
import { z } from "zod";

const test = Object.assign(globalThis as any, { effects: [] });
const routes = [
  { path: "/", title: "Dogs", purpose: "All the dogs." },
  {
    path: "/dogs/:id",
    title: "Dog",
    purpose: "One dog.",
    params: { properties: { id: { pattern: "^\\d+$" } } },
  },
];
const find = {
  name: "find",
  description: "Finds a dog.",
  run: () => ({ name: "Pickle", password: "hunter2" }),
};
const rows = ["Rex", "Pip", "Bo"].map((name, at) => ({ id: at + 1, name, size: at > 0 ? "small" : "large" }));
const dogs = defineCollection({
  name: "dogs",
  title: "Dogs",
  key: "id",
  list: () => ({ rows }),
  update: (id: number, values) => void test.effects.push(Object.assign(rows[id - 1] ?? {}, values)),
});
const collections = location.hash === "#records" ? [dogs] : [];
test.go = (address: string) => history.pushState(null, "", address);
const app = createApp({ router: anyRouter({ routes, go: test.go }), lookups: [find], collections });

const filters = { schema: z.object({ size: z.enum(["small", "large"]).optional() }), values: {} };
const onDog = [
  {
    name: "check-out",
    title: "Check out",
    input: z.object({ nights: z.number() }),
    run: ({ nights }: any) => test.effects.push(`${location.pathname} ${nights}`) && "Paid.",
  },
  { name: "star", title: "Star", confirm: false, run: () => void test.effects.push("star") },
];
lend(app, (): any =>
  location.pathname === "/"
    ? {
        filters: { ...filters, apply: (values: object) => Object.assign(filters, { values }) },
        meta: { dogs: 2 },
      }
    : { actions: onDog },
);
test.withdraw = lendToBrowser(app);
