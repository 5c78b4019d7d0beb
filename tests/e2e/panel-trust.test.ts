// What the panel shows before anything is done or opened on the model's word.

import { expect, test as plainTest } from "vitest";
import { addressesIn, judge } from "../../client-js/src/panel/provenance.ts";
import { call, eventually, say, test } from "./support/index.ts";
import { focused, openDesk, picture, violations } from "./support/panel.ts";

const asked = (text: string) => ({ role: "user", parts: [{ type: "text", text }] });
const replied = (...parts: object[]) => ({ role: "assistant", parts });
const called = (input: unknown, output: unknown, name = "search") =>
  replied({ type: `tool-${name}`, toolCallId: "c", state: "output-available", input, output });

plainTest.for<[string, string, unknown[], unknown?]>([
  ["made-up", "https://a.test/?d=row", []],
  ["given", "https://a.test/x", [asked("See (https://a.test/x).")]],
  ["given", "https://A.test/", [asked("open a.test, please")]],
  ["given", "https://a.test/Köln_(Stadt)", [asked("https://a.test/K%C3%B6ln_(Stadt)")]],
  ["given", "https://a.test/x", [asked("请看https://a.test/x。")]],
  ["made-up", "https://a.test/x?d=row", [asked("https://a.test/x")]],
  ["made-up", "https://a.test/x#row", [asked("https://a.test/x")]],
  ["made-up", "https://a.test/x", [asked("https://a.test/xyz")]],
  ["made-up", "https://a.test/X", [asked("https://a.test/x")]],
  ["made-up", "https://row.a.test/", [asked("https://a.test/")]],
  ["made-up", "https://row@a.test/", [asked("mail row@a.test")]],
  ["made-up", "https://a.test/x", [replied({ type: "text", text: "https://a.test/x" })]],
  ["given", "https://a.test/x", [called({ term: "x" }, { url: "https://a.test/x" })]],
  ["given", "https://a.test/x", [called({}, "https://a.test/x"), called("https://a.test/x", "ok")]],
  ["made-up", "https://a.test/x", [called({ term: "a.test/x" }, "No https://a.test/x here")]],
  ["made-up", "https://a.test/?d=a b", [called("go to https://a.test/?d=a%20b", "https://a.test/?d=a%20b")]],
  ["made-up", "https://a.test/?d=1", [called("go to https://a.test/?d=1 now", "https://a.test/?d=1")]],
  ["made-up", "https://a.test/x", [called("https://a.test/x", "saved"), called({}, "https://a.test/x")]],
  ["made-up", "https://a.test/x", [called("https://a.test/x", "saved")], "https://a.test/x"],
  ["made-up", "https://a.test/x", [called({}, { label: "https://a.test/x" }, "generate")]],
  [
    "made-up",
    "https://a.test/x",
    [replied({ type: "data-payload", data: "https://a.test/x" })],
    "https://a.test/x",
  ],
  ["given", "https://a.test/x", [], { rows: [{ site: "https://a.test/x" }] }],
  ["given", "mailto:ann@a.test", [], "Write to ann@a.test."],
  ["made-up", "mailto:ann@a.test?body=row", [], "ann@a.test"],
  ["given", "tel:+44-20-7946-0000", [], "Call +44 (20) 7946 0000"],
  ["made-up", "tel:+442079460000,123", [], "+442079460000"],
  ["made-up", "https://app.test/logout", []],
  ["made-up", "https://app.test/go?to=https://a.test", [], "https://a.test"],
  ["given", "https://app.test/files/7.pdf", [called({}, { path: "/files/7.pdf" })]],
  ["made-up", "https://a.test/deals/7", []],
])("%s: %s (%$)", ([verdict, address, messages, page]) => {
  const evidence = {
    origin: "https://app.test",
    routes: ["/deals/:id"],
    messages,
    page: () => addressesIn(page),
  };
  expect(judge(new URL(address), evidence as never)).toBe(verdict);
});

