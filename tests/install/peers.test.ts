// The ends of the peer ranges that the other tests, on the versions in package.json, do not reach.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../e2e/support/stage.ts";
import { folder, run, SLOW } from "./outside.ts";

const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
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
    'tests/e2e/record.test.ts -t "a filter and a sort|over socket Retry"',
  ],
] as const)("the browser's tests pass on %j", SLOW, async ([packages, tests], { onTestFinished }) => {
  const peers = folder(onTestFinished, { "package.json": "{}" });
  await run(
    peers,
    `npm install --prefer-offline --no-audit --no-fund --legacy-peer-deps ${packages.join(" ")}`,
  );
  await run(
    ROOT,
    `node_modules/.bin/vitest run --maxWorkers 1 ${tests} >${peers}/log 2>&1 || { cat ${peers}/log; false; }`,
    { LENDHAND_PEERS: peers, NO_COLOR: "1" },
  );
  expect(readFileSync(join(peers, "log"), "utf8")).toMatch(/Tests +\d+ passed/);
});
