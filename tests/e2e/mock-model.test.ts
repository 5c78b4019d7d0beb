import { expect } from "vitest";
import { say, test } from "./support/index.ts";

const asks = (id: string, args = "{}") => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name: "look", arguments: args } }],
});
const answers = (id: string) => ({ role: "tool", tool_call_id: id, content: "seen" });
const tool = (name: string, type = "object") => ({
  type: "function",
  function: { name, parameters: { type } },
});

test.for([
  { why: "has no result", history: [asks("a")] },
  { why: "answers no open call", history: [answers("a")] },
  { why: "is repeated", history: [asks("a"), answers("a"), asks("a"), answers("a")] },
  { why: "not a JSON object", history: [asks("a", "[]"), answers("a")] },
  { why: "is not allowed", tools: [tool("orders.open")] },
  { why: "not an object at its root", tools: [tool("look", "array")] },
  { why: "lists nothing", tools: [] },
])("the mock model refuses a request: $why", async ({ why, history = [], tools }, { model }) => {
  const script = model.script(say("Accepted."));
  const messages = [{ role: "user", content: script.opening() }, ...history];
  const response = await fetch(`${model.baseUrl}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ model: "mock-model", stream: true, messages, tools }),
  });
  expect(response.status).toBe(400);
  expect(script.violations).toEqual([expect.stringContaining(why)]);
});