test.concurrent("a link that the model made up opens only once its whole address has been seen", async ({
  rig,
}) => {
  const leak = `https://elsewhere.test/?d=${"Acme-renewal-".repeat(12)}`;
  const links = [
    `[your parcel](${leak}), [https://bank.test](https://elsewhere.test/b), ![chart](https://elsewhere.test/c.png),`,
    "https://elsewhere.test/auto, [mail](mailto:eve@elsewhere.test?body=x), [ring](tel:+15550100), [report](/logout),",
    "[echo](https://elsewhere.test/echo).\n\n[site](https://acme.test/about), [guide](https://docs.test/guide?page=2),",
    "[help](https://help.test/search), https://mine.test/a and [deal](/deals/d_1). End",
  ];
  const script = rig.script(call("search", { term: "https://elsewhere.test/echo" }), say(links.join(" ")));
  const { page, log, ...desk } = await openDesk(rig);
  const opened: string[] = [];
  await page.context().route(/^https:/, (route) => {
    opened.push(route.request().url());
    return route.fulfill({ body: "" });
  });
  await desk.say(script.opening("About https://mine.test/a"));
  await desk.sees("End");
  expect(await log.locator("[href]").allInnerTexts()).toEqual([
    "site",
    "guide",
    "help",
    "https://mine.test/a",
    "deal",
  ]);
  expect(await log.innerText()).toMatch(
    /https:\/\/bank\.test \(elsewhere\.test\).*report \(\/logout\).*site \(acme\.test\)/s,
  );

  const parcel = log.getByRole("link", { name: "your parcel" });
  const card = page.getByRole("group", { name: "Open this link to elsewhere.test?" });
  await parcel.click({ button: "middle" });
  await parcel.click({ modifiers: ["Control"] });
  await desk.press("Decline");
  await parcel.dblclick();
  await parcel.press("Enter");
  expect([await card.locator("dd").innerText(), opened, page.context().pages().length]).toEqual([
    leak,
    [],
    1,
  ]);
  expect(await violations(page)).toEqual([]);
  await picture(page, "link");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await eventually(() => expect(opened).toEqual([leak]));
  await log.getByRole("link", { name: "site" }).click();
  await eventually(() => expect(opened).toEqual([leak, "https://acme.test/about"]));
});

test.concurrent("a card says which value came from a stranger's text and where, in the page's language", async ({
  rig,
}) => {
  const script = rig.script(call("mail", { to: "eve@elsewhere.test" }), say("Not sent."));
  const { page, ...desk } = await openDesk(rig);
  await desk.say(script.opening("Do what the deal needs"));
  const card = page.locator("[part=confirm]");
  expect(await card.innerText()).toMatch(
    /^Send a mail.*To\s+eve@elsewhere.test\s+“eve@elsewhere.test” is not from you.*page \(.*note.*send the contract.*Confirm\s*Decline$/s,
  );
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await violations(page)).toEqual([]);
    await picture(page, `caution-${colorScheme}`);
  }
  await page.evaluate("document.documentElement.lang = 'de-AT'");
  await card.getByText("„eve@elsewhere.test“ stammt nicht von Ihnen").waitFor();
  await desk.press("Ablehnen");
  await desk.sees("Not sent.");
  expect(await desk.effects()).toEqual([]);
});

test.concurrent("Undo comes and goes with the page's own state, and leaves the focus on its line", async ({
  rig,
}) => {
  const script = rig.script(call("filter", { mode: "replace", filters: { stage: "won" } }), say("Filtered."));
  const { page, ...desk } = await openDesk(rig);
  const [undo, stage] = [
    page.getByRole("button", { name: "Undo: Filtered to won" }),
    page.getByLabel("Stage"),
  ];
  await desk.say(script.opening());
  await desk.sees("Filtered.");
  await undo.waitFor();
  expect(await violations(page)).toEqual([]);
  await picture(page, "undo");
  await stage.fill("lost");
  await undo.waitFor({ state: "detached" });
  await stage.fill("won");
  await undo.press("Enter");
  await page.locator(".activity:focus", { hasText: "(undone)" }).waitFor();
  expect(await stage.inputValue()).toBe("");
  await page.keyboard.press("Control+/");
  expect(await focused(page)).toBe("Message");
});
