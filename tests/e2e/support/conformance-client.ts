// The client that the MCP conformance suite runs: the built Worker, with a scripted model that calls each tool.

import { startMockModel } from "./mock-model.ts";
import { userMessage } from "./socket.ts";
import { call, say } from "./steps.ts";
import { startWorker } from "./worker.ts";

const SAMPLES: Record<string, unknown> = { string: "a", number: 2, integer: 2, boolean: true, object: {} };

const model = await startMockModel();
const MCP_SERVERS = JSON.stringify({ it: { url: process.argv.at(-1), approve: "never" } });
const worker = await startWorker({
  vars: {
    AUTH: "none",
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: model.baseUrl,
    MODEL_NAME: "mock",
    MCP_SERVERS,
  },
});
const script = model.script(say("Listed."));
const turn = async () => {
  const body = JSON.stringify({ messages: [userMessage(script.opening())] });
  await (await worker.fetch("/api/chat", { method: "POST", body })).text();
};

await turn();
const tools: any[] = script.requests[0]?.body.tools?.map((tool) => tool.function) ?? [];
/** Providers refuse `allOf` at the root, so the model is shown such a schema under `input`. */
const unwrapped = ({ $schema, properties }: any) => ({ $schema, ...properties.input });
const sample = ({ properties = {} }: any) =>
  Object.fromEntries(
    Object.entries<any>(properties).map(([key, { type }]) => [
      key,
      key === "schema" ? unwrapped(tools[0].parameters) : SAMPLES[type],
    ]),
  );
const given: any[] | undefined = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}").toolCalls;
const calls =
  given?.map(({ name, arguments: input }) => call(`it_${name}`, input)) ??
  tools.map(({ name, parameters }) => call(name, sample(parameters)));
script.steps.push(...(calls.length > 0 ? [calls] : []), say("Called."));
await turn();
console.log(script.requests.at(-1)?.texts("tool"), worker.logs());
await Promise.all([worker.close(), model.close()]);
