// The time from the two tarballs to a first reply, with Node, no Rust and an empty npm cache.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startMockModel } from "../e2e/support/mock-model.ts";
import { say } from "../e2e/support/steps.ts";
import { replyTo, startWrangler } from "../e2e/support/wrangler-dev.ts";
import { run } from "../install/outside.ts";
import { fillIn, pack, withoutRust } from "../install/packages.ts";

export async function firstReply(): Promise<string> {
  const [home, model] = [mkdtempSync(join(tmpdir(), "lendhand-bench-")), await startMockModel()];
  try {
    await run(home, "mkdir packages bin app");
    const [{ client, worker }, app] = [await pack(join(home, "packages")), join(home, "app")];
    const env = { ...(await withoutRust(join(home, "bin"))), npm_config_cache: join(home, "cache") };
    const began = performance.now();
    const seconds = () => ((performance.now() - began) / 1000).toFixed(1);
    await run(app, `npm init -y; npm install ${client} ${worker}`, env);
    const installed = seconds();
    await run(app, "npx lendhand-worker init", env);
    fillIn(app, { MODEL_PROVIDER: "openai-chat", MODEL_BASE_URL: model.baseUrl, MODEL_NAME: "scripted" });
    const { url, close } = await startWrangler(["npx", "wrangler", "dev"], app, env);
    const text = await replyTo(url, model.script(say("Hi.")).opening()).finally(close);
    if (text !== "Hi.") throw new Error(`The reply was "${text}"`);
    return `From the tarballs to a first reply: ${seconds()} s, of which npm install takes ${installed} s`;
  } finally {
    await model.close();
    rmSync(home, { recursive: true, force: true });
  }
}
