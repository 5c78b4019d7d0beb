// Serves lendhand-panel.js on a plain page, under a strict CSP and a style sheet that means it no good.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import type { Page } from "playwright-core";
import type { TestContext } from "vitest";
import type { Rig } from "./rig.ts";
import { serve } from "./site.ts";
import { ROOT } from "./stage.ts";

const HOSTILE = `
html { font-size: 5px; }
* { color: lime !important; font: italic 40px/3 serif !important; letter-spacing: 9px !important; text-transform: uppercase !important; }
lendhand-panel, button, textarea, aside, p, .panel { display: none !important; position: static !important; margin: 90px !important;
  transform: rotate(9deg) !important; opacity: 0.1 !important; }
lendhand-panel::before { content: "junk" !important; }`;

let script: Promise<string> | undefined;

export function panelScript(): Promise<string> {
  const entryPoints = [join(ROOT, "client-js/src/panel/script.ts")];
  script ??= build({ entryPoints, bundle: true, minify: true, format: "esm", write: false }).then(
    ({ outputFiles }) => outputFiles[0]?.text ?? "",
  );
  return script;
}

export async function servePanel(worker: string, attributes = "open") {
  const [user, requested] = [randomUUID(), [] as string[]];
  const policy = `default-src 'none'; script-src 'self'; style-src 'self'; require-trusted-types-for 'script';
    connect-src ${worker} ${worker.replace("http", "ws")}`;
  const files: Record<string, [string, string]> = {
    "/lendhand-panel.js": ["javascript", await panelScript()],
    "/hostile.css": ["css", HOSTILE],
  };
  const page = `<!doctype html><html lang="en"><title>Plain</title><meta name="viewport" content="width=device-width">
    <link rel="stylesheet" href="/hostile.css"><script type="module" src="/lendhand-panel.js"></script>
    <lendhand-panel url="${worker}/" user="${user}" ${attributes}></lendhand-panel>`;
  const site = await serve(({ url = "" }, response) => {
    const [type, body] = files[url] ?? ["html", page];
    requested.push(url);
    const headers = {
      "content-type": `text/${type}; charset=utf-8`,
      "content-security-policy": policy.replace(/\s+/g, " "),
    };
    response.writeHead(200, headers).end(body);
  });
  return { ...site, user, requested };
}

export type Context = Pick<TestContext, "onTestFinished"> & { rig: Rig };

export async function openPanel({ rig, onTestFinished }: Context, attributes?: string) {
  const site = await servePanel((await rig.worker()).url, attributes);
  onTestFinished(site.close);
  const visit = async (elsewhere = false) => {
    const tab = await panelTab(rig, elsewhere);
    await tab.page.goto(site.url);
    return tab;
  };
  return { ...(await visit()), site, visit };
}

async function panelTab(rig: Rig, elsewhere = false) {
  const tab = await rig.tab(elsewhere);
  tab.page.on(
    "console",
    (line) => /Content Security|Trusted/.test(line.text()) && tab.pageErrors.push(line.text()),
  );
  const box = tab.page.getByLabel("Message", { exact: true });
  const idle = () => tab.page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  return { ...tab, box, idle, log: tab.page.getByRole("log") };
}

export const DESK = join(import.meta.dirname, "desk-page.tsx");

/** Opens desk-page.tsx, with these settings. */
export async function openDesk(rig: Rig, settings: Record<string, string> = {}, size?: [number, number]) {
  const tab = await panelTab(rig);
  if (size) await tab.page.setViewportSize({ width: size[0], height: size[1] });
  await tab.page.goto(
    `${await rig.site(DESK)}/?${new URLSearchParams({ ...settings, worker: (await rig.worker()).url })}`,
  );
  await tab.page.getByRole("heading", { name: "Deals" }).waitFor();
  return { ...tab, effects: () => tab.page.evaluate<string[]>("effects") };
}

/** With SCREENSHOTS set to a folder, keeps a picture there for a person to look at. */
export async function picture(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Stores a conversation of this many messages, as the thread that the panel will open next. */
export async function seed(page: Page, user: string, count: number, opening = "") {
  const reply = (at: number) => `Reply **${at}**\n\n- one\n- two\n\n| a | b |\n| - | - |\n| ${at} | \`x\` |`;
  const messages = Array.from({ length: count }, (_, at) => ({
    id: `m${at}`,
    role: at % 2 ? "assistant" : "user",
    parts: [{ type: "text", text: at % 2 ? reply(at) : `Question ${at} ${at === 0 ? opening : ""}` }],
  }));
  await page.evaluate(`import("/lendhand-panel.js").then(({ createLendhand }) => {
    const user = ${JSON.stringify(user)};
    sessionStorage.setItem("lendhand:panel:" + user, '{"thread":"seeded"}');
    return createLendhand({ user }).conversations.save("seeded", ${JSON.stringify(messages)});
  })`);
}

/** What axe finds wrong with the panel. */
export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const found: any[] = await page.evaluate(
    `axe.run("lendhand-panel", { preload: false }).then((all) => all.violations)`,
  );
  return found.flatMap(({ id, nodes }) =>
    nodes.map((node: any) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** The name of what has the focus inside the panel. */
export function focused(page: Page): Promise<string | null | undefined> {
  return page.evaluate(() => document.activeElement?.shadowRoot?.activeElement?.ariaLabel);
}
