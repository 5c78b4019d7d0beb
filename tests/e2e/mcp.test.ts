// MCP servers' tools, against the official SDKs.

import { expect } from "vitest";
import { call, eventually, JWT_VARS, say, test, tokenFor, userMessage } from "./support/index.ts";
import { ERAS, PIXEL, startMcp } from "./support/mcp.ts";
import { serve } from "./support/site.ts";

const refund = call("shop_refund", { order: "o_1", amountInEuros: 5 });

test.concurrent.for(ERAS)(
  "%s: results reach the model, a warm turn asks for nothing more, and only the user's id is passed on",
  async (era, { rig, onTestFinished }) => {
    const mcp = await startMcp(era);
    onTestFinished(mcp.close);
    await rig.ownWorker({
      ...JWT_VARS,
      ...mcp.vars({ headers: { Authorization: "Bearer operator-secret" } }),
    });
    const count = call("shop_stock.count");
    const script = rig.script(
      [count, call("shop_broken"), call("shop_wait")],
      say("One."),
      count,
      say("Two."),
    );
    const token = await tokenFor("zoë|1 2");
    const chat = await rig.chat({ query: { token }, tools: { shop_refund: {} } });
    await chat.send(script.opening());
    await chat.settled("One.");
    const [first, second] = script.requests;
    expect(first?.toolNames).toEqual([
      "shop_broken",
      "shop_refund",
      expect.stringMatching(/^shop_stock_count/),
      "shop_wait",
    ]);
    expect(second?.texts("tool")).toEqual([
      expect.stringContaining('"count":7'),
      expect.stringContaining("The shelf is locked"),
      expect.stringContaining("rejected"),
    ]);
    expect(JSON.stringify(second?.body)).toContain(`data:image/png;base64,${PIXEL}`);
    expect(mcp.seen.findLast(({ method }) => method === "tools/call")?.headers).toMatchObject({
      authorization: "Bearer operator-secret",
      "lendhand-user": "zo%C3%AB%7C1%202",
    });
    expect(JSON.stringify(mcp.seen.splice(0))).not.toContain(token);

    await chat.send("Again");
    await chat.settled("Two.");
    expect([mcp.methods(), script.requests[2]?.body.tools]).toEqual([["tools/call"], first?.body.tools]);
    const told = JSON.stringify(chat.frames.received) + rig.logs();
    expect([told.includes("operator-secret"), told.includes("a server tool has that name")]).toEqual([
      false,
      true,
    ]);
  },
);

test.concurrent.for(ERAS)(
  "%s: reads run side by side, and Stop cancels them",
  async (era, { rig, onTestFinished }) => {
    const mcp = await startMcp(era);
    onTestFinished(mcp.close);
    await rig.ownWorker(mcp.vars());
    const wait = (word: string) => call("shop_wait", { word });
    const script = rig.script([wait("a"), wait("b")], wait("c"));
    const chat = await rig.chat();
    await chat.send(script.opening());
    await eventually(() => expect(mcp.waiting).toHaveLength(2));
    for (const release of mcp.waiting.splice(0).reverse()) release();
    expect((await script.request(1)).texts("tool")).toEqual(["Waited for a", "Waited for b"]);
    await eventually(() => expect(mcp.waiting).toHaveLength(1));
    await chat.stop();
    await eventually(() => expect(mcp.cancelled).toContain("c"));
  },
);

test.concurrent("a lost session is renewed, and a write that may have started is not sent again", async ({
  rig,
}) => {
  const mcp = await startMcp("sessions");
  await rig.ownWorker(mcp.vars({ approve: " Never " }));
  const script = rig.script(say("Ready."), refund, say("Paid."), refund, refund, say("Unsure."));
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.settled("Ready.");
  mcp.sessions.clear();
  mcp.methods();
  await chat.send("Refund");
  await chat.settled("Paid.");
  expect(mcp.methods()).toEqual([
    "tools/call",
    "server/discover",
    "initialize",
    "notifications/initialized",
    "tools/call",
  ]);

  mcp.holdsRefunds = true;
  await chat.send("And again");
  await eventually(() => expect(mcp.waiting).toHaveLength(1));
  await mcp.close();
  await chat.settled("Unsure.");
  expect([mcp.refunds.length, script.requests[5]?.texts("tool").slice(-2)]).toEqual([
    2,
    [expect.stringContaining("may well have taken effect"), expect.stringContaining("not sent again")],
  ]);
});

test.concurrent("a server that is down, slow or wrong costs only its own tools", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await startMcp();
  const odd = await serve((request, response) => {
    const paged = {
      jsonrpc: "2.0",
      result: { supportedVersions: ["2026-07-28"], tools: [], nextCursor: crypto.randomUUID() },
    };
    if (request.url === "/denied") response.writeHead(401).end("secret-detail");
    if (request.url === "/page") response.end("<html>");
    if (request.url === "/endless") response.end(JSON.stringify(paged));
  });
  const closed = await serve(() => {});
  await closed.close();
  onTestFinished(() => Promise.all([mcp.close(), odd.close()]).then());
  const servers = {
    ...Object.fromEntries(
      ["denied", "page", "endless", "slow"].map((name) => [name, { url: `${odd.url}/${name}` }]),
    ),
    down: { url: closed.url },
    bound: { binding: "SHOP", tools: "Refund, nonesuch" },
    elsewhere: { url: mcp.url, routes: ["/other"] },
    here: { url: mcp.url, routes: ["/Orders/"], tools: ["wait"] },
  };
  await rig.ownWorker({ MCP_SERVERS: JSON.stringify(servers), SHOP: `service:${new URL(mcp.url).host}` });
  const script = rig.script(say("Still here."));
  const socket = await rig.socket();
  socket.request({ messages: [userMessage(script.opening())], app: { v: 1, view: { route: "/orders" } } });
  await socket.frames.end();
  expect([socket.frames.text, script.requests[0]?.toolNames]).toEqual([
    "Still here.",
    ["bound_refund", "here_wait"],
  ]);
  const warnings = socket.frames.received.flatMap(({ type, message }) =>
    type === "lendhand_warning" ? message : [],
  );
  expect(warnings.join()).toMatch(
    /"denied".*401.*"page".*not MCP.*"endless".*64 pages.*"slow".*in time.*"down".*reached.*no tool "nonesuch"/,
  );
  expect(warnings.join() + rig.logs()).not.toMatch(/secret-detail|127\.0\.0\.1/);
});
