// What the panel says, in each language, and how it draws what the model says.

import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { ENGLISH, Words } from "../../client-js/src/cards/labels.ts";
import { PIECE_CHARS } from "../../client-js/src/panel/lexer.ts";
import { call, eventually, hold, httpError, say, test } from "./support/index.ts";
import { openDesk, openPanel, picture, violations } from "./support/panel.ts";
import { ROOT } from "./support/stage.ts";

const source = (path: string) => readFileSync(join(ROOT, "client-js/src", path), "utf8");
const LANGUAGES = globSync(join(ROOT, "client-js/src/cards/languages/*.json")).map((path) =>
  basename(path, ".json"),
);
const translation = (language: string) => JSON.parse(source(`cards/languages/${language}.json`));
const placeholders = (texts: object) =>
  Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, text.match(/{\w+}/g)?.sort()]));

test.for(LANGUAGES)("%s has every label and failure, with the same placeholders", (language) => {
  const { failures, ...labels } = translation(language);
  const [wire, errors] = [source("base/wire.ts"), source("base/errors.ts")];
  const codes = [
    ...`${/type Code = .*/.exec(wire)} ${/type ErrorCode = [^;]*/.exec(errors)}`.matchAll(/"([\w-]+)"/g),
    ...`${/const SENTENCES = {.*?\n}/s.exec(errors)}`.matchAll(/^ {2}"?([\w-]+)"?:/gm),
  ];
  expect(placeholders(labels)).toStrictEqual(placeholders(ENGLISH));
  expect(new Set(Object.keys(failures))).toEqual(new Set(codes.map(([, code]) => code)));
  expect(placeholders(failures)).toEqual(placeholders(translation("de").failures));
  expect(source("cards/language.ts")).toContain(
    `["${language}", () => import("./languages/${language}.json")]`,
  );
});

test("a translated failure keeps the facts of its sentence", () => {
  const words = new Words({}, translation("es"));
  expect(words.failure({ code: "limit", message: "It resets at midnight UTC." })).toContain("midnight UTC");
  expect(words.failure({ code: "unavailable", message: "MODEL_NAME is not set." })).toMatch(
    /^El .*MODEL_NAME/,
  );
  expect(words.failure({ code: "unavailable", message: "It is down." })).not.toContain("down");
  expect(words.failure({ code: "newer" as never, message: "A {new} one." })).toBe("A {new} one.");
});

test.concurrent("the one file follows the page's language, and a host's own words come first", async ({
  rig,
  onTestFinished,
}) => {
  const { page, site, ...panel } = await openPanel({ rig, onTestFinished });
  await panel.say(rig.script(httpError(401)).opening());
  await page
    .locator("lendhand-panel")
    .evaluate((own: any) => Object.assign(own, { labels: { retry: "Again" } }));
  for (const language of LANGUAGES) {
    await page.evaluate(`document.documentElement.lang = "${language.toUpperCase()}-XX"`);
    const { send, failures } = translation(language);
    await page.getByRole("alert").getByText(failures["model-denied"]).waitFor();
    for (const name of [send, "Again"]) await page.getByRole("button", { name, exact: true }).waitFor();
  }
  await page.locator("lendhand-panel").evaluate((own) => own.setAttribute("lang", "fi"));
  await page.getByRole("button", { name: "Send" }).waitFor();
  expect(site.requested.filter((path) => /\.js/.test(path))).toEqual(["/lendhand-panel.js"]);
});

test.concurrent("a failure after an action names that action in Japanese too", async ({ rig }) => {
  const { page, ...desk } = await openDesk(rig);
  await desk.say(rig.script(call("win"), httpError(401)).opening());
  await desk.press("Confirm");
  await page.evaluate("document.documentElement.lang = 'ja'");
  await page
    .getByRole("alert")
    .getByText(/実行済みです："win"/)
    .waitFor();
  await picture(page, "japanese");
});

test.concurrent("a slow model is said to be, and a stop before any word is marked and can be retried", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script([hold()], say("At last"));
  const { page, ...panel } = await openPanel({ rig, onTestFinished });
  const slow = page.getByText("This is taking longer than usual.");
  await panel.say(script.opening());
  await slow.waitFor();
  await panel.press("Stop");
  await panel.sees("This reply was stopped.");
  await panel.press("Retry");
  await panel.sees("At last");
  expect(await slow.count()).toBe(0);
});

