// <lendhand-panel> in React, with an app lent to it.

import { expect } from "vitest";
import { call, delay, eventually, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import { focused, violations } from "./support/panel.ts";

test.concurrent("what is done is told in the app's words, also after a reload on another page", async ({
  rig,
}) => {
  const cancel = call("cancel-order", { id: "o_1003" });
  const script = rig.script(
    call("navigate", { to: "/orders" }),
    call("filter", { mode: "replace", filters: { status: ["late"] } }),
    call("sort", { field: "daysLate", direction: "desc" }),
    cancel,
    say("Kept."),
    cancel,
    say("Gone. See [Acme](/customers/c_1?tab=notes)."),
  );
  const app = await openOrders(rig, "/customers");
  const lines = () => app.page.locator(".activity").allInnerTexts();
  await app.say(script.opening());
  await app.page.getByText("(waiting for you)").waitFor();
  expect(await violations(app.page)).toEqual([]);
  await app.press("Decline");
  await app.sees("Kept.");
  await app.say("Do it");
  await app.page.getByRole("button", { name: "Confirm" }).press("Enter");
  await app.sees("Gone.");
  expect(await focused(app.page)).toBe("Message");
  await app.page.evaluate("globalThis.isSamePage = true");
  await app.follow("Acme");
  await app.page.getByRole("heading", { name: "Acme Corp" }).waitFor();
  expect([app.address(), await app.page.evaluate("isSamePage")]).toEqual(["/customers/c_1?tab=notes", true]);
  await app.page.reload();
  await app.sees("Gone.");
  expect(await lines()).toEqual([
    "Opened Orders",
    "Filtered to late",
    "Sorted by days late, descending",
    "Cancel an order: o_1003 (declined)",
    "Cancelled order o_1003",
  ]);
});

test.concurrent("what the person ran from the palette shows at once, and stays with their next message", async ({
  rig,
}) => {
  const app = await openOrders(rig);
  await app.page.keyboard.press("Control+k");
  await app.page.getByRole("option", { name: "Find a customer" }).click();
  await app.page.getByPlaceholder("term").fill("acme");
  await app.page.keyboard.press("Enter");
  const lines = () => app.page.locator(".activity").allInnerTexts();
  await eventually(async () => expect(await lines()).toEqual(["Searched customers for “acme” (by you)"]));
  await app.page.keyboard.press("Escape");
  await app.say(rig.script(say("Yes.")).opening());
  await app.sees("Yes.");
  expect(await lines()).toHaveLength(1);
});

test.concurrent.for([
  [360, 640],
  [640, 360],
] as const)(
  "at %i by %i the panel fills the screen, and a confirm card is whole in it",
  async ([width, height], { rig }) => {
    const script = rig.script(
      [say("Words\n\n".repeat(30)), call("cancel-order", { id: "o_1003" })],
      say("Gone."),
    );
    const app = await openOrders(rig, '/orders?status=["late"]');
    await app.page.setViewportSize({ width: height, height: width });
    await app.say(script.opening());
    const card = app.page.getByRole("group", { name: "Cancel order o_1003?" });
    await card.waitFor();
    await app.page.setViewportSize({ width, height });
    await app.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    expect(await app.page.getByRole("complementary").boundingBox()).toEqual({ x: 0, y: 0, width, height });
    const [inner, outer]: any[] = [await card.boundingBox(), await app.page.getByRole("log").boundingBox()];
    expect([inner.y >= outer.y, inner.y + inner.height <= outer.y + outer.height]).toEqual([true, true]);
    await app.press("Confirm");
    await app.sees("Gone.");
  },
);

test.concurrent("a card opens a panel that was closed, and is withdrawn by Stop", async ({ rig }) => {
  const script = rig.script([delay(500), call("cancel-order", { id: "o_1003" })]);
  const app = await openOrders(rig, '/orders?status=["late"]');
  await app.say(script.opening());
  await app.press("Close the assistant");
  await app.page.getByRole("button", { name: "Confirm" }).waitFor();
  await app.press("Stop");
  await app.sees("This reply was stopped.");
  expect((await app.messages()).at(-2)).toMatch(/^Cancel an order: .* \(not run\)$/);
  expect(await app.page.getByRole("button", { name: "Confirm" }).count()).toBe(0);
});
