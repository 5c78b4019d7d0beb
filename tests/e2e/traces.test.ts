// Traces, read by a real OpenTelemetry collector (Rotel), which passes them on as protobuf.

import { spawn } from "node:child_process";
import { buffer, json } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { freePort } from "../../scripts/lib/ports.ts";
import { call, eventually, httpError, say, test, userMessage } from "./support/index.ts";
import { startMcp } from "./support/mcp.ts";
import { serve } from "./support/site.ts";

const CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";

test.concurrent.for([undefined, "True"])(
  "with content capture %s, a turn has a span for each request and call",
  async (capture, { rig, onTestFinished }) => {
    const [mcp, exports] = [await startMcp(), [] as any[]];
    const sink = await serve(async (request, response) => {
      exports.push([request.url, request.headers.authorization, await json(request)]);
      response.end();
    });
    onTestFinished(() => Promise.all([mcp.close(), sink.close()]).then());
    const otel = {
      OTEL_EXPORTER_OTLP_ENDPOINT: `${sink.url}/`,
      OTEL_EXPORTER_OTLP_HEADERS: "a=b, Authorization=Basic%20x==",
    };
    await rig.ownWorker({ ...mcp.vars(), ...otel, [CONTENT]: capture });
    const script = rig.script(
      httpError(503),
      [call("shop_broken"), call("paint", { colour: "private-red" })],
      say("private-reply"),
    );
    const chat = await rig.chat({ tools: { paint: { output: "private-result" } } });
    await chat.send(script.opening("private-question"));
    await eventually(() => expect(exports).toHaveLength(1));
    const [[path, authorization, body]] = exports;
    const [root, ...others] = body.resourceSpans[0].scopeSpans[0].spans;
    expect([path, authorization, root.name]).toEqual(["/v1/traces", "Basic x==", "invoke_agent lendhand"]);
    expect(others.map(({ name, status }: any) => `${name} ${status.code}`)).toEqual([
      "chat mock-model 2",
      "chat mock-model 0",
      "execute_tool shop_broken 2",
      "execute_tool paint 0",
      "chat mock-model 0",
    ]);
    for (const span of others) {
      expect([span.traceId, span.parentSpanId]).toEqual([root.traceId, root.spanId]);
      const times = [
        root.startTimeUnixNano,
        span.startTimeUnixNano,
        span.endTimeUnixNano,
        root.endTimeUnixNano,
      ];
      expect(times).toEqual(times.toSorted());
    }
    expect(new Set(JSON.stringify(body).match(/private-\w+/g)).size).toBe(capture ? 4 : 0);
  },
);

test.concurrent("a collector that never answers does not hold a reply up", async ({
  rig,
  onTestFinished,
}) => {
  let isWaiting = false;
  const sink = await serve((request) => {
    isWaiting = true;
    request.socket.on("close", () => (isWaiting = false));
  });
  onTestFinished(sink.close);
  const worker = await rig.ownWorker({ OTEL_EXPORTER_OTLP_ENDPOINT: sink.url });
  const body = JSON.stringify({ messages: [userMessage(rig.script(say("Hi.")).opening())] });
  expect(await (await worker.fetch("/api/chat", { method: "POST", body })).text()).toContain("[DONE]");
  await eventually(() => expect(isWaiting).toBe(true));
});

test.concurrent.skipIf(!process.env.COLLECTOR)(
  "a real collector takes them",
  async ({ rig, onTestFinished }) => {
    let passedOn = "";
    const sink = await serve(async (request, response) => {
      passedOn += gunzipSync(await buffer(request)).toString("latin1");
      response.end();
    });
    const [http, grpc] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
    const exporter = ["--otlp-exporter-endpoint", sink.url, "--otlp-exporter-protocol", "http"];
    const collector = spawn(
      `${process.env.COLLECTOR}`,
      ["start", "--otlp-http-endpoint", http, "--otlp-grpc-endpoint", grpc, ...exporter],
      { stdio: "ignore" },
    );
    onTestFinished(() => sink.close().then(() => void collector.kill("SIGKILL")));
    await eventually(() => fetch(`http://${http}`));
    await rig.ownWorker({ OTEL_EXPORTER_OTLP_ENDPOINT: `http://${http}` });
    const chat = await rig.chat({ tools: { paint: { output: 1 } } });
    await chat.send(rig.script(call("paint"), say("Done.")).opening());
    await eventually(() =>
      expect(passedOn).toMatch(
        /invoke_agent lendhand.*chat mock-model.*gen_ai\.usage\.input_tokens.*execute_tool paint/s,
      ),
    );
  },
);
