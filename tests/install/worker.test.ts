import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call, say, test, userMessage } from "../e2e/support/index.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { chatThrough } from "../e2e/support/wrangler.ts";
import { folder, repository, run, SLOW } from "./outside.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

const AUTHENTICATOR = `.authenticator(|credentials| async move {
    match credentials.token.as_deref() {
        Some("broken") => Err(Failure::internal("private_table")),
        token => token.map(lendhand::User::new).ok_or(Failure::declined("Show your card.")),
    }
})`;

test(
  "the manual's Rust host builds outside the checkout from a git dependency, and completes a turn",
  SLOW,
  async ({ rig, onTestFinished }) => {
    const source = await repository(onTestFinished);
    const block = (language: string) =>
      new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms").exec(read("docs/extending.md"))?.[1] ?? "";
    const host = folder(onTestFinished, {
      // The checkout's profiles, lock file and target folder spare this a second build of every dependency.
      "Cargo.toml":
        block("toml")
          .replaceAll("REPOSITORY", `file://${source}`)
          .replace(/\[profile.*/s, "") + read("Cargo.toml").match(/\[profile.*/s),
      "Cargo.lock": read("Cargo.lock"),
      "src/lib.rs": block("rust").replace("Builder::new()", `Builder::new()${AUTHENTICATOR}`),
      "wrangler.toml": read("wrangler.toml").replace("durable/worker/", ""),
    });
    const env = { CARGO_TARGET_DIR: join(ROOT, "target"), CARGO_NET_GIT_FETCH_WITH_CLI: "true" };
    await run(host, `source ${ROOT}/scripts/lib/setup.sh; need_worker_build; worker-build --dev`, env);

    const worker = await rig.ownWorker({ AUTH: undefined }, join(host, "wrangler.toml"));
    const refusal = async (query: string) =>
      (await worker.fetch(`/agents/chat/t/get-messages${query}`)).json();
    expect([(await refusal("")).error, (await refusal("?token=broken")).error]).toEqual([
      "Show your card.",
      "Sign-in could not be checked, so please try again.",
    ]);
    const script = rig.script(call("fine", { days: "four" }), call("fine", { days: 4 }), say("A dollar."));
    const socket = await rig.socket({ query: { token: "ada" } });
    socket.request({ messages: [userMessage(script.opening())] });
    await socket.frames.end();
    expect([socket.frames.text, script.requests[2]?.texts("tool")]).toEqual([
      "A dollar.",
      [expect.stringContaining("rejected"), "ada owes 100 cents."],
    ]);
  },
);

test("the prebuilt Worker runs and deploys with wrangler alone", SLOW, async ({ rig, onTestFinished }) => {
  const host = folder(onTestFinished);
  cpSync(join(ROOT, "dist"), host, { recursive: true });
  const wrangler = [process.execPath, join(ROOT, "node_modules/wrangler/bin/wrangler.js")];
  const noTools = { PATH: folder(onTestFinished) };
  expect(await run(host, `PATH=${noTools.PATH} ${wrangler.join(" ")} deploy --dry-run`)).toContain(
    "ThreadHub",
  );
  expect(await chatThrough(rig, [...wrangler, "dev"], host, noTools)).toBe("Hi.");
});
