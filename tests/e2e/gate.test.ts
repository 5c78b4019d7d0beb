import { expect } from "vitest";
import { call, say, test } from "./support/index.ts";

const STATUSES = ["draft", "placed", "paid", "packed", "shipped", "returned", "void"];
const filter = {
  parameters: {
    type: "object",
    properties: { where: { type: "object", properties: { status: { enum: STATUSES } } } },
    required: ["where"],
  },
  output: "filtered",
};
const good = call("filter", { where: { status: "paid" } });
const bad = call("filter", { where: { status: "mislaid" } });

test.concurrent("a bad call never reaches the browser, and the model learns what is allowed", async ({
  rig,
}) => {
  const script = rig.script(bad, good, say("Filtered."));
  const chat = await rig.chat({ tools: { filter } });
  await chat.send(script.opening());
  const { calls } = await chat.settled("Filtered.");

  expect(calls.map(({ input }) => input)).toEqual([{ where: { status: "paid" } }]);
  expect(JSON.stringify(chat.frames.received)).not.toContain("mislaid");
  const [told] = (await script.request(1)).texts("tool");
  expect(told).toMatch(/where.status/);
  for (const status of STATUSES) expect(told).toContain(status);
});

test.concurrent("an invented tool is refused, and the real ones are named", async ({ rig }) => {
  const script = rig.script(call("delete_everything"), say("I cannot."));
  const chat = await rig.chat({ tools: { filter, sort: {} } });
  await chat.send(script.opening());
  const { calls } = await chat.settled("I cannot.");

  expect(calls).toEqual([]);
  expect(JSON.stringify(chat.frames.received)).not.toContain("delete_everything");
  expect((await script.request(1)).texts("tool")[0]).toMatch(/filter.*sort/s);
});

test.concurrent("a tool of the previous page is refused", async ({ rig }) => {
  const script = rig.script(call("go"), call("go"), say("Already there."));
  const chat = await rig.chat({ tools: { go: { output: "moved", leadsTo: { filter } } } });
  await chat.send(script.opening());
  expect((await chat.settled("Already there.")).calls).toHaveLength(1);
});

test.concurrent("arguments that are not a JSON object are refused", async ({ rig }) => {
  const script = rig.script([call("any", '{"a": '), call("any", "[1]"), call("any", '"a"')], say("Sorry."));
  const chat = await rig.chat({ tools: { any: { output: "ran" } } });
  await chat.send(script.opening());
  expect((await chat.settled("Sorry.")).calls).toEqual([]);
  expect((await script.request(1)).texts("tool")).toHaveLength(3);
});

test.concurrent("a valid call runs beside a refused one", async ({ rig }) => {
  const script = rig.script([bad, good], say("One worked."));
  const chat = await rig.chat({ tools: { filter } });
  await chat.send(script.opening());
  expect((await chat.settled("One worked.")).calls).toHaveLength(1);
  expect((await script.request(1)).texts("tool")).toEqual([expect.stringContaining("returned"), "filtered"]);
});

test.concurrent("after three steps with refused calls the model must answer in words", async ({ rig }) => {
  const script = rig.script(bad, bad, bad, say("I give up."));
  const chat = await rig.chat({ tools: { filter } });
  await chat.send(script.opening());
  expect((await chat.settled("I give up.")).calls).toEqual([]);
  expect(script.requests.map(({ toolNames }) => toolNames.length)).toEqual([1, 1, 1, 0]);
});

test.concurrent.for([
  { draft: "7", $schema: "http://json-schema.org/draft-07/schema#", tuple: "items", defs: "definitions" },
  {
    draft: "2020-12",
    $schema: "https://json-schema.org/draft/2020-12/schema",
    tuple: "prefixItems",
    defs: "$defs",
  },
])("a schema of draft $draft is read by that draft's rules", async ({ $schema, tuple, defs }, { rig }) => {
  const parameters = {
    $schema,
    type: "object",
    properties: { at: { type: "array", [tuple]: [{ type: "string" }, { $ref: `#/${defs}/row` }] } },
    [defs]: { row: { type: "integer" } },
  };
  const script = rig.script(
    call("pick", { at: ["A", "one"] }),
    call("pick", { at: ["A", 1] }),
    say("Picked."),
  );
  const chat = await rig.chat({ tools: { pick: { parameters, output: "ok" } } });
  await chat.send(script.opening());
  expect((await chat.settled("Picked.")).calls.map(({ input }) => input)).toEqual([{ at: ["A", 1] }]);
});

test.concurrent("a remote $ref is not fetched, and its tool does not run unchecked", async ({ rig }) => {
  // The mock model fails the test on any request but a completion, so a fetch of this would show.
  const parameters = { type: "object", properties: { a: { $ref: `${rig.model.baseUrl}/schema.json` } } };
  const script = rig.script(call("remote", { a: 1 }), say("No."));
  const chat = await rig.chat({ tools: { remote: { parameters, output: "ran" } } });
  await chat.send(script.opening());
  await chat.frames.end();
  expect(chat.frames.chunks("tool-input-available")).toEqual([]);
  expect(rig.model.strays).toEqual([]);
});
