// A browser tab, used as a person would use it.

import type { BrowserContext } from "playwright-core";
import { expect } from "vitest";
import { eventually } from "./eventually.ts";
import { Frames } from "./frames.ts";

export type Tab = Awaited<ReturnType<typeof openTab>>;

export async function openTab(context: BrowserContext) {
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const frames = new Frames();
  const pageErrors: string[] = [];
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => frames.sent.push(JSON.parse(String(payload))));
    socket.on("framereceived", ({ payload }) => frames.received.push(JSON.parse(String(payload))));
  });
  const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
  const messages = () => page.getByRole("article").allInnerTexts();
  return {
    page,
    frames,
    pageErrors,
    press,
    messages,
    async say(text: string) {
      await page.getByLabel("Message", { exact: true }).fill(text);
      await press("Send");
    },
    /** Waits until the last message holds this text. */
    sees: (text: string, ms?: number) =>
      eventually(async () => expect((await messages()).at(-1) ?? "").toContain(text), ms),
  };
}
