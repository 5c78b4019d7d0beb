// A tool turn through each of the other APIs, against loopback stand-ins for them.

import { json } from "node:stream/consumers";
import { expect, type TestContext } from "vitest";
import { API_KEY, openHost, say, test, userMessage } from "./support/index.ts";
import { serve } from "./support/site.ts";

async function provider(onTestFinished: TestContext["onTestFinished"], ...responses: object[]) {
  const seen: { url?: string; headers: any; body: any }[] = [];
  const server = await serve(async (request, response) => {
    const body: any = await json(request);
    const events = responses[seen.push({ url: request.url, headers: request.headers, body }) - 1];
    if (body.thinking && !body.thinking.type) return void response.writeHead(400).end();
    if (!Array.isArray(events)) return void response.end(JSON.stringify(events));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events
        .map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`)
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

test.concurrent("a Workers AI model that answers in plain JSON has a tool turn", async ({
  rig,
  onTestFinished,
}) => {
  const calls = [1, 2].map((n) => ({ name: "ask", arguments: { n } }));
  const { seen, url } = await provider(
    onTestFinished,
    { response: null, tool_calls: calls },
    { response: "Done." },
  );
  await rig.ownWorker({ MODEL_PROVIDER: "workers-ai", AI: `service:${new URL(url).host}` });
  const chat = await rig.chat({ tools: { ask: { parameters, output: "yes" } } });
  await chat.send("Hello");
  await chat.settled("Done.");
  expect(seen[1]?.body.inputs.messages.filter(({ role }: any) => role === "tool")).toHaveLength(2);
});

test.concurrent.for([
  [undefined, /^lendhand\/[\d.]+$/],
  ['{"User-Agent":"ours/1"}', /^ours\/1$/],
] as const)("with MODEL_HEADERS=%s a request has one User-Agent", async ([MODEL_HEADERS, sent], { rig }) => {
  await rig.ownWorker({ MODEL_HEADERS });
  const [script, socket] = [rig.script(say("Hi.")), await rig.socket()];
  socket.request({ messages: [userMessage(script.opening())] });
  expect((await script.request(0)).headers["user-agent"]).toMatch(sent);
});

/** Local workerd takes a hint and has nowhere to go with it, so this logs each. */
const HINTS = `import { env as bindings } from "cloudflare:workers"; {
  const namespace = Object.getPrototypeOf(bindings.Chat);
  const { getByName } = namespace;
  namespace.getByName = function (name, options) {
    console.log("object near", options?.locationHint, this === bindings.Chat ? "Chat" : "ThreadHub");
    return getByName.call(this, name, options);
  };
}`;

test.concurrent("every object is asked for with the LOCATION_HINT, and a wrong one is named", async ({
  rig,
}) => {
  const worker = await rig.ownWorker({ LOCATION_HINT: " APAC_NE ", TURNS_PER_MINUTE: "9" }, undefined, HINTS);
  const socket = await rig.socket();
  socket.request({ messages: [userMessage(rig.script(say("Hi.")).opening())] });
  await socket.frames.end();
  expect(new Set(worker.logs().match(/object near .*/g))).toEqual(
    new Set(["object near apac-ne Chat", "object near apac-ne ThreadHub"]),
  );
  const wrong = await rig.ownWorker({ LOCATION_HINT: "us-east-1" });
  expect(await (await wrong.fetch("/health")).text()).toContain("LOCATION_HINT must be one of: wnam");
});
