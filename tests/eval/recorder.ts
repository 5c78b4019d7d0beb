// Stands between the Worker and its model provider, and keeps what passes. Headers hold the key, so they are not kept.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { LOOPBACK } from "../../scripts/lib/ports.ts";

export interface Exchange {
  request: unknown;
  status?: number;
  response: string;
}

/** Gives the base URL to use in place of `baseUrl`. */
export async function record(baseUrl: string, exchanges: Exchange[]): Promise<string> {
  const target = new URL(baseUrl);
  // The Worker knows a provider by its address, so that stays in the path.
  const prefix = `/${target.hostname}`;
  const server = http.createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const exchange: Exchange = { request: JSON.parse(body.toString()), response: "" };
    exchanges.push(exchange);
    const headers = { ...incoming.headers, host: target.host, "accept-encoding": "identity" };
    const path = incoming.url?.slice(prefix.length);
    const onward = (target.protocol === "https:" ? https : http).request(target, {
      method: "POST",
      path,
      headers,
    });
    onward.on("response", (response) => {
      exchange.status = response.statusCode;
      outgoing.writeHead(response.statusCode ?? 502, response.headers);
      response.setEncoding("utf8").on("data", (text: string) => {
        exchange.response += text;
      });
      response.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy()).end(body);
    outgoing.on("close", () => onward.destroy());
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${prefix}${target.pathname}${target.search}`;
}
