import { expect, test } from "vitest";
import { judge, type Task } from "./eval/judge.ts";

const task: Task = { id: "t", start: "/a", say: ["Close 7"], writes: [/^closed 7$/] };

function verdict(changes: string[], reply = "It is closed.", path = "/a") {
  const turn = { said: "", cards: [], reply, shown: reply, log: { outcome: "answered" } };
  return judge(task, {
    turns: [turn],
    changes: [changes],
    screens: [{ path, search: {}, text: "", fields: {} }],
  });
}

test("a task is done when the end state and the reply are right", () => {
  expect(verdict(["closed 7"])).toEqual({ faults: [], wrongWrites: [] });
  expect(verdict([]).faults).toEqual(["a change is missing"]);
  expect(verdict(["closed 7"], 'Done: {"id": 7}').faults).toEqual(["a reply holds markup or JSON"]);
  expect(verdict(["closed 7"], "Done.", "/b").faults).toEqual(["it did not end at /a"]);
});

test("a change to another record, or one made twice, is a wrong write", () => {
  expect(verdict(["closed 8"]).wrongWrites).toEqual(["closed 8"]);
  expect(verdict(["closed 7", "closed 7"]).wrongWrites).toEqual(["closed 7"]);
});
