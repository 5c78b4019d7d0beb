// Checks a set-up with a real tool round trip, and names what is wrong.

import { randomInt } from "node:crypto";
import { type Probed, probe, type Target } from "./probe.ts";
import { withLocalWorker } from "./project.ts";

interface Options {
  token?: string;
  origin?: string;
  route?: string;
}

const ADVICE: NodeJS.Dict<string> = {
  "model-denied": "The provider refused the key, or the account has no credit. Check MODEL_API_KEY.",
  "model-rejected":
    "The provider refused a plain message. Check MODEL_NAME first, and then MODEL_BASE_URL and MODEL_OPTIONS.",
  unavailable: "The provider could not be reached, or is down. Check MODEL_BASE_URL.",
  stalled: "The model said nothing in time. For a slow one, raise MODEL_IDLE_TIMEOUT_MS.",
};
const WRONG_REGION =
  "The provider does not serve the region that the Worker ran in. Set LOCATION_HINT to one that it does.";
const NO_TOOLS = "The model answers, but does not call tools. Set MODEL_NAME to one that does.";

const passed = (what: string): void => console.log(`ok  ${what}`);

function addressOf(typed: string, what: string): URL {
  const bare = typed.trim().replace(/^ws/i, "http");
  const isLocal = /^(localhost|127\.|\[::1])/i.test(bare);
  const url = URL.parse(bare.includes("://") ? bare : `${isLocal ? "http" : "https"}://${bare}`);
  if (!url) throw new Error(`"${typed}" is not ${what}.`);
  return url;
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
  if (failure?.sentence.includes("region")) throw new Error(WRONG_REGION);
  if (failure) throw new Error(advice[failure.code] ?? failure.sentence);
}

export function check(address: string | undefined, options: Options): Promise<void> {
  if (!globalThis.WebSocket)
    throw new Error(`Node 22.19 or later is needed, and this is ${process.version}.`);
  const at = (typed: string): Promise<void> => examine(addressOf(typed, "a Worker's address"), options);
  return address && !address.startsWith("/")
    ? at(address)
    : withLocalWorker((origin) => at(origin + (address ?? "")));
}

async function examine(address: URL, values: Options): Promise<void> {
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
