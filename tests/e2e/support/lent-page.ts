// Plain pages that are lent whole: through the panel, or to a test assistant with no Worker.

import type { RequestListener } from "node:http";
import { join } from "node:path";
import { build } from "esbuild";
import { type Context, panelScript } from "./panel.ts";
import { serve } from "./site.ts";
import { ROOT } from "./stage.ts";

const ENTRY = `
import * as lendhand from "lendhand";
import { readPage } from "lendhand/dom";
import { testAssistant } from "lendhand/testing";
import { stateOf } from "./client-js/src/lending/app.ts";
const app = lendhand.createApp({ page: readPage(), ...globalThis.options?.(lendhand) });
Object.assign(globalThis, { lendhand, app, state: stateOf(app), assistant: testAssistant(app), effects: [] });`;

let script: Promise<string> | undefined;

export function assistantScript(): Promise<string> {
  const stdin = { contents: ENTRY, resolveDir: join(ROOT) };
  script ??= build({ stdin, bundle: true, format: "esm", write: false }).then(
    ({ outputFiles }) => outputFiles[0]?.text ?? "",
  );
  return script;
}

/** Every address has this page, but for `/slow`, which answers late. */
export async function openBare({ rig, onTestFinished }: Context, body: string, path = "/") {
  const html = `<!doctype html><html lang="en"><title>Bare</title><body>${body}<script type="module" src="/assistant.js"></script>`;
  const site = await serve(async ({ url }, response) => {
    if (url === "/slow") return void setTimeout(() => response.end("late"), 900);
    const [type, text] = url === "/assistant.js" ? ["javascript", await assistantScript()] : ["html", html];
    response.writeHead(200, { "content-type": `text/${type}; charset=utf-8` }).end(text);
  });
  onTestFinished(site.close);
  const { page } = await rig.tab();
  await page.goto(site.url + path);
  const run = (code: string) => page.evaluate<any>(code);
  return {
    page,
    run,
    /** The screen's queries by name. */
    async look(): Promise<Record<string, any>> {
      const { view } = await run("assistant.look()");
      return Object.fromEntries(view.queries.map(({ name, data }: any) => [JSON.parse(name), data]));
    },
    /** `confirm` is code for the page. */
    call: (name: string, input: object, confirm = "true") =>
      run(`assistant.call("${name}", ${JSON.stringify(input)}, { confirm: ${confirm} })`),
    effects: () => run("effects"),
  };
}

/** `app` is given the Worker's address and the text of lendhand-panel.js. */
export async function openLent(
  { rig, onTestFinished }: Context,
  app: (worker: string, script: string) => RequestListener,
  path = "/",
) {
  const site = await serve(app((await rig.worker()).url, await panelScript()));
  onTestFinished(site.close);
  const tab = await rig.tab();
  await tab.page.goto(site.url + path);
  const card = tab.page.locator("[part=confirm]");
  return { ...tab, card, url: site.url, at: () => tab.page.url().slice(site.url.length) };
}

type Answer = string | RequestListener;

/** A site of these pages, each with the tag after it. The key `*` is for any other address. */
export function siteOf(pages: Record<string, Answer>, attributes = "lend-page") {
  const user = crypto.randomUUID();
  return (worker: string, script: string): RequestListener =>
    (request, response) => {
      const answer = pages[request.url?.split("?")[0] ?? ""] ?? pages["*"] ?? "";
      if (request.url === "/lendhand-panel.js")
        return void response.writeHead(200, { "content-type": "text/javascript" }).end(script);
      if (typeof answer !== "string") return answer(request, response);
      response.writeHead(200, {
        "content-type": "text/html; charset=utf-8",
        "referrer-policy": "no-referrer",
      });
      response.end(`<!doctype html><html lang="en"><title>Site</title><script type="module" src="/lendhand-panel.js"></script>
        <body>${answer}<lendhand-panel url="${worker}" user="${user}" open ${attributes}></lendhand-panel>`);
    };
}
