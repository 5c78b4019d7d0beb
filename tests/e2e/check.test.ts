// scripts/check names each kind of fault.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { call, hold, httpError, JWT_VARS, say, test, tokenFor } from "./support/index.ts";
import { ROOT } from "./support/stage.ts";

const check = (...args: string[]) =>
  new Promise<string>((resolve) =>
    execFile(join(ROOT, "scripts/check"), args, (error, out, log) =>
      resolve(`${out}${log}status ${error?.code ?? 0}`),
    ),
  );

test.concurrent.for([
  [[httpError(401)], {}, "MODEL_API_KEY"],
  [[httpError(403, "Request not allowed")], {}, "LOCATION_HINT"],
  [[httpError(404, "The model does not exist")], {}, "Check MODEL_NAME first"],
  [[say("Hello"), say("I have no tools.")], {}, "does not call tools"],
  [[say("Hello"), ...Array(4).fill(httpError(400, "Tools are not supported"))], {}, "does not call tools"],
  [[say("Hello"), call("read_word"), say("Apple")], {}, "did not use its result"],
  [[], { MODEL_PROVIDER: "nonesuch" }, "MODEL_PROVIDER must be one of"],
  [[], { ALLOWED_ORIGINS: "https://other.test" }, "https://app.test is not in ALLOWED_ORIGINS"],
  [[], JWT_VARS, "needs a token"],
] as const)("%$: it fails, and says why", async ([steps, vars, why], { rig }) => {
  const worker = await rig.ownWorker({ MODEL_NAME: rig.script(...steps).tag, ALLOWED_ORIGINS: "*", ...vars });
  expect(await check(worker.url, "--origin", "app.test/")).toMatch(
    new RegExp(`error: .*${why}.*status 1`, "s"),
  );
});

test.concurrent.for([
  [undefined, /uses its result.*status 0/s],
  ['{"shop":{"url":"MODEL"}}', /uses its result.*error: Tools of the MCP server "shop".*status 1/s],
] as const)("a round trip passes, and then MCP_SERVERS=%s is judged", async ([servers, report], { rig }) => {
  const [gate, answer] = [hold(), say("") as any];
  const script = rig.script(say("Hello"), call("read_word"), [gate, answer]);
  const other = await rig.ownWorker();
  const worker = await rig.ownWorker({
    ...JWT_VARS,
    MODEL_NAME: script.tag,
    MCP_SERVERS: servers?.replace("MODEL", other.url),
  });
  expect(await check(worker.url, "--token", "a.b.c")).toContain("the token is not valid");
  const checking = check(`${worker.url.replace("http://", "")}/assistant/`, "--token", await tokenFor("ada"));
  answer.text = `It is ${(await script.request(2)).texts("tool")[0]}.`;
  gate.release();
  expect(await checking).toMatch(report);
});
