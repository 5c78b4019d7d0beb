// Counts, sums and rankings over the orders page's own list, with no collection. Model-written; code computes the answers.

import seed from "../../../examples/orders/worker/src/seed.json" with { type: "json" };
import type { Task } from "../judge.ts";

const orders = seed.orders.map((order) => ({
  ...seed.customers.find(({ id }) => id === order.customerId),
  ...order,
}));
type Order = (typeof orders)[number];

const sum = (some: Order[]): number => some.reduce((all, { total }) => all + total, 0);
const having = (status: string): Order[] => orders.filter((order) => order.status === status);
const best = (key: (order: Order) => unknown, score: (some: Order[]) => number): string =>
  String([...Map.groupBy(orders, key)].sort(([, one], [, other]) => score(other) - score(one))[0]?.[0]);

/** With or without separators of thousands. */
export const figure = (value: number): RegExp =>
  new RegExp(
    `(?<![\\d,.])${value.toLocaleString("en-US").replaceAll(",", ",?").replace(".", "\\.")}(?![,.]?0*[1-9])`,
  );

const QUESTIONS: [id: string, say: string, reply: RegExp][] = [
  ["open", "How many orders are open?", figure(having("open").length)],
  ["late-worth", "What are the late orders worth in total?", figure(sum(having("late")))],
  [
    "two-conditions",
    "How many delivered orders went to Europe?",
    figure(having("delivered").filter(({ region }) => region === "Europe").length),
  ],
  ["over", "Count the orders over $1,000", figure(orders.filter(({ total }) => total > 1_000).length)],
  [
    "average",
    "What is the average total of a shipped order?",
    new RegExp(`\\b${Math.floor(sum(having("shipped")) / having("shipped").length)}\\b`),
  ],
  [
    "smallest",
    "Which order is the smallest?",
    new RegExp(
      best(
        ({ id }) => id,
        (some) => -sum(some),
      ),
    ),
  ],
  [
    "most-orders",
    "Which customer has placed the most orders?",
    new RegExp(
      best(
        ({ name }) => name,
        (some) => some.length,
      ),
    ),
  ],
  ["top-region", "Which region brings in the most money?", new RegExp(best(({ region }) => region, sum))],
  [
    "by-segment",
    "Break the order totals down by segment",
    figure(sum(orders.filter(({ segment }) => segment === "retail"))),
  ],
  [
    "since",
    "How many orders were placed since December 10, 2026?",
    figure(orders.filter(({ placed }) => placed >= "2026-12-10").length),
  ],
];

export const COUNTING: Task[] = QUESTIONS.map(([id, say, reply]) => ({
  id: `count-${id}`,
  set: "counting",
  start: "/orders",
  say: [say],
  reply,
}));
