// Every entry point imports where there is no browser, and every hook renders there.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../e2e/support/stage.ts";

const bundled = async (contents: string, options: object) => {
  const stdin = { contents, loader: "tsx" as const, resolveDir: join(ROOT, "tests") };
  const { outputFiles, metafile } = await build({
    stdin,
    bundle: true,
    write: false,
    metafile: true,
    jsx: "automatic",
    ...options,
  });
  return { code: outputFiles?.[0]?.text ?? "", inputs: Object.keys(metafile?.inputs ?? {}) };
};

const PAGE = `
import { AssistantRuntimeProvider } from "@assistant-ui/react";
import { createApp, createLendhand, declareDraft } from "lendhand";
import { ThreadPicker, useLendhandRuntime } from "lendhand/assistant-ui";
import * as hooks from "lendhand/react";
import "lendhand/inspector";
import { useLentForm } from "lendhand/react-hook-form";
import "lendhand/react-router";
import "lendhand/tanstack-query";
import "lendhand/testing";
import "lendhand/tanstack-router";
import { renderToString } from "react-dom/server";
import { useForm } from "react-hook-form";
import { z } from "zod";

const router = { routes: () => [], location: () => ({ to: location.pathname }), subscribe: () => () => {} };
const app = createApp({ router });
const draft = declareDraft({ name: "d", title: "D", description: "", input: z.object({}), open: { to: "/" } });

function Page({ client }) {
  hooks.useAction({ name: "a", title: "A", run() {} });
  hooks.useFilters({ schema: z.object({}), values: {}, apply() {} });
  hooks.useSort({ fields: [], apply() {} });
  hooks.usePublishMeta("k", 1);
  hooks.useProposal("k", {}, () => {});
  useLentForm(useForm());
  const { status, isLoaded } = hooks.useLendhandChat(client);
  return (
    <AssistantRuntimeProvider runtime={useLendhandRuntime(client)}>
      {[status, isLoaded, hooks.useStarters().length, hooks.useActions().length, hooks.useDraft(draft)].join()}
      <hooks.PayloadCard data={{ kind: "d", v: 1, value: {} }} />
      <ThreadPicker client={client} />
    </AssistantRuntimeProvider>
  );
}
for (const threads of [false, true]) {
  const client = createLendhand({ app, user: "u", threads });
  console.log(renderToString(<hooks.AppProvider app={app}><Page client={client} /></hooks.AppProvider>));
}
`;

test("the hooks render on a server, and leave nothing running there", async () => {
  const { code } = await bundled(PAGE, { platform: "node" });
  const html = execFileSync(process.execPath, ["-"], { input: code, encoding: "utf8", timeout: 30_000 });
  expect(html.trim().split("\n")).toEqual([
    "ready,false,0,0,",
    expect.stringMatching(/^ready,false,0,0,.*New thread/),
  ]);
});

test("less what loads on demand, the core and the React hooks bundle to under 85 kB, with no framework of anyone else's", async () => {
  const source = 'export * from "lendhand"; export * from "lendhand/react";';
  const setup = ({ onResolve }: any) =>
    onResolve({ filter: /./ }, ({ kind }: any) =>
      kind === "dynamic-import" ? { external: true } : undefined,
    );
  const plugins = [{ name: "on-demand", setup }];
  const { code, inputs } = await bundled(source, {
    format: "esm",
    minify: true,
    external: ["react"],
    plugins,
  });
  const packages = new Set(inputs.flatMap((path) => path.match(/node_modules\/([^/]+)/)?.[1] ?? []));
  expect([...packages].sort()).toEqual(["idb", "partysocket", "regexparam", "tiny-hashes"]);
  expect(gzipSync(code).length).toBeLessThan(85_000);
  const whole = await bundled(source, { format: "esm", external: ["react"] });
  expect(
    whole.inputs.filter((path) => /node_modules\/(lit|ai|vue|@assistant-ui|@tanstack)\//.test(path)),
  ).toEqual([]);
});
