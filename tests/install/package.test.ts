// lendhand-worker, as someone with no Rust gets it.

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, expect } from "vitest";
import { call, hold, say, test, userMessage } from "../e2e/support/index.ts";
import { workingVars } from "../e2e/support/rig.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { asLines, chatThrough } from "../e2e/support/wrangler.ts";
import { replyTo, startWrangler } from "../e2e/support/wrangler-dev.ts";
import { folder, repository, run, SLOW } from "./outside.ts";
import { AS_BUILT, fillIn, INSTALL, pack, withoutRust } from "./packages.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const { version } = JSON.parse(read(ROOT, "client-js/package.json"));
const home = mkdtempSync(join(tmpdir(), "lendhand-package-"));
afterAll(() => rmSync(home, { recursive: true, force: true }), 120_000);

let installing: ReturnType<typeof install> | undefined;
const installed = () => (installing ??= install());

/** Folders under `app` find the packages there. */
async function install() {
  await run(home, "mkdir packages bin app");
  const [tarballs, env, app] = [
    await pack(join(home, "packages")),
    await withoutRust(join(home, "bin")),
    join(home, "app"),
  ];
  await run(app, `${INSTALL} --prefix . ${tarballs.client} ${tarballs.worker}`, env);
  return { tarballs, env, app };
}

const contents = (path: string) =>
  Object.fromEntries(readdirSync(path).map((name) => [name, read(path, name)]));

test("the two packages and the engine have one version", () => {
  const others = [
    JSON.parse(read(ROOT, "durable/package/package.json")).version,
    /^version = "(.*)"/m.exec(read(ROOT, "Cargo.toml"))?.[1],
  ];
  expect(others).toEqual([version, version]);
});

test(
  "init writes a project that is checked, run and deployed with no Rust",
  SLOW,
  async ({ rig, onTestFinished }) => {
    const { tarballs, env, app } = await installed();
    expect(Object.values(tarballs).map((path) => basename(path))).toEqual([
      `lendhand-${version}.tgz`,
      `lendhand-worker-${version}.tgz`,
    ]);
    await run(app, "npx lendhand-worker init </dev/null", env);
    await expect(run(app, "npx lendhand-worker check", env)).rejects.toThrow("error: MODEL_NAME is not set");

    const [gate, answer] = [hold(), say("") as any];
    const script = rig.script(say("Hello"), call("read_word"), [gate, answer], say("Hi."));
    fillIn(app, { ...workingVars(rig.model), MODEL_NAME: script.tag });
    const checking = run(app, "npx lendhand-worker check", env);
    answer.text = (await Promise.race([checking.then(() => {}), script.request(2)]))?.texts("tool")[0];
    gate.release();
    expect(await checking).toContain("calls a tool and uses its result");

    const worker = await startWrangler(["npx", "wrangler", "dev"], app, env);
    onTestFinished(worker.close);
    expect(await replyTo(worker.url, "Hello")).toBe("Hi.");
    expect(await run(app, "npx wrangler deploy --dry-run", env)).toContain("ThreadHub");
  },
);

test(
  "init changes no file that is there, and writes nothing beside another Worker",
  SLOW,
  async ({ onTestFinished }) => {
    const { env, app, tarballs } = await installed();
    const init = (path: string) => run(app, `npx lendhand-worker init "${path}"`, env);
    const own = { ".dev.vars": "MODEL_NAME=mine", ".gitignore": "dist" };
    const project = folder(onTestFinished, own);
    expect(await init(project)).toMatch(
      /kept .*\.dev\.vars.*Add \.dev\.vars.*npm install "lendhand-worker@file:/s,
    );
    const written = contents(project);
    expect([written, JSON.parse(written["package.json"] ?? "").dependencies]).toMatchObject([
      own,
      { "lendhand-worker": `file:${tarballs.worker}` },
    ]);
    expect([await init(project), contents(project)]).toEqual([expect.not.stringContaining("wrote"), written]);

    for (const name of ["wrangler.jsonc", "worker.js"]) {
      const other = folder(onTestFinished, { [name]: "{}" });
      await expect(init(other)).rejects.toThrow(`${name} belongs to another Worker`);
      expect(contents(other)).toEqual({ [name]: "{}" });
    }
    await expect(run(app, "npx lendhand-worker start", env)).rejects.toThrow('"start" is not a command');
    await expect(
      run(folder(onTestFinished), `${app}/node_modules/.bin/lendhand-worker check`, env),
    ).rejects.toThrow("no Worker in this folder");
  },
);

test(
  "a TypeScript Worker mounts it under a path, as the manual shows",
  SLOW,
  async ({ rig, onTestFinished }) => {
    const { env, app } = await installed();
    const section = read(ROOT, "docs/deploying.md").split("## In a Worker of your own")[1] ?? "";
    const [code = "", bindings] = [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, text]) => text);
    const host = mkdtempSync(join(app, "host-"));
    const compilerOptions = { strict: true, noEmit: true, module: "preserve", lib: ["esnext"], types: [] };
    for (const [name, text] of Object.entries({
      "index.ts": code,
      "typed.ts": `import assistant, { type Chat } from "lendhand-worker";
      export const handler: ExportedHandler<Cloudflare.Env> = assistant;
      export type Chats = DurableObjectNamespace<Chat>;
      // @ts-expect-error The bindings are needed.
      assistant.fetch(new Request("/"), {}, { waitUntil() {} });`,
      "wrangler.toml": `name = "shop"\nmain = "index.ts"\ncompatibility_date = "2026-10-01"\n${bindings}`,
      "tsconfig.json": JSON.stringify({ compilerOptions, include: ["*.ts"] }),
      ".dev.vars": asLines(workingVars(rig.model)),
    })) {
      writeFileSync(join(host, name), text);
    }
    await run(host, `npx wrangler types; ${ROOT}/node_modules/.bin/tsc`, env);
    const { url, close } = await startWrangler(["npx", "wrangler", "dev"], host, env);
    onTestFinished(close);
    const script = rig.script(say("By socket."), say("By HTTP."));
    expect(await replyTo(`${url}/assistant`, script.opening())).toBe("By socket.");
    const body = JSON.stringify({ messages: [userMessage(script.opening())] });
    expect(await (await fetch(`${url}/assistant/api/chat`, { method: "POST", body })).text()).toContain(
      "By HTTP.",
    );
    expect(await (await fetch(`${url}/health`)).text()).toBe("Your own routes");
  },
);

test("from a git URL, init builds the package first", SLOW, async ({ rig, onTestFinished }) => {
  const [source, app] = [await repository(onTestFinished), folder(onTestFinished, { "package.json": "{}" })];
  const env = { ...AS_BUILT, npm_config_prefer_offline: "true", npm_config_audit: "false" };
  await run(app, `npm install git+file://${source}`, env);
  await expect(run(app, "npx lendhand-worker check", env)).rejects.toThrow("has not been built yet");
  await run(app, "npx lendhand-worker init", env);
  expect(await run(app, "npx lendhand-worker init", env)).not.toContain("wrote");
  expect(await chatThrough(rig, ["npx", "wrangler", "dev"], app)).toBe("Hi.");
});
