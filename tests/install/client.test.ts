import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { expect, type TestContext } from "vitest";
import { call, say, test } from "../e2e/support/index.ts";
import type { Rig } from "../e2e/support/rig.ts";
import { serve } from "../e2e/support/site.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { folder, repository, run, SLOW } from "./outside.ts";

type Finished = TestContext["onTestFinished"];

const CHAT = `"use client";
import { createApp, createLendhand } from "lendhand";
import "lendhand/panel";
import { AppProvider, useLendhandChat, useStarters } from "lendhand/react";

const app = createApp({
  router: { routes: () => [], location: () => ({ to: location.pathname }), go: async () => {}, isBusy: () => false, subscribe: () => () => {} },
});
const client = createLendhand({ app, user: "me", url: "WORKER" });
// @ts-expect-error The package's types must have come with it.
export const wrong = () => createLendhand({});

function Panel() {
  const rename = { execute: ({ title }: { title: string }) => Object.assign(document, { title }).title };
  const chat = useLendhandChat(client, { tools: { rename }, thread: "THREAD" });
  // @ts-expect-error And the AI SDK's.
  chat.messages[0]?.wrong;
  return (
    <form onSubmit={(event) => { event.preventDefault(); void chat.sendMessage({ text: String(new FormData(event.currentTarget).get("text")) }); }}>
      {useStarters()}
      {chat.messages.map(({ id, parts }) => <article key={id}>{parts.map((part) => part.type === "text" && part.text)}</article>)}
      <input aria-label="Message" name="text" />
      <button disabled={!chat.isLoaded}>Send</button>
    </form>
  );
}
export const Chat = () => <AppProvider app={app}><Panel /><lendhand-panel client={client} mode="docked" /></AppProvider>;
`;

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const INSTALL = "npm install --prefer-offline --no-audit --no-fund";

/** An app whose own packages are installed at these versions, and may move within their major ones. */
async function host(
  rig: Rig,
  onTestFinished: Finished,
  versions: Record<string, string>,
  files: Record<string, string>,
) {
  const chat = CHAT.replace("WORKER", (await rig.worker()).url).replace("THREAD", crypto.randomUUID());
  const app = folder(onTestFinished, { "package.json": '{"type":"module"}', "chat.tsx": chat, ...files });
  const specs = Object.entries(versions).map(([name, version]) => `"${name}@${version}"`);
  await run(app, `${INSTALL} ${specs.join(" ")}`);
  return app;
}

async function addLendhand(app: string, from: string, onTestFinished: Finished) {
  const source = await repository(onTestFinished);
  const installed = () =>
    Object.entries<any>(JSON.parse(readFileSync(join(app, "package-lock.json"), "utf8")).packages).map(
      ([path, { version }]) => `${path}@${version}`,
    );
  const before = installed();
  if (from === "tarball") {
    await run(join(source, "client-js"), `npm pack --pack-destination ${app}`, {
      PATH: `${ROOT}/node_modules/.bin:${process.env.PATH}`,
    });
  }
  await run(app, `${INSTALL} ${from === "tarball" ? "./lendhand-*.tgz" : `"git+file://${source}"`}`);
  expect(installed()).toEqual(expect.arrayContaining(before));
  expect(installed().length - before.length).toBeLessThanOrEqual(30);
  const { exports } = JSON.parse(readFileSync(join(app, "node_modules/lendhand/package.json"), "utf8"));
  await run(join(app, "node_modules/lendhand"), `ls ${Object.values(exports).join(" ")}`);
  await run(
    join(app, "node_modules/lendhand"),
    `head -1 ${exports["./react"]} ${exports["./assistant-ui"]} | grep -c '"use client"' | grep -x 2`,
  );
}

async function completesAToolTurn(rig: Rig, built: string, onTestFinished: Finished) {
  const types: Record<string, string> = { ".js": "text/javascript", ".html": "text/html" };
  const site = await serve(({ url = "" }, response) => {
    const file = extname(url) === ".js" ? url : "index.html";
    response.writeHead(200, { "content-type": types[extname(file)] });
    response.end(readFileSync(join(built, file)));
  });
  onTestFinished(site.close);
  const tab = await rig.tab();
  await tab.page.goto(site.url);
  await tab.say(rig.script(call("rename", { title: "Outside" }), say("Renamed.")).opening());
  await tab.sees("Renamed.");
  expect(await tab.page.title()).toBe("Outside");
  await tab.page.getByRole("button", { name: "Open the assistant" }).waitFor();
}

test.for([
  ["tarball", "19.1.1"],
  ["git URL", "18.3.1"],
] as const)(
  "the client installs from a %s beside React %s in a Vite app, and moves nothing",
  SLOW,
  async ([from, react], { rig, onTestFinished }) => {
    const [{ vite, typescript }, major] = [devDependencies, react.slice(0, 2)];
    const app = await host(
      rig,
      onTestFinished,
      { react, "react-dom": react, "@types/react": major, "@types/react-dom": major, vite, typescript },
      {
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
        "main.tsx": `import { createRoot } from "react-dom/client"; import { Chat } from "./chat";
        createRoot(document.getElementById("root")!).render(<Chat />);`,
      },
    );
    await addLendhand(app, from, onTestFinished);
    await run(app, "node_modules/.bin/tsc; node_modules/.bin/vite build");
    await completesAToolTurn(rig, join(app, "dist"), onTestFinished);
  },
);

test(
  "a Next.js App Router host builds, renders the chat on the server, and hydrates",
  SLOW,
  async ({ rig, onTestFinished }) => {
    const app = await host(
      rig,
      onTestFinished,
      {
        next: "16.5.3",
        react: "19.1.1",
        "react-dom": "19.1.1",
        typescript: "5",
        "@types/react": "19",
        "@types/node": "22",
      },
      {
        "next.config.js": 'export default { output: "export" };',
        "app/layout.tsx":
          "export default ({ children }: { children: React.ReactNode }) => <html><body>{children}</body></html>;",
        // A server component may name a client one only if its entry point says "use client".
        "app/page.tsx": `import { PayloadCard } from "lendhand/react"; import { Chat } from "../chat";
        export default () => <main data-card={typeof PayloadCard}><Chat /></main>;`,
      },
    );
    await addLendhand(app, "tarball", onTestFinished);
    await run(app, "node_modules/.bin/next build", { NEXT_TELEMETRY_DISABLED: "1" });
    expect(readFileSync(join(app, "out/index.html"), "utf8")).toContain('aria-label="Message"');
    await completesAToolTurn(rig, join(app, "out"), onTestFinished);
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
