// docs/tutorial.md, followed to the letter, with a scripted model in the place of a hosted one.

import { readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { expect } from "vitest";
import { call, say, test } from "../e2e/support/index.ts";
import { serve } from "../e2e/support/site.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { folder, repository, run, SLOW } from "./outside.ts";

const tutorial = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
const block = (start: string) =>
  tutorial.split(/^```\w*\n/m).find((code) => code.startsWith(start)) ?? "exit 1";

test.for(["git URL", "tarball"])(
  "the tutorial's app works, installed from a %s",
  SLOW,
  async (from, { rig, onTestFinished }) => {
    const [home, clone] = [folder(onTestFinished), await repository(onTestFinished)];
    if (from === "tarball") await run(join(clone, "client-js"), "npm install && npm pack");
    const source = from === "tarball" ? `${clone}/client-js/lendhand-*.tgz` : `git+file://${clone}`;
    // The latest starter would change under the test.
    const commands = block("npm create")
      .replace("git+file:///path/to/lendhand", source)
      .replace("vite@latest", "vite@9.4.1");
    await run(home, commands, { npm_config_yes: "true" });
    const app = join(home, "todo");
    writeFileSync(join(app, "src/main.tsx"), block("import { createApp"));
    const script = rig.script(
      call("navigate", { to: "/tasks" }),
      call("add-task", { text: "Buy milk" }),
      say("It is on the list."),
    );
    const worker = await rig.ownWorker({ MODEL_NAME: script.tag });
    await run(app, "npm run build", { VITE_ASSISTANT_URL: worker.url });

    const site = await serve(({ url = "" }, response) => {
      const [file, type] = extname(url) === ".js" ? [url, "javascript"] : ["index.html", "html"];
      response.writeHead(200, { "content-type": `text/${type}` }).end(readFileSync(join(app, "dist", file)));
    });
    onTestFinished(site.close);
    const tab = await rig.tab();
    await tab.page.goto(site.url);
    await tab.press("Add a task to buy milk");
    await tab.press("Confirm");
    await tab.sees("It is on the list.");
    expect(await tab.page.getByRole("listitem").allInnerTexts()).toEqual(["Water the plants", "Buy milk"]);
    expect(script.requests[2]?.page).toContain("Buy milk");
  },
);
