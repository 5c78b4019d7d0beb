// What scripts/check runs.

import { randomInt } from "node:crypto";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Children } from "./children.ts";
import { answering, freePort, LOOPBACK } from "./ports.ts";
import { type Probed, probe, type Target } from "./probe.ts";
import { ROOT, readSettings } from "./settings.ts";

const USAGE = `Usage: scripts/check [address] [options]

  address          A running Worker. Without one, the stock Worker is started with .dev.vars
  --token JWT      A user's token. LENDHAND_TOKEN keeps it off the command line
  --origin URL     Your app's address, to check that it is allowed
  --route PATH     A route of your app, to check the MCP servers that are limited to it`;

const ADVICE: NodeJS.Dict<string> = {
  "model-denied": "The provider refused the key, or the account has no credit. Check MODEL_API_KEY.",
  "model-rejected":
    "The provider refused a plain message. Check MODEL_NAME first, and then MODEL_BASE_URL and MODEL_OPTIONS.",
  unavailable: "The provider could not be reached, or is down. Check MODEL_BASE_URL.",
  stalled: "The model said nothing in time. For a slow one, raise MODEL_IDLE_TIMEOUT_MS.",
};
const NO_TOOLS = "The model answers, but does not call tools. Set MODEL_NAME to one that does.";

const passed = (what: string): void => console.log(`ok  ${what}`);

function addressOf(typed: string, what: string): URL {
  const bare = typed.trim().replace(/^ws/i, "http");
  const isLocal = /^(localhost|127\.|\[::1])/i.test(bare);
  const url = URL.parse(bare.includes("://") ? bare : `${isLocal ? "http" : "https"}://${bare}`);
  if (!url) throw new Error(`"${typed}" is not ${what}.`);
  return url;
}

async function startWorker(children: Children): Promise<string> {
  const [port, { file }] = [await freePort(), readSettings()];
  if (!file)
    throw new Error(
      "There is no .dev.vars. Copy .dev.vars.example and fill it in, or give a Worker's address.",
    );
  const args = ["--ip", LOOPBACK, "--port", `${port}`, "--inspector-port", "0", "--env-file", file];
  const hear = (line: string): unknown => /^==>|^error|lendhand: /.test(line) && console.error(line);
  children.start("the Worker", join(ROOT, "scripts/worker"), args, { NO_COLOR: "1" }, hear);
  await answering(`http://${LOOPBACK}:${port}/health`);
  return `http://${LOOPBACK}:${port}`;
}

/** Gives the Worker's sentence if it refuses. */
async function refusal(url: string, headers: Target["headers"]): Promise<string | undefined> {
  const response = await fetch(url, {
    headers,
    redirect: "manual",
    signal: AbortSignal.timeout(20_000),
  }).catch(() => {
    throw new Error(`Nothing answers at ${url}. Check the address.`);
  });
  const body = await response.json().catch(() => undefined);
  if (typeof body?.ok !== "boolean")
    throw new Error(`${url} answered ${response.status}, and not as lendhand does. Check the address.`);
  return body.ok || response.status === 426 ? undefined : body.error;
}

function assertAnswered({ failure }: Probed, advice: NodeJS.Dict<string>): void {
  if (failure) throw new Error(advice[failure.code] ?? failure.sentence);
}

async function run(children: Children): Promise<void> {
  const text = { type: "string" } as const;
  const options = { token: text, origin: text, route: text, help: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (values.help) return console.log(USAGE);
  const address = addressOf(positionals[0] ?? (await startWorker(children)), "a Worker's address");
  const url = address.origin + address.pathname.replace(/(\/health)?\/*$/, "");
  const token = (values.token ?? process.env.LENDHAND_TOKEN)?.trim().replace(/^bearer\s+/i, "");
  const origin = values.origin && addressOf(values.origin, "an origin").origin;
  const headers = { ...(origin && { origin }), ...(token && { authorization: `Bearer ${token}` }) };

  const unready = await refusal(`${url}/health`, {});
  if (unready) throw new Error(unready);
  passed("The settings can be read.");
  if (origin && (await refusal(`${url}/health`, { origin })))
    throw new Error(`${origin} is not in ALLOWED_ORIGINS.`);
  if (origin) passed(`${origin} is allowed.`);
  const unknown = await refusal(`${url}/agents/chat/check`, headers);
  if (unknown) throw new Error(token ? unknown : "The Worker needs a token. Give a user's with --token.");
  passed(token ? "The token is let in." : "No token is needed, so anyone can use it.");

  const target = { url, headers, route: values.route?.trim() };
  const plain = await probe(target, "Say hello, and call no tool.");
  assertAnswered(plain, ADVICE);
  passed("The model answers.");
  const word = `pear${randomInt(100, 1_000)}`;
  const round = await probe(target, "Call read_word, and then tell me the word of the day.", word);
  assertAnswered(round, { ...ADVICE, "model-rejected": NO_TOOLS, "no-answer": NO_TOOLS });
  if (!round.wasCalled) throw new Error(NO_TOOLS);
  if (!round.text.toLowerCase().includes(word))
    throw new Error("The model called a tool, but did not use its result. Try another MODEL_NAME.");
  passed("The model calls a tool and uses its result.");
  const warnings = new Set([...plain.warnings, ...round.warnings]);
  if (warnings.size > 0) throw new Error([...warnings].join("\n"));
  passed("No MCP server or tool was left out.");
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
