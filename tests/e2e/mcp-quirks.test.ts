// MCP servers that bend the specification, and MCP under load.

import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { expect, type TestContext } from "vitest";
import { start } from "../bench/contenders.ts";
import { call, eventually, hold, say, test, userMessage } from "./support/index.ts";
import { type Rig, workingVars } from "./support/rig.ts";
import { serve } from "./support/site.ts";
import type { Step } from "./support/steps.ts";

type Quirk = (message: any, request: IncomingMessage, response: ServerResponse) => unknown;

const tool = (name: string) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: name !== "write" },
});
const text = (words: string) => ({ result: { content: [{ type: "text", text: words }] } });

/** A server with sessions. `quirk` may end the response itself, or give a result or an error to send. */
async function server(onTestFinished: TestContext["onTestFinished"], quirk: Quirk) {
  const seen: string[] = [];
  const usual: Record<string, object> = {
    initialize: { result: { protocolVersion: "2025-11-25" } },
    "tools/list": { result: { tools: [tool("read"), tool("write")] } },
    "tools/call": text("Done"),
  };
  const { url, close } = await serve(async (request, response) => {
    const message: any = await json(request);
    seen.push(`${request.url} ${message.method}`);
    const odd = await quirk(message, request, response);
    if (response.writableEnded) return;
    if (message.method === "initialize") response.setHeader("mcp-session-id", `s${seen.length}`);
    const answer = odd || (usual[message.method] ?? { error: { code: -32601, message: "No such method" } });
    response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...answer }));
  });
  onTestFinished(close);
  const vars = { MCP_SERVERS_2: JSON.stringify({ shop: { url: `${url}/mcp`, approve: "never" } }) };
  return { url, seen, vars };
}

async function turn(rig: Rig, ...steps: Step[]) {
  const [script, socket] = [rig.script(...steps, say("Over.")), await rig.socket()];
  socket.request({ messages: [userMessage(script.opening())] });
  await socket.frames.end();
  return { tools: script.requests[0]?.toolNames, results: script.requests.at(-1)?.texts("tool") ?? [] };
}

test.concurrent.for([400, 401, 403])(
  "a server that answers %i to a probe and to a lost session is used, and a write runs once",
  async (status, { rig, onTestFinished }) => {
    let [lost, writes] = ["", 0];
    const { vars } = await server(onTestFinished, ({ method }, { headers }, response) => {
      const session = String(headers["mcp-session-id"] ?? "");
      if (method !== "initialize" && (!session || session === lost))
        response.writeHead(status).end("No session");
      else if (method === "tools/list") lost = session;
      else if (method === "tools/call") [lost, writes] = [session, writes + 1];
    });
    await rig.ownWorker(vars);
    const { results } = await turn(rig, call("shop_write", { n: 1 }), call("shop_write", { n: 2 }));
    expect([results, writes]).toEqual([["Done", "Done"], 2]);
  },
);

test.concurrent.for([
  ["starts again", { result: { tools: [tool("a")], nextCursor: "2" } }, []],
  ["is refused", { error: { code: -32602, message: "Invalid cursor" } }, []],
  ["has a page", { result: { tools: [tool("c")] } }, ["shop_c"]],
] as const)("an empty cursor that %s loses no tool", async ([, after, more], { rig, onTestFinished }) => {
  const { vars } = await server(onTestFinished, ({ method, params }) => {
    if (method !== "tools/list") return;
    const [name, nextCursor] = params.cursor ? ["b", ""] : ["a", "2"];
    return params.cursor === "" ? after : { result: { tools: [tool(name)], nextCursor } };
  });
  await rig.ownWorker(vars);
  expect([(await turn(rig)).tools, rig.logs().includes("left out")]).toEqual([
    ["shop_a", "shop_b", ...more],
    false,
  ]);
});

test.concurrent("the model hears of a bad field and of a result that is too large, and of no other error", async ({
  rig,
  onTestFinished,
}) => {
  const answers = [
    { error: { code: -32602, message: "Invalid params", data: { field: "since" } } },
    text("x".repeat(5 << 20)),
    { error: { code: -32603, message: "private_table" } },
  ];
  const { vars } = await server(onTestFinished, ({ params }) => answers[params?.arguments?.n]);
  await rig.ownWorker(vars);
  const { results } = await turn(
    rig,
    answers.map((_, n) => call("shop_read", { n })),
  );
  expect(results.join("\n")).toMatch(/Invalid params.*since.*\n.*too large.*\n.*not working/);
  expect(results.join() + rig.logs()).not.toContain("private_table");
});

