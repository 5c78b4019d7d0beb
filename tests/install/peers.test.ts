// The ends of the peer ranges that the other tests, on the versions in package.json, do not reach.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../e2e/support/index.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { folder, run, SLOW } from "./outside.ts";

const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const INSTALL = "npm install --prefer-offline --no-audit --no-fund --legacy-peer-deps";
const oldest = (...names: string[]) =>
  names.map((name) => `${name}@${/[\d.]+/.exec(peerDependencies[name])}`);

test.for([
  [
    [
      ...oldest("react", "react-hook-form", "react-router", "vue", "vue-router"),
      "react-dom@18.2.0",
      "react-router-dom@6.30.0",
    ],
    "tests/e2e/lending.test.ts tests/e2e/vue.test.ts",
  ],
  [["react-router@8"], "tests/e2e/lending.test.ts"],
  [
    oldest("@tanstack/react-query", "@tanstack/react-router"),
    'tests/e2e/record.test.ts -t "a filter and a sort|socket.*Retry"',
  ],
] as const)("the browser's tests pass on %j", SLOW, async ([packages, tests], { onTestFinished }) => {
  const peers = folder(onTestFinished, { "package.json": "{}" });
  await run(peers, `${INSTALL} ${packages.join(" ")}`);
  await run(
    ROOT,
    `node_modules/.bin/vitest run --maxWorkers 1 ${tests} >${peers}/log 2>&1 || { cat ${peers}/log; false; }`,
    { LENDHAND_PEERS: peers, NO_COLOR: "1" },
  );
  expect(readFileSync(join(peers, "log"), "utf8")).toMatch(/Tests +\d+ passed/);
});

const sample = (language: string) =>
  readFileSync(join(ROOT, "docs/frameworks.md"), "utf8").split(`\`\`\`${language}\n`)[1]?.split("```")[0] ??
  "";

const MAIN = `import "@angular/compiler";
import { createApplication } from "@angular/platform-browser";
import { anyRouter, createApp } from "lendhand";
import { testAssistant } from "lendhand/testing";
import { mount, unmount } from "svelte";
import { APP, Tasks } from "./angular.ts";
import Svelte from "./svelte.js";

const starts = {
  svelte: async (app, target) => unmount.bind(null, mount(Svelte, { target, props: { app } })),
  async angular(app, target) {
    const angular = await createApplication({ providers: [{ provide: APP, useValue: app }] });
    angular.bootstrap(Tasks, target);
    return () => angular.destroy();
  },
};
globalThis.tryOut = async (name) => {
  const [app, target] = [createApp({ router: anyRouter({ routes: [], go() {} }) }), document.createElement("div")];
  const [end, { look, call }] = [await starts[name](app, document.body.appendChild(target)), testAssistant(app)];
  await call("add-task", { text: "Milk" }, { confirm: true });
  const shown = [(await look()).view.meta.tasks, target.querySelectorAll("p").length];
  await end();
  return [...shown, (await look()).tools];
};`;

test("the manual's Svelte and Angular samples lend, and withdraw", SLOW, async ({ rig, onTestFinished }) => {
  const paths = {
    lendhand: [`${ROOT}/client-js/src/index.ts`],
    "lendhand/*": [`${ROOT}/client-js/src/*/index.ts`],
  };
  const app = folder(onTestFinished, {
    "package.json": "{}",
    "tsconfig.json": JSON.stringify({ compilerOptions: { experimentalDecorators: true, paths } }),
    "angular.ts": sample("typescript"),
    "Tasks.svelte": sample("svelte"),
    "main.js": MAIN,
  });
  await run(
    app,
    `${INSTALL} svelte@5 zod@4 rxjs@7 @angular/{core,common,compiler,platform-browser}@22
    node -p 'require("svelte/compiler").compile(fs.readFileSync("Tasks.svelte", "utf8"), {}).js.code' >svelte.js`,
  );
  const { page } = await rig.tab();
  await page.goto(await rig.site(join(app, "main.js")));
  await page.waitForFunction("globalThis.tryOut");
  for (const name of ["svelte", "angular"])
    expect(await page.evaluate(`tryOut("${name}")`)).toEqual([["Water the plants", "Milk"], 2, []]);
});
