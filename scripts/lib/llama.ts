// Serves the local model that scripts/lib/llama.sh has set up.

import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import type { Children } from "./children.ts";
import { answering, freePort, LOOPBACK } from "./ports.ts";
import type { Settings } from "./settings.ts";

const CONTEXT_TOKENS = 16_384;

/** Sets it up if need be, and gives the Worker's settings for it. */
export async function serveLocalModel(children: Children): Promise<Settings> {
  const setUp =
    'source "$0"; need_local_model; printf "%s\\n" "$(command -v llama-server)" "$GGUF" "$GGUF_TEMPLATE"';
  const [server = "", file = "", template] = execFileSync(
    "bash",
    ["-c", setUp, join(import.meta.dirname, "llama.sh")],
    {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    },
  ).split("\n");
  const port = await freePort();
  children.start("llama-server", server, [
    ...["--model", file, "--host", LOOPBACK, "--port", `${port}`, "--jinja", "--log-verbosity", "1"],
    ...["--ctx-size", `${CONTEXT_TOKENS}`, "--parallel", "1"],
    ...(template ? ["--chat-template-file", template] : []),
  ]);
  await answering(`http://${LOOPBACK}:${port}/health`, (response) => response.ok);
  return {
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: `http://${LOOPBACK}:${port}/v1`,
    MODEL_NAME: basename(file, ".gguf"),
    MODEL_CONTEXT_TOKENS: `${CONTEXT_TOKENS / 2}`,
    // On a CPU the model is silent for minutes while it reads a prompt.
    MODEL_IDLE_TIMEOUT_MS: "600000",
    MODEL_OPTIONS: '{"temperature":0,"max_tokens":400}',
  };
}
