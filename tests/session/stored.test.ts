// The pure parts of a session: how messages merge, and how results are cut.

import { expect, test } from "vitest";
import { errorOf } from "../../client-js/src/base/errors.ts";
import { takeEdit, takeTranscript } from "../../client-js/src/conversation/merge.ts";
import { outgoing } from "../../client-js/src/conversation/request.ts";
import { noteMessage } from "../../client-js/src/conversation/spans.ts";
import { aged, fresh } from "../../client-js/src/screen/results.ts";
import { Strays } from "../../client-js/src/transport/strays.ts";

const user = (id: string, turn?: object): any => ({
  id,
  role: "user",
  parts: [],
  ...(turn && { lendhand: { id, ...turn } }),
});
const reply = (id: string, ...parts: object[]): any => ({ id, role: "assistant", parts });
const called = (output?: object) => ({
  type: "tool-act",
  toolCallId: "c",
  state: output ? "output-available" : "input-available",
  output,
});
const ids = (messages: { id: string }[]) => messages.map(({ id }) => id).join(" ");
const none = new Set<string>();

test("a transcript adds what is missing, drops only what it names, and leaves an unsent message last", () => {
  const stored = [
    user("a"),
    reply("old"),
    user("b"),
    noteMessage("b", errorOf("not-sent")),
    user("w", { unsent: {} }),
  ];
  const merged = takeTranscript(stored, [user("a"), reply("new"), user("c"), reply("d")], new Set(["old"]));
  expect(ids(merged)).toBe("a new b b-note c d w");
});

test("a transcript changes neither an open call nor one that the browser has answered", () => {
  const transcript = [user("a"), reply("r", called({ unanswered: true }))];
  for (const stored of [
    [user("a", {}), reply("r", called())],
    [user("a"), reply("r", called({ done: true }))],
    [user("a"), reply("r", called({ unanswered: true, started: true }))],
  ]) {
    expect(takeTranscript(stored, transcript, none)).toEqual(stored);
  }
});

test("an edit keeps what the host had not seen, and reopens no call", () => {
  const stored = [
    user("a"),
    reply("r", called({ done: true })),
    user("gone"),
    noteMessage("gone", errorOf("offline")),
    user("unseen"),
  ];
  const edited = takeEdit(stored, [user("a"), reply("r", called())], new Set(["a"]), new Set(["gone"]));
  expect(edited).toEqual([stored[0], stored[1], stored[4]]);
});

test("an old result loses its screen, and a large one keeps its shape", () => {
  const small = { rows: [1, 2], app: "ours" };
  expect(aged(small)).toBe(small);
  expect(aged({ was: {}, note: "The page changed.", app: { view: { route: "/" } } })).toEqual({
    was: {},
    note: "The page changed.",
  });
  const large: any = aged({ rows: Array.from({ length: 9_000 }, (_, id) => ({ id })), total: 9_000 });
  expect([large.total, large.rows[0], large.rows.at(-1)]).toEqual([
    9_000,
    { id: 0 },
    expect.stringMatching(/cut: \d+ more items/),
  ]);
  expect(aged(large)).toBe(large);
});

test("a file stays whole in its turn, and is left out afterwards", () => {
  const result = {
    __aui_modelContent: [
      { type: "text", text: "A chart" },
      { type: "file", data: "A".repeat(1 << 20) },
    ],
    value: 1,
  };
  expect(fresh(result)).toEqual(result);
  expect(aged(result)).toEqual({ __aui_modelContent: [{ type: "text", text: "A chart" }], value: 1 });
});

test("the second half of a push is not taken for a message, and a transcript's broken message is passed over", () => {
  const taken: unknown[] = [];
  const strays = new Strays(
    { message: async (message: unknown) => void taken.push(message), data() {} } as any,
    () => {},
  );
  const frames = [
    { body: "" },
    ...[{ type: "text-start" }, { type: "text-delta", delta: "Hi" }, { type: "text-end" }].map((chunk) => ({
      body: JSON.stringify(chunk),
    })),
    { body: '{"type":"start","messageId":"m"}', done: true },
  ];
  for (const frame of [...frames.slice(2), ...frames]) strays.read({ id: "s.push", done: false, ...frame });
  expect(taken).toMatchObject([{ id: "m", parts: [{ type: "text", text: "Hi" }] }]);
  expect(ids(takeTranscript([], [user("a"), { id: "b", role: "user" }, reply("c", {})], none))).toBe("a");
});

test("what was done goes on with the next message, if the one that told of it was refused", () => {
  const ran = { type: "data-ran", data: { name: "refund" } };
  const messages = [
    { ...user("a"), parts: [{ type: "text", text: "Hi" }, ran] },
    noteMessage("a", errorOf("not-sent")),
    user("b", {}),
  ];
  expect(outgoing(messages, { start: 2, end: 3 } as any)).toEqual([{ id: "b", role: "user", parts: [ran] }]);
});
