// An MCP server with one tool that reads and one that writes.

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

interface Refund {
  order: string;
  amount: number;
  reason: string;
}

/** Stands in for a payment service: each user's refunds, for as long as the Worker is running. */
const refunds = new Map<string, Refund[]>();

function serverFor(user: string): McpServer {
  const server = new McpServer({ name: "payments", version: "1.0.0" });
  const own = refunds.get(user) ?? [];
  server.registerTool(
    "list-refunds",
    {
      title: "Look up refunds",
      description: "Lists the refunds so far.",
      annotations: { readOnlyHint: true },
    },
    () => ({ content: [{ type: "text", text: JSON.stringify(own) }] }),
  );
  server.registerTool(
    "refund",
    {
      title: "Issue a refund",
      description: "Pays part or all of an order back.",
      inputSchema: z.object({ order: z.string(), amount: z.number().positive(), reason: z.string() }),
    },
    (refund) => {
      refunds.set(user, [...(refunds.get(user) ?? []), refund]);
      return { content: [{ type: "text", text: `${refund.amount} was paid back on ${refund.order}.` }] };
    },
  );
  return server;
}

export default {
  fetch(request: Request): Promise<Response> {
    const user = decodeURIComponent(request.headers.get("lendhand-user") ?? "");
    return createMcpHandler(() => serverFor(user)).fetch(request);
  },
};
