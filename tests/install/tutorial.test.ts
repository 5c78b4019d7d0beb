// docs/tutorial.md, followed to the letter, with a scripted model in the place of a hosted one.

import { readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { expect } from "vitest";
import { call, say, test } from "../e2e/support/index.ts";
import { workingVars } from "../e2e/support/rig.ts";
import { serve } from "../e2e/support/site.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { startWrangler } from "../e2e/support/wrangler-dev.ts";
import { folder, repository, run, SLOW } from "./outside.ts";
import { fillIn, pack, withoutRust } from "./packages.ts";

const tutorial = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
const block = (start: string) =>
  tutorial.split(/^```\w*\n/m).find((code) => code.startsWith(start)) ?? "exit 1";

test.for(["tarball", "git URL"])(
  "the tutorial's app works, with the client installed from a %s",
  SLOW,
  async (from, { rig, onTestFinished }) => {
    const [home, packages] = [folder(onTestFinished), folder(onTestFinished)];
    await pack(packages);
    const env = { ...(await withoutRust(folder(onTestFinished))), npm_config_yes: "true" };
    const [assistant, app] = [join(home, "assistant"), join(home, "todo")];
    await run(home, block("mkdir assistant").replace("/path/to/packages", packages), env);
    const script = rig.script(
      call("fill-form", { task: "Buy milk" }),
      call("press", { control: "Add" }),
      say("It is on the list."),
      call("navigate", { to: "/tasks" }),
      call("add-task", { text: "Buy milk" }),
      say("It is on the list."),
    );
    fillIn(assistant, { ...workingVars(rig.model), MODEL_NAME: script.tag });
    const worker = await startWrangler(["npx", "wrangler", "dev"], assistant, env);
    onTestFinished(worker.close);

    // The latest starter would change under the test.
    const commands = block("npm create").replace("vite@latest", "vite@9.4.1");
    if (from === "tarball") await run(home, commands.replace("/path/to/packages", packages), env);
    else {
      const url = `git+file://${await repository(onTestFinished)}`;
      await run(home, commands.replace(/\/path\/to.*/, url), { npm_config_yes: "true" });
    }

    async function open(code: string, before: string) {
      writeFileSync(join(app, "src/main.tsx"), block(code));
      await run(app, `${before}\nnpm run build`, { ...env, VITE_ASSISTANT_URL: worker.url });
      const site = await serve(({ url = "" }, response) => {
        const [file, type] = extname(url) === ".js" ? [url, "javascript"] : ["index.html", "html"];
        response
          .writeHead(200, { "content-type": `text/${type}` })
          .end(readFileSync(join(app, "dist", file)));
      });
      onTestFinished(site.close);
      const tab = await rig.tab();
      await tab.page.goto(site.url);
      return tab;
    }

    for (const isDescribed of [false, true]) {
      const tab = isDescribed
        ? await open("import { createApp", /`(npm install react-router.*?)`/.exec(tutorial)?.[1] ?? "exit 1")
        : await open('import "lendhand/panel"', "");
      await (isDescribed ? tab.press : tab.say)("Add a task to buy milk");
      await tab.press("Confirm");
      await tab.sees("It is on the list.");
      expect(await tab.page.locator("#root li").allInnerTexts()).toEqual(["Water the plants", "Buy milk"]);
      expect(script.requests.at(-1)?.page).toContain("Buy milk");
    }
  },
);
