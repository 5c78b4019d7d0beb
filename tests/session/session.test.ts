// The session with no browser and no framework, on the real Worker.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { z } from "zod";
import { stepOf } from "../../client-js/src/conversation/steps.ts";
import { createLendhand, declarePayload } from "../../client-js/src/index.ts";
import { call, eventually, hold, httpError, JWT_VARS, raw, say, test } from "../e2e/support/index.ts";
import { ROOT } from "../e2e/support/stage.ts";
import { type Page, pause } from "./page.ts";
import { visitor } from "./visitor.ts";

const go = (id: string) => call("navigate", { to: "/records/$id", params: { id } });
const never = () => new Promise<boolean>(() => {});

describe.for(["socket", "http"] as const)("over %s", (transport) => {
  test.concurrent("a call after the assistant's own move runs there, and one beside the move does not", async ({
    rig,
    onTestFinished,
  }) => {
    const { open, acts } = visitor(rig, onTestFinished, { transport });
    const script = rig.script(
      [call("ask", { n: 1 }), go("r2"), call("act", { n: 2 })],
      call("act", { n: 3 }),
      say("Done."),
    );
    const page = await open();
    await page.say(script.opening());
    await page.idle();
    expect([acts, page.texts().at(-1), page.session.state.status]).toEqual([
      ["1 on r1", "3 on r2"],
      "Done.",
      "ready",
    ]);
    expect(script.requests[1]?.texts("tool")[2]).toContain(
      "An earlier call of this step opened another page",
    );
  });

  test.concurrent.for(["navigation", "action", "card"])(
    "a move by the person during the assistant's %s ends its acting",
    async (during, { rig, onTestFinished }) => {
      const { open, acts } = visitor(rig, onTestFinished, { transport, pageMs: 400 });
      const first = { navigation: go("r2"), action: call("act", { n: 1 }), card: call("ask", { n: 1 }) }[
        during
      ];
      const script = rig.script(first ?? [], call("act", { n: 2 }), say("Refused."));
      const page = await open({ confirm: () => new Promise((resolve) => setTimeout(resolve, 400, true)) });
      await page.say(script.opening());
      await eventually(() => expect(during !== "navigation" || page.place.isBusy).toBe(true));
      await eventually(() => expect(during !== "action" || acts.length > 0).toBe(true));
      page.move(during === "navigation" ? "r1" : "r3");
      await page.idle();
      expect(acts).toEqual(during === "action" ? ["1 on r1"] : []);
      expect(script.requests[2]?.texts("tool")[1]).toContain("moved to another page");
    },
  );

  test.concurrent("a reload records an action as started, a card as unanswered, and Retry repeats neither", async ({
    rig,
    onTestFinished,
  }) => {
    const { open, acts } = visitor(rig, onTestFinished, { transport });
    const script = rig.script(
      [call("act", { n: 1 }), call("ask", { n: 2 })],
      say("I will check."),
      say("Fine."),
    );
    const page = await open({ pageMs: 60_000, confirm: never });
    await page.say(script.opening());
    await eventually(async () =>
      expect(JSON.stringify(await page.client.conversations.load(page.client.user))).toMatch(/"asking":\["/),
    );
    await page.close();
    const again = await open();
    await again.idle();
    expect([again.outputs(), again.session.state.error?.code]).toEqual([
      [{ unanswered: true, started: true }, { unanswered: true }],
      "interrupted",
    ]);
    await again.session.regenerate();
    expect(script.requests[1]?.texts("tool")).toEqual([
      expect.stringContaining("had started"),
      expect.stringContaining("never answered"),
    ]);
    await again.say("And now");
    expect(script.requests[2]?.texts("assistant")[0]).toMatch(
      /^\[started act n=1: .*\n\[unanswered ask n=2: .*\nI will check\.$/,
    );
    expect(acts).toEqual(["1 on r1"]);
  });

  test.concurrent("the outcome of an action that Stop came too late for is recorded", async ({
    rig,
    onTestFinished,
  }) => {
    const { open, acts } = visitor(rig, onTestFinished, { transport, pageMs: 300 });
    const page = await open();
    await page.say(rig.script(call("act", { n: 1 })).opening());
    await eventually(() => expect(acts).toHaveLength(1));
    await page.session.stop();
    await eventually(() => expect(page.outputs()).toEqual([{ done: true }]));
  });

  test.concurrent("messages written offline go once, in order, each with the page that it was written on", async ({
    rig,
    onTestFinished,
  }) => {
    const { open, acts } = visitor(rig, onTestFinished, { transport });
    const worker = await rig.ownWorker();
    const script = rig.script(call("act", { n: 1 }), say("Refused."), call("act", { n: 2 }), say("Done."));
    await worker.kill();
    const page = await open();
    void page.say(script.opening("First"));
    page.move("r2");
    void page.say("Second");
    await eventually(() => expect(page.texts().at(-1)).toContain("waiting for a connection"));
    await page.close();
    const again = await open({ record: "r2" });
    await worker.restart();
    await again.idle();
    expect(script.requests[0]?.page).toContain('{"id":"r1"}');
    expect([acts, again.texts().filter(Boolean)]).toEqual([
      ["2 on r2"],
      [script.opening("First"), "Refused.", "Second", "Done."],
    ]);
  });

  test.concurrent("a message that was stopped while it waited goes only on Retry", async ({
    rig,
    onTestFinished,
  }) => {
    const { open } = visitor(rig, onTestFinished, { transport });
    const worker = await rig.ownWorker();
    const script = rig.script(say("One."), say("Two."));
    for (const text of ["Dropped", "Retried"]) {
      await worker.kill();
      const page = await open();
      void page.say(script.opening(text));
      await eventually(() => expect(page.texts().at(-1)).toContain("waiting"));
      await page.session.stop();
      expect(page.session.state.error?.code).toBe("not-sent");
      await worker.restart();
      await (text === "Dropped" ? page.say(script.opening("Other")) : page.session.regenerate());
      await page.close();
    }
    expect(
      script.requests.map((request) =>
        request.texts("user").map((text) => text.match(/(\w+) \[script/)?.[1]),
      ),
    ).toEqual([["Other"], ["Other", "Retried"]]);
  });

  test.concurrent("a failure has a code, stays with its turn, and is not shown to the model", async ({
    rig,
    onTestFinished,
  }) => {
    const { open } = visitor(rig, onTestFinished, { transport });
    const cutShort = raw('data: {"choices":[{"delta":{},"finish_reason":"length"}]}\n\ndata: [DONE]\n\n');
    const script = rig.script(httpError(401), [say("So far"), cutShort], say("Yes."));
    await (await open()).say(script.opening());
    const page = await open();
    await eventually(() =>
      expect(page.session.state).toMatchObject({ status: "error", error: { code: "model-denied" } }),
    );
    const sentence = page.session.state.error?.message;
    expect(page.texts()).toHaveLength(1);
    await page.say("Again");
    expect([page.texts()[1], page.texts()[3], page.session.state.status]).toEqual([
      sentence,
      expect.stringMatching(/^So far.*length limit/),
      "ready",
    ]);
    await page.say("More");
    expect(script.requests[2]?.texts("assistant")).toEqual(["[no response]", "So far"]);
  });

  test.concurrent("a refused sign-in and an oversized message fail alone", async ({
    rig,
    onTestFinished,
  }) => {
    const { open } = visitor(rig, onTestFinished, { transport });
    const page = await open();
    await page.session.sendMessage({
      text: "See",
      files: [{ type: "file", mediaType: "image/png", url: `data:image/png;base64,${"A".repeat(34 << 20)}` }],
    });
    expect(page.session.state.error?.code).toBe("too-large");
    await page.say(rig.script(say("Fine.")).opening());
    expect(page.texts().at(-1)).toBe("Fine.");

    await rig.ownWorker(JWT_VARS);
    const stranger = await open({ user: randomUUID() });
    await stranger.say("Hello");
    expect(stranger.session.state.error).toMatchObject({
      code: "unauthorized",
      message: expect.stringContaining("Sign in"),
    });
  });

  test.concurrent("a result that is no JSON is an error for the model", async ({ rig, onTestFinished }) => {
    const { open } = visitor(rig, onTestFinished, { transport });
    const script = rig.script(call("count"), say("Sorry."));
    const circle: unknown[] = [];
    circle.push(circle);
    const page = await open({ tools: { count: { execute: () => circle } } });
    await page.say(script.opening());
    await page.idle();
    expect(script.requests[1]?.texts("tool")[0]).toContain(
      "The tool ran, but its result could not be passed on",
    );
  });
});

test.concurrent("a call is refused after a reload on another record, and runs after one on the same", async ({
  rig,
  onTestFinished,
}) => {
  for (const [record, expected] of [
    ["r2", []],
    ["r1", ["1 on r1"]],
  ] as const) {
    const { open, acts } = visitor(rig, onTestFinished);
    const gate = hold();
    const script = rig.script([say("On it."), gate, call("act", { n: 1 })], say("Over."));
    const page = await open();
    void page.say(script.opening());
    await eventually(() => expect(page.texts().at(-1)).toBe("On it."));
    await page.close();
    const again = await open({ record });
    gate.release();
    await again.idle();
    expect([acts, again.texts().slice(1)]).toEqual([expected, ["On it.", "Over."]]);
  }
});

test.concurrent.for(["live", "dead"])(
  "a card expires when another device writes, and its own line is %s",
  async (state, { rig, onTestFinished }) => {
    const { open, acts, user } = visitor(rig, onTestFinished);
    const direct = (await rig.worker()).url;
    const line = await rig.line();
    const { promise: answer, resolve } = Promise.withResolvers<boolean>();
    const page = await open({ confirm: () => answer });
    await page.say(rig.script(call("ask", { n: 1 })).opening());
    if (state === "dead") line.die();
    await (await open({ url: direct, user: randomUUID(), thread: user })).say(
      rig.script(say("Other.")).opening(),
    );
    line.noticedBy("browser");
    await page.idle();
    resolve(true);
    await pause(100);
    expect([acts, page.outputs(), page.session.state.error?.code]).toEqual([
      [],
      [{ unanswered: true }],
      "expired",
    ]);
  },
);

test("a schema with no JSON Schema costs only its own action, with a warning", async ({
  rig,
  onTestFinished,
}) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const script = rig.script(say("Here."));
  const page = await visitor(rig, onTestFinished).open();
  page.lend({ name: "remind", input: z.object({ on: z.coerce.date() }) });
  await page.say(script.opening());
  expect([page.texts().at(-1), script.requests[0]?.toolNames]).toEqual(["Here.", ["act", "ask", "navigate"]]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('The action "remind" was left out')]]);
});

test.concurrent("with HISTORY=server, what one device regenerates goes from the other too", async ({
  rig,
  onTestFinished,
}) => {
  await rig.ownWorker({ HISTORY: "server" });
  const { open, user } = visitor(rig, onTestFinished);
  const script = rig.script(say("One."), say("Two."), say("Three."));
  const desk = await open();
  await desk.say(script.opening());
  const phone = await open({ user: randomUUID(), thread: user });
  await eventually(() => expect(phone.texts().at(-1)).toBe("One."));
  await phone.session.regenerate();
  await eventually(() => expect(desk.texts().slice(1)).toEqual(["Two."]));
  await desk.session.sendMessage({
    text: script.opening("Edited"),
    messageId: desk.session.state.messages[0]?.id,
  });
  await eventually(() => expect(phone.texts()).toEqual([script.opening("Edited"), "Three."]));
});

test.concurrent("a host's tool that is confirmed on another record does not run, nor does the next call", async ({
  rig,
  onTestFinished,
}) => {
  const { open, acts } = visitor(rig, onTestFinished);
  const script = rig.script(call("own"), call("act", { n: 1 }), say("Refused."));
  const execute = async () => {
    const id = await pause(1).then(() => page.session.state.calls[0]?.id ?? "");
    const isYes = await stepOf(id)?.ask(id, () => (page.move("r2") as undefined) ?? true);
    return isYes ? acts.push("own") : { declined: true };
  };
  const page: Page = await open({ tools: { own: { execute } } });
  await page.say(script.opening());
  await page.idle();
  expect([acts, page.outputs()]).toMatchObject([[], [{ refused: true }, { refused: true }]]);
});

test.concurrent("format 1 of the browser's store opens whole, with an open turn and without", async ({
  rig,
  onTestFinished,
}) => {
  const { open, acts, user } = visitor(rig, onTestFinished);
  const script = rig.script(say("Sent."));
  const sample = readFileSync(join(ROOT, "tests/formats/1-browser.json"), "utf8").replace(
    "OPENING",
    script.opening(),
  );
  const stored = JSON.parse(sample);
  await createLendhand({ user }).conversations.save(user, stored);
  const page = await open();
  await page.idle();
  expect(page.texts()).toEqual(["Old", "Let me see.", "Failed", "It failed.", script.opening(), "Sent."]);
  expect([page.outputs(), acts, script.requests[0]?.texts("system")[0]]).toEqual([
    [{ rows: [1] }, { unanswered: true }],
    [],
    expect.stringContaining("As written."),
  ]);
});

test.concurrent("the model gets the person's clock, and later a draft's declared label", async ({
  rig,
  onTestFinished,
}) => {
  let isWanted = false;
  const input = z.object({ name: z.string(), title: z.string() });
  declarePayload({
    name: "contact",
    title: "Contact",
    description: "",
    input,
    label: ({ name }) => name,
    run() {},
    available: () => isWanted,
  });
  const script = rig.script(
    call("generate", { kind: "contact", request: "Ines" }),
    say('{"name":"Ines Ruiz","title":"VP Sales"}'),
    say("Made."),
    say("Yes."),
  );
  const page = await visitor(rig, onTestFinished).open();
  isWanted = true;
  const said = page.say(script.opening());
  isWanted = false;
  await said;
  await page.say("And now");
  const today = new Date().toLocaleDateString("sv");
  expect(script.requests[0]?.texts("system")[0]).toMatch(
    new RegExp(`Today is \\w+ ${today}.*their locale is ${navigator.language}`),
  );
  expect(script.requests[3]?.texts("assistant")).toEqual([
    '[made contact "Ines Ruiz": {"name":"Ines Ruiz","title":"VP Sales"}]\nMade.',
  ]);
});
