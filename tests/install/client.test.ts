import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call, say, test } from "../e2e/support/index.ts";
import { serve } from "../e2e/support/site.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { folder, repository, run, SLOW } from "./outside.ts";

const PAGE = `
import { createLendhand } from "lendhand";
import { useLendhandChat } from "lendhand/react";
import { createRoot } from "react-dom/client";

const client = createLendhand({ user: crypto.randomUUID(), url: location.hash.slice(1) });
// @ts-expect-error The package's types must have come with it.
export const wrong = () => createLendhand({});

function Chat() {
  const rename = { execute: ({ title }: { title: string }) => Object.assign(document, { title }).title };
  const chat = useLendhandChat(client, { tools: { rename } });
  return (
    <form action={(form) => void chat.sendMessage({ text: String(form.get("text")) })}>
      {chat.messages.map(({ id, parts }) => <article key={id}>{parts.map((part) => part.type === "text" && part.text)}</article>)}
      <input aria-label="Message" name="text" />
      <button disabled={!chat.isLoaded}>Send</button>
    </form>
  );
}
createRoot(document.getElementById("root")!).render(<Chat />);
`;

const PINNED = [
  "react",
  "react-dom",
  "agents",
  "ai",
  "@ai-sdk/react",
  "@cloudflare/ai-chat",
  "zod",
  "vite",
  "typescript",
  "@types/react",
  "@types/react-dom",
];

test.for(["tarball", "git URL"])(
  "the client installs from a %s into a new Vite app, and completes a tool turn",
  SLOW,
  async (from, { rig, onTestFinished }) => {
    const source = await repository(onTestFinished);
    const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const app = folder(onTestFinished, {
      "package.json": JSON.stringify({
        type: "module",
        dependencies: Object.fromEntries(PINNED.map((name) => [name, devDependencies[name]])),
      }),
      "tsconfig.json": JSON.stringify({
        compilerOptions: {
          strict: true,
          jsx: "react-jsx",
          module: "preserve",
          skipLibCheck: true,
          noEmit: true,
        },
      }),
      "index.html": '<div id="root"></div><script type="module" src="/main.tsx"></script>',
      "main.tsx": PAGE,
    });
    if (from === "tarball")
      await run(join(source, "client-js"), `npm pack --pack-destination ${app}`, {
        PATH: `${ROOT}/node_modules/.bin:${process.env.PATH}`,
      });
    const spec = from === "tarball" ? "./lendhand-*.tgz" : `"git+file://${source}"`;
    await run(
      app,
      `npm install --prefer-offline --no-audit --no-fund ${spec}; node_modules/.bin/tsc; node_modules/.bin/vite build`,
    );
    const { exports } = JSON.parse(readFileSync(join(app, "node_modules/lendhand/package.json"), "utf8"));
    await run(join(app, "node_modules/lendhand"), `ls ${Object.values(exports).join(" ")}`);

    const site = await serve(({ url = "" }, response) => {
      const isScript = url.endsWith(".js");
      response.writeHead(200, { "content-type": isScript ? "text/javascript" : "text/html" });
      response.end(readFileSync(join(app, "dist", isScript ? url : "index.html")));
    });
    onTestFinished(site.close);
    const tab = await rig.tab();
    await tab.page.goto(`${site.url}/#${(await rig.worker()).url}`);
    await tab.say(rig.script(call("rename", { title: "Outside" }), say("Renamed.")).opening());
    await tab.sees("Renamed.");
    expect(await tab.page.title()).toBe("Outside");
  },
);

test("the root manifest, which a git install reads, offers what the client's does", () => {
  const offer = (path: string) => {
    const text = readFileSync(join(ROOT, path), "utf8").replaceAll("./client-js/", "./");
    const { name, version, exports, dependencies, peerDependencies, peerDependenciesMeta } = JSON.parse(text);
    return { name, version, exports, dependencies, peerDependencies, peerDependenciesMeta };
  };
  expect(offer("package.json")).toEqual(offer("client-js/package.json"));
});
