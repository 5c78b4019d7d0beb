// The panel while a modal dialog is open, and on a phone.

import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { call, eventually, openHost, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import { focused, openDesk, picture, violations } from "./support/panel.ts";
import { ROOT } from "./support/stage.ts";

const OPEN_DEAL = call("navigate", { to: "/deals/:id", params: { id: "d_1" } });
const PHONE: [number, number] = [390, 780];
const MODALS = ["native", "radix", "mui"];

const hasFocus = (page: Page, name: string) => eventually(async () => expect(await focused(page)).toBe(name));

test.concurrent.for(MODALS)(
  "the keyboard stays in the composer as the assistant opens and closes a %s modal",
  async (modal, { rig }) => {
    const script = rig.script(
      OPEN_DEAL,
      say("Opened."),
      call("win"),
      call("navigate", { to: "/" }),
      call("seek"),
      say("Back."),
    );
    const { page, box, ...desk } = await openDesk(rig, {
      modal,
      mode: modal === "mui" ? "docked" : "floating",
    });
    const width = (await page.locator("main").boundingBox())?.width;
    await desk.say(script.opening());
    await desk.sees("Opened.");
    await page.keyboard.type("win it ");
    expect([await box.inputValue(), await desk.effects()]).toEqual(["win it ", []]);
    expect((await page.locator("main").boundingBox())?.width).toBe(width);
    await page.keyboard.press("Enter");
    const card = page.getByRole("dialog").locator(".lendhand-confirm.lendhand-over-modal");
    await card.waitFor();
    const looks = await page.locator("header").evaluate((own) => {
      const style = getComputedStyle(own);
      return [style.fontStyle, style.getPropertyValue("--lendhand-radius")];
    });
    expect([looks, await violations(page)]).toEqual([["italic", "6px"], []]);
    await picture(page, `dialog-${modal}`);
    await desk.press("Confirm");
    await desk.sees("Back.");
    await page.keyboard.type("thanks");
    expect([await box.inputValue(), await desk.effects()]).toEqual(["thanks", ["win"]]);
    expect(await page.locator("lendhand-panel").count()).toBe(1);
  },
);

test.concurrent.for(MODALS)(
  "the person goes between the panel and a %s modal by pointer and by keyboard",
  async (modal, { rig }) => {
    const script = rig.script(say("Line\n\n".repeat(60)));
    const { page, box, log, ...desk } = await openDesk(rig, { modal, closed: "yes" });
    const remark = page.getByLabel("Remark");
    await desk.press("Acme renewal");
    await remark.waitFor();
    expect(await focused(page)).toBeUndefined();
    await desk.press("Open the assistant");
    await page.keyboard.type(`${script.opening()}\n`);
    await desk.sees("Line");
    await desk.idle();
    await log.hover();
    await page.mouse.wheel(0, -300);
    await desk.press("Go to the latest message");
    await remark.click();
    await page.keyboard.type("mine");
    await page.keyboard.press("Tab");
    await hasFocus(page, "Close the assistant");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("End");
    await page.keyboard.type("!");
    await page.keyboard.press("Control+/");
    await hasFocus(page, "Message");
    await page.keyboard.press("Escape");
    await box.waitFor({ state: "hidden" });
    expect([await remark.inputValue(), await desk.effects()]).toEqual(["mine!", []]);
    await page.keyboard.press("Escape");
    await remark.waitFor({ state: "detached" });
    await desk.press("Open the assistant");
    await desk.sees("Line");
  },
);

test.concurrent("React's card looks like a card over a modal, under Tailwind's preflight, in the page's language", async ({
  rig,
}) => {
  const script = rig.script(call("wipe"), say("Wiped."));
  const { page, ...host } = await openHost(rig);
  await page.addStyleTag({ path: join(ROOT, "node_modules/tailwindcss/preflight.css") });
  await host.say(script.opening());
  await page.getByRole("button", { name: "Confirm" }).waitFor();
  await page.evaluate(() => {
    document.documentElement.lang = "fr";
    document.body.appendChild(document.createElement("dialog")).showModal();
  });
  const yes = page.locator(".lendhand-over-modal").getByRole("button", { name: "Confirmer" });
  const look = await yes.evaluate((own) => {
    const [button, card] = [getComputedStyle(own), getComputedStyle(own.parentElement as Element)];
    return [button.backgroundColor, button.padding, card.padding, card.borderTopWidth];
  });
  expect(look).toEqual(["rgb(79, 70, 229)", "6px 14px", "14px 16px", "1px"]);
  await picture(page, "dialog-tailwind");
  await yes.click();
  await host.sees("Wiped.");
});

test.concurrent("on a phone the sheet makes way for what was done, and rises for a card", async ({ rig }) => {
  const script = rig.script(
    call("search", { term: "won" }),
    say("Looked."),
    call("filter", { mode: "replace", filters: { stage: "won" } }),
    say("Filtered."),
    OPEN_DEAL,
    call("win"),
    say("Won."),
  );
  const { page, ...desk } = await openDesk(rig, { modal: "mui" }, PHONE);
  const top = async () => (await page.getByRole("complementary").boundingBox())?.y;
  await desk.say(script.opening());
  await desk.sees("Looked.");
  expect(await top()).toBe(0);
  await desk.say("Filter");
  await desk.sees("Filtered.");
  expect(await top()).toBeGreaterThan(480);
  await page.getByLabel("Stage").click();
  expect(await violations(page)).toEqual([]);
  await picture(page, "phone-lowered");
  await desk.say("Win it");
  await page.getByRole("button", { name: "Confirm" }).waitFor();
  expect(await top()).toBe(0);
  await picture(page, "phone-full");
  await desk.press("Confirm");
  await desk.sees("Won.");
  await page.getByLabel("Remark").click();
  await picture(page, "phone-dialog");
  await desk.press("Show the whole conversation");
  expect(await top()).toBe(0);
});

test.concurrent("on a phone Tab stays in the sheet, and Back closes it and leaves no entry behind", async ({
  rig,
}) => {
  const { page, ...app } = await openOrders(rig, "/orders");
  await app.press("Close the assistant");
  await app.follow("Customers");
  await page.setViewportSize({ width: 390, height: 780 });
  const sheet = page.getByRole("complementary", { name: "Assistant" });
  await app.press("Open the assistant");
  for (const key of [...Array(12).fill("Tab"), ...Array(12).fill("Shift+Tab")]) {
    await page.keyboard.press(key);
    expect(await page.evaluate("document.activeElement.localName")).toBe("lendhand-panel");
  }
  await page.goBack();
  await sheet.waitFor({ state: "hidden" });
  expect(app.address()).toBe("/customers");
  await app.press("Open the assistant");
  await page.reload();
  // The sheet takes its entry over only once the inside of the panel has loaded.
  await page.getByRole("log").waitFor();
  await app.press("Close the assistant");
  await page.waitForFunction("!history.state?.lendhandSheet");
  await page.goBack();
  await eventually(() => expect(app.address()).toBe("/orders"));
});

test.concurrent("on a phone the inspector's button covers nothing that is pressed", async ({ rig }) => {
  const { page } = await openOrders(rig, "/orders", { DEV: "yes" });
  await page.setViewportSize({ width: 390, height: 780 });
  const button: any = await page.getByText("lendhand inspector").boundingBox();
  const [header, composer]: any[] = await Promise.all(
    ["[part=header]", "form.composer"].map((part) => page.locator(part).boundingBox()),
  );
  expect([button.y >= header.y + header.height, button.y + button.height <= composer.y]).toEqual([
    true,
    true,
  ]);
});

test.concurrent("closing the sheet does not reload a page whose router blocks leaving", async ({ rig }) => {
  const { page, ...desk } = await openDesk(rig, { blocks: "yes" }, PHONE);
  await page.getByRole("log").waitFor();
  await page.evaluate("effects.push('before')");
  await desk.press("Close the assistant");
  await page.waitForFunction("effects.includes('blocked') && !history.state?.lendhandSheet");
  await desk.press("Open the assistant");
  await page.waitForFunction("history.state?.lendhandSheet");
  expect(await desk.effects()).toEqual(["before", "blocked"]);
});

test.concurrent("a menu inside a modal neither moves the panel nor loses the keyboard to it", async ({
  rig,
}) => {
  const { page, box, ...desk } = await openDesk(rig, { modal: "mui" });
  await box.fill("Half");
  await desk.press("Acme renewal");
  await page.getByRole("combobox").click();
  await page.getByRole("option", { name: "Bo" }).waitFor();
  expect(await page.locator("[role=dialog] form textarea").inputValue()).toBe("Half");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("combobox").getByText("Bo").waitFor();
});
