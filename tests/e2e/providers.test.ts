// A tool turn through each of the other APIs, against loopback stand-ins for them.

import { json } from "node:stream/consumers";
import { expect, type TestContext } from "vitest";
import { API_KEY, openHost, test } from "./support/index.ts";
import { serve } from "./support/site.ts";

async function provider(onTestFinished: TestContext["onTestFinished"], ...responses: (object | string)[][]) {
  const seen: { url?: string; headers: any; body: any }[] = [];
  const server = await serve(async (request, response) => {
    const events =
      responses[seen.push({ url: request.url, headers: request.headers, body: await json(request) }) - 1];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events
        ?.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`)
        .join(""),
    );
  });
  onTestFinished(server.close);
  return { seen, url: server.url };
}

const parameters = { type: "object", properties: { n: { type: "number" } } };

test.concurrent("Anthropic's thinking survives hibernation and a change of tools", async ({
  rig,
  onTestFinished,
}) => {
  const block = (content_block: object, delta: object) => [
    { type: "content_block_start", content_block },
    { type: "content_block_delta", delta },
    { type: "content_block_stop" },
  ];
  const stop = { type: "message_stop" };
  const { seen, url } = await provider(
    onTestFinished,
    [
      ...block({ type: "thinking", thinking: "Hm." }, { signature: "sig" }),
      ...block({ type: "tool_use", name: "ask" }, { partial_json: '{"n":1}' }),
      stop,
    ],
    [...block({ type: "text" }, { text: "Done." }), stop],
  );
  const worker = await rig.ownWorker({
    MODEL_PROVIDER: "anthropic",
    MODEL_BASE_URL: `${url}/v1/messages`,
    MODEL_HEADERS: '{"CF-AIG-Authorization": "Bearer g"}',
  });
  const chat = await rig.chat({ tools: { ask: { parameters } } });
  await chat.send("Hello");
  const call = await chat.call();
  await worker.hibernated();
  await chat.change({ tools: { other: {} } });
  await chat.answer(call, { output: "yes" });
  await chat.settled("Done.");
  expect(seen[1]).toMatchObject({
    url: "/v1/messages",
    headers: { "x-api-key": API_KEY, "cf-aig-authorization": "Bearer g" },
    body: { tools: [{ name: "other" }] },
  });
  expect(seen[1]?.body.messages[1].content[0]).toEqual({
    type: "thinking",
    thinking: "Hm.",
    signature: "sig",
  });
});

test.concurrent("OpenAI's encrypted reasoning goes through the browser and back over HTTP", async ({
  rig,
  onTestFinished,
}) => {
  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
  const done = (item: object) => ({ type: "response.output_item.done", item });
  const end = { type: "response.completed" };
  const { seen, url } = await provider(
    onTestFinished,
    [done(reasoning), done({ type: "function_call", name: "dig", arguments: "{}" }), end],
    [{ type: "response.output_text.delta", delta: "Done." }, end],
  );
  await rig.ownWorker({ MODEL_PROVIDER: "openai-responses", MODEL_BASE_URL: url });
  const host = await openHost(rig, { transport: "http", ui: "bare" });
  await host.say("Hello");
  await host.sees("Done.");
  expect(seen[1]?.body.input.slice(1)).toMatchObject([
    reasoning,
    { type: "function_call" },
    { output: '{"count":1}' },
  ]);
});

test.concurrent("Workers AI gets whole tool schemas through workerd's real binding", async ({
  rig,
  onTestFinished,
}) => {
  const { seen, url } = await provider(
    onTestFinished,
    [{ tool_calls: [{ name: "ask", arguments: { n: 1 } }] }, "[DONE]"],
    [{ response: "Done." }, "[DONE]"],
  );
  await rig.ownWorker({
    MODEL_PROVIDER: "workers-ai",
    MODEL_BASE_URL: undefined,
    MODEL_NAME: "@cf/mock",
    MODEL_GATEWAY: "my-gateway",
    AI: `service:${new URL(url).host}`,
  });
  const chat = await rig.chat({ tools: { ask: { parameters, output: "yes" } } });
  await chat.send("Hello");
  await chat.settled("Done.");
  expect(seen[1]?.headers).toMatchObject({
    "cf-consn-model-id": "@cf/mock",
    "x-session-affinity": seen[0]?.headers["x-session-affinity"],
  });
  expect(seen[1]?.body.options.gateway).toEqual({ id: "my-gateway" });
  expect(seen[1]?.body.inputs).toMatchObject({
    stream: true,
    tools: [{ function: { parameters } }],
    messages: [{ role: "system" }, {}, { content: "" }, { content: "yes" }],
  });
});