test.concurrent("a redirect is followed once on the same origin, and never to another", async ({
  rig,
  onTestFinished,
}) => {
  const other = await server(onTestFinished, () => {});
  const { url, seen, vars } = await server(onTestFinished, (_, request, response) => {
    const location = { "/mcp": "/mcp/", "/away": `${other.url}/mcp`, "/ring": "/ring" }[request.url ?? ""];
    if (location) response.writeHead(307, { location }).end();
  });
  const MCP_SERVERS = JSON.stringify({ away: { url: `${url}/away` }, ring: { url: `${url}/ring` } });
  await rig.ownWorker({ ...vars, MCP_SERVERS });
  expect(await turn(rig, call("shop_read"))).toEqual({
    tools: ["shop_read", "shop_write"],
    results: ["Done"],
  });
  expect([seen.filter((line) => line.startsWith("/mcp ")).length, other.seen]).toEqual([1, []]);
  await eventually(() => expect(rig.logs()).toMatch(/"away".*307, so check its url.*"ring".*307/s));
});

test.concurrent("50 turns that start together fetch a list once, even one that is stale at once", async ({
  rig,
  onTestFinished,
}) => {
  const gate = hold();
  const { seen, vars } = await server(onTestFinished, async ({ method }) => {
    if (method !== "tools/list") return;
    await (gate as any).until();
    return { result: { tools: [tool("read")], ttlMs: 1 } };
  });
  await rig.ownWorker(vars);
  const sockets = await Promise.all(Array.from({ length: 50 }, () => rig.socket()));
  const scripts = sockets.map((socket) => {
    const script = rig.script(say("Hi."));
    socket.request({ messages: [userMessage(script.opening())] });
    return script;
  });
  // A chat refuses a call only after it has taken the request before it.
  await Promise.all(sockets.map((socket) => socket.call("none").catch(() => {})));
  gate.release();
  await Promise.all(sockets.map((socket) => socket.frames.end()));
  expect(scripts.flatMap((script) => script.requests[0]?.toolNames)).toEqual(Array(50).fill("shop_read"));
  expect(seen.filter((line) => /initialize$|list/.test(line))).toEqual([
    "/mcp initialize",
    "/mcp tools/list",
  ]);
});

test.concurrent("when the turn that is fetching a list is stopped, one that waited fetches it", async ({
  rig,
  onTestFinished,
}) => {
  let lists = 0;
  const { vars } = await server(onTestFinished, ({ method }) =>
    method === "tools/list" && ++lists === 1 ? new Promise(() => {}) : undefined,
  );
  await rig.ownWorker(vars);
  const first = await rig.socket();
  const id = first.request({ messages: [userMessage("Hello")] });
  await eventually(() => expect(lists).toBe(1));
  const second = turn(rig);
  first.send("chat_request_cancel", { id });
  expect((await second).tools).toEqual(["shop_read", "shop_write"]);
});

test.for([
  ["texts", text("A line of a report. ".repeat(150_000)), 0],
  [
    "images",
    { result: { content: [{ type: "image", mimeType: "image/png", data: "QUJD".repeat(750_000) }] } },
    30,
  ],
] as const)(
  "32 large %s in one step take under 64 MB",
  { timeout: 240_000 },
  async ([, answer, leftOut], { rig, onTestFinished }) => {
    const { vars } = await server(onTestFinished, ({ method }) => method === "tools/call" && answer);
    const worker = await start("no sign-in", rig.model.baseUrl, true, { ...workingVars(rig.model), ...vars });
    rig.adopt(worker);
    const script = rig.script(
      Array.from({ length: 32 }, (_, n) => call("shop_read", { n })),
      say("Read."),
    );
    const socket = await rig.socket();
    socket.request({ messages: [userMessage(script.opening())] });
    await eventually(() => expect(socket.frames.ends).toHaveLength(1), 200_000);
    const [results = [], { wasmBytes }] = [script.requests[1]?.texts("tool"), await worker.probe()];
    console.log(`Wasm memory: ${(Number(wasmBytes) / 1e6).toFixed(1)} MB`);
    expect([results.length, results.filter((told) => told.includes("too large")).length]).toEqual([
      32,
      leftOut,
    ]);
    expect(wasmBytes).toBeLessThan(64e6);
  },
);
