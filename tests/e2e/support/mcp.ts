// Test equipment: the same tools on a server from each era of the official TypeScript SDK, on loopback.

import { randomUUID } from "node:crypto";
import { getRequestListener } from "@hono/node-server";
import { McpServer as OlderServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serve } from "./site.ts";

export const ERAS = ["stateless", "sessions"] as const;
export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export type Mcp = Awaited<ReturnType<typeof startMcp>>;

export async function startMcp(era: (typeof ERAS)[number] = "stateless", more?: (server: any) => void) {
  const seen: { method?: string; headers: Record<string, string> }[] = [];
  const [refunds, waiting, cancelled] = [[] as unknown[], [] as (() => void)[], [] as string[]];
  const sessions = new Map<string, Transport>();
  const text = (words: string) => ({ content: [{ type: "text", text: words }] });
  const annotations = { readOnlyHint: true };
  const mcp = { seen, refunds, waiting, cancelled, sessions, holdsRefunds: false };

  function withTools(server: any) {
    const wait = () => new Promise<void>((resolve) => waiting.push(resolve));
    const word = z.object({ word: z.string() });
    server.registerTool("wait", { inputSchema: word, annotations }, async ({ word }: any, context: any) => {
      (context.signal ?? context.mcpReq.signal).addEventListener("abort", () => cancelled.push(word));
      await wait();
      return text(`Waited for ${word}`);
    });
    server.registerTool("stock.count", { title: "Count the stock", annotations }, () => ({
      content: [{ type: "image", data: PIXEL, mimeType: "image/png" }],
      structuredContent: { error: "a field like any other", count: 7 },
    }));
    server.registerTool("broken", { annotations }, () => ({ ...text("The shelf is locked"), isError: true }));
    const inputSchema = z.object({ order: z.string(), amountInEuros: z.number() });
    server.registerTool("refund", { title: "Issue a refund", inputSchema }, async (input: unknown) => {
      refunds.push(input);
      if (mcp.holdsRefunds) await wait();
      return text("Paid back");
    });
    more?.(server);
    return server;
  }

  async function withSessions(request: Request) {
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened) => void sessions.set(opened, transport),
    });
    await withTools(new OlderServer({ name: "test", version: "1" })).connect(transport);
    return transport.handleRequest(request);
  }

  const stateless = createMcpHandler(() => withTools(new McpServer({ name: "test", version: "1" })));
  const answer = async (request: Request) => {
    const { method } = await request
      .clone()
      .json()
      .catch(() => ({}));
    seen.push({ method, headers: Object.fromEntries(request.headers) });
    return era === "stateless" ? stateless.fetch(request) : withSessions(request);
  };
  const { url, close } = await serve(getRequestListener(answer, { overrideGlobalObjects: false }));
  return Object.assign(mcp, {
    url: `${url}/mcp`,
    close,
    methods: () => seen.splice(0).map(({ method }) => method),
    vars: (more: object = {}) => ({ MCP_SERVERS: JSON.stringify({ shop: { url: `${url}/mcp`, ...more } }) }),
  });
}