test.concurrent("Markdown is drawn as it is meant, in any script", async ({ rig, onTestFinished }) => {
  const text = [
    "**注意：**内容、これは**「重要」**です。见https://a.test/x。好 3~5天，7~9天 ~~gone~~",
    "| a | b |\n| - | -: |\n| one<br>two<BR/>three | `<br>` |",
    "R&amp;D &lt; 2 * 3 &#x263A; snake_case_name \\*plain\\* <div>*em*</div>",
    "3. three\n4. four\n   - [x] done",
  ];
  const { page, log, ...panel } = await openPanel({ rig, onTestFinished });
  await panel.say(rig.script(say(text.join("\r\n\r\n"))).opening());
  await panel.sees("done");
  const texts = (selector: string) => log.locator(`.prose ${selector}`).allInnerTexts();
  expect(await texts(":is(strong, a, s, em)")).toEqual([
    "注意：",
    "「重要」",
    "https://a.test/x",
    "gone",
    "em",
  ]);
  expect(await texts("td")).toEqual(["one\ntwo\nthree", "<br>"]);
  expect((await texts("p")).at(-1)).toBe("R&D < 2 * 3 ☺ snake_case_name *plain* <div>em</div>");
  expect(await texts("ol[start='3'] ul")).toEqual(["☑ done"]);
});

test.concurrent("a long block of each kind is drawn whole, streamed or reloaded", async ({
  rig,
  onTestFinished,
}) => {
  const numbers = Array.from({ length: PIECE_CHARS / 4 }, (_, at) => `n${at}`);
  const each = (form: string) => numbers.map((name) => form.replace("_", name)).join("");
  const blocks = [
    each("**_** "),
    each("1. _\n"),
    `| h |\n| - |\n${each("| _ |\n")}`,
    `\`\`\`\n${each("# _\n\n")}\`\`\``,
    "End",
  ];
  const deltas = blocks.join("\n\n").match(/.{1,777}/gs) ?? [];
  const { page, log, ...panel } = await openPanel({ rig, onTestFinished });
  await panel.say(rig.script(deltas.map(say)).opening());
  for (const step of [panel.idle, () => page.reload()]) {
    await step();
    await log.locator("p", { hasText: /^End$/ }).waitFor();
    for (const tag of ["strong", "li", "td"])
      expect(await log.locator(tag).allTextContents()).toEqual(numbers);
    expect((await log.locator("pre").allTextContents()).join("")).toBe(each("# _\n\n"));
    const last = await log
      .locator("ol")
      .last()
      .evaluate((own: HTMLOListElement) => own.start + own.children.length - 1);
    expect(last).toBe(numbers.length);
  }
  await log
    .locator("pre")
    .nth(1)
    .evaluate((own) => own.closest(".log")?.scrollBy(0, own.getBoundingClientRect().top - 300));
  await picture(page, "seam");
});

test.concurrent("a thumbs down can be given a reason, and the editor says what resending drops", async ({
  rig,
  onTestFinished,
}) => {
  const { page, ...panel } = await openPanel({ rig, onTestFinished });
  await page.evaluate(
    `globalThis.heard = []; addEventListener("lendhand-feedback", ({ detail }) => heard.push(detail.reason))`,
  );
  await panel.say(rig.script(say("Five")).opening());
  await panel.press("Bad reply");
  await panel.press("It is incorrect");
  await page.getByRole("button", { name: "It is incorrect", pressed: true }).waitFor();
  expect(await page.evaluate("heard")).toEqual([undefined, "wrong"]);
  await eventually(() => expect(rig.logs()).toMatch(/"event":"feedback".*"reason":"wrong"/));
  await panel.press("Edit");
  await page.getByText("Resending removes every message after this one").waitFor();
  expect(await violations(page)).toEqual([]);
  await picture(page, "reason-editor");
  await page.getByLabel("Edit what you wrote").fill("Half an edit");
  await panel.press("Threads");
  await panel.press("Threads");
  expect(await page.getByLabel("Edit what you wrote").inputValue()).toBe("Half an edit");
});
