import { randomUUID } from "node:crypto";
import { expect, vi } from "vitest";
import { call, say, test } from "../e2e/support/index.ts";
import { openPage } from "./page.ts";

test("each request of a turn has the time at which the person wrote", async ({ rig, onTestFinished }) => {
  const script = rig.script(call("act", { n: 1 }), say("Done."));
  const zone = vi.spyOn(Date.prototype, "getTimezoneOffset").mockReturnValue(0);
  onTestFinished(() => zone.mockRestore());
  const act = () => void zone.mockReturnValue(-180);
  const page = openPage({ url: (await rig.worker()).url, user: randomUUID(), transport: "http", act });
  onTestFinished(page.close);
  await page.say(script.opening());
  await page.idle();
  const [first, second] = script.requests.map((request) => request.texts("user").at(-1));
  expect([first, second]).toEqual([expect.stringContaining("(Sent at "), first]);
});
