// A query's answer, as the panel draws it.

import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { say, test } from "./support/index.ts";
import { picture, violations } from "./support/panel.ts";
import { openRecords, query } from "./support/records.ts";

async function download(page: Page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("[part~=download]").last().click(),
  ]);
  return {
    name: file.suggestedFilename(),
    lines: (await readFile(await file.path(), "utf8")).split("\r\n").slice(0, -1),
  };
}

test.concurrent("a figure, a chart and a table are drawn from the result, whatever the model says", async ({
  rig,
}) => {
  const { page, answer, ...app } = await openRecords(rig);
  await page.setViewportSize({ width: 1000, height: 1000 });
  await page.locator("lendhand-panel").evaluate((own) => own.style.setProperty("--lendhand-height", "960px"));
  await app.say(
    rig
      .script(
        query({ where: { stage: "won" }, get: "sum of amount" }),
        query({ get: "sum of amount", by: "stage" }),
        query(),
        say("It is about twelve."),
      )
      .opening(),
  );
  await app.sees("It is about twelve.");
  await answer.getByRole("link", { name: "Deal 6" }).waitFor();
  const [figure, chart] = await page.locator("[part~=answer]").allInnerTexts();
  expect(figure).toMatch(/Deals · Amount: total\s+Stage is won · 2 records\s+7,001.75/);
  expect(chart).toMatch(/by Stage.*won\s+7,001.75.*lost\s+5,751.00.*open\s+5,001.25/s);
  expect(await page.locator("[part=bar]").count()).toBe(3);
  expect(await page.locator("[part=activity]").allInnerTexts()).toEqual(
    Array(3).fill("Looked through the records"),
  );
  expect(await violations(page)).toEqual([]);
  await picture(page, "answers");

  const { name, lines } = await download(page);
  expect([name, lines.length]).toEqual(["Deals.csv", 7]);
  expect(lines.join("\n")).toMatch(/^\ufeff.*"'=Deal 2".*,-250.5,2026-03-15/s);
  expect(lines.join() + (await answer.innerText())).not.toContain("secret");
  await answer.getByRole("link", { name: "Deal 3" }).click();
  await page.waitForURL(/\/deals\/3/);

  await page.setViewportSize({ width: 360, height: 900 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${page.url()}&lang=de`);
  await page.locator("[part=figure]").getByText("7.001,75").waitFor();
  await answer.getByText("15.03.2026").waitFor();
  expect(await violations(page)).toEqual([]);
  await picture(page, "answers-phone");
});

test.concurrent("the download of a long answer is whole after a reload, or says that it is not", async ({
  rig,
}) => {
  const { page, answer, ...app } = await openRecords(rig, { count: "2500" });
  await app.say(rig.script(query(), say("Many.")).opening());
  await app.sees("Many.");
  await page.reload();
  await answer.getByText("The first 200 of 2,500 rows are shown.").waitFor();
  await page.evaluate("isDown = true");
  const cut = await download(page);
  await answer.getByText("the file has only the first 200 of 2,500 rows").waitFor();
  await picture(page, "answer-long");
  await page.evaluate("isDown = false");
  const whole = await download(page);
  expect([cut.name, cut.lines.length, whole.name, whole.lines.length]).toEqual([
    "Deals (incomplete).csv",
    201,
    "Deals.csv",
    2_501,
  ]);
});

test.concurrent("a call that the model mends has no line, and one that stays failed has", async ({ rig }) => {
  const script = rig.script(
    query({ where: { colour: "red" } }),
    query({ get: "count" }),
    say("Six."),
    query({ where: { colour: "red" } }),
    say("No colours."),
  );
  const { page, ...app } = await openRecords(rig);
  await app.say(script.opening());
  await app.sees("Six.");
  await app.say("And red ones?");
  await app.sees("No colours.");
  expect(await page.locator("[part=activity]").allInnerTexts()).toEqual([
    "Looked through the records",
    "Look through the records (failed)",
  ]);
});
