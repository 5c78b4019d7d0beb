// Drives the harness page: one tab, with the real hooks connected to a Worker.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { FileUIPart, UIMessage } from "ai";
import type { BrowserContext } from "playwright-core";
import { expect } from "vitest";
import { eventually } from "./eventually.ts";
import type { Answer, PageCall, PageControls, PageGlobals, PageSettings } from "./page-contract.ts";
import { bundle } from "./site.ts";
import { openTab } from "./tab.ts";

export type Chat = Awaited<ReturnType<typeof openChat>>;

export function textOf(message: UIMessage | undefined): string {
  return message?.parts.map((part) => (part.type === "text" ? part.text : "")).join("") ?? "";
}

export async function openChat(
  context: BrowserContext,
  workerUrl: string,
  given: Partial<PageSettings> = {},
) {
  const settings = { thread: randomUUID(), ...given };
  const { page, frames, pageErrors } = await openTab(context);

  // Any document from the Worker will do: it gives the page the Worker's origin.
  await page.goto(`${workerUrl}/health`);
  await page.addScriptTag({ content: await bundle(join(import.meta.dirname, "page.ts")) });
  await page.evaluate(
    (json) => (globalThis as unknown as PageGlobals).mount(JSON.parse(json)),
    JSON.stringify(settings),
  );
  await eventually(() =>
    expect(frames.received.some(({ type }) => type.startsWith("cf_agent_stream_"))).toBe(true),
  );

  function control<Name extends keyof PageControls>(name: Name, ...args: Parameters<PageControls[Name]>) {
    return page.evaluate(
      ([name, args]) => {
        const { controls } = globalThis as unknown as PageGlobals;
        if (!controls) throw new Error("The hooks are not mounted");
        return Reflect.apply(controls[name], controls, args);
      },
      [name, args] as [keyof PageControls, unknown[]],
    ) as Promise<ReturnType<PageControls[Name]>>;
  }
  const state = () => control("state");

  return {
    page,
    thread: settings.thread,
    frames,
    pageErrors,
    state,
    change: (next: Partial<PageSettings>) => control("change", next),
    send: (text: string, files?: FileUIPart[]) => control("send", text, files),
    answer: (call: PageCall, answer: Answer) => control("answer", call.toolCallId, answer),
    approve: (id: string, approved: boolean) => control("approve", id, approved),
    restore: (messages: UIMessage[]) => control("restore", messages),
    stop: () => control("stop"),
    regenerate: () => control("regenerate"),
    clear: () => control("clear"),
    /** Drops the socket and keeps it down until `reconnect`. */
    disconnect: () => control("disconnect"),
    reconnect: () => control("reconnect"),

    /** Waits for the call with this index, counted from 0, to reach the page. */
    call: (index = 0) =>
      eventually(async () => {
        const { calls, error } = await state();
        const call = calls[index];
        if (!call) throw new Error(`The page has had ${calls.length} calls. Its error: ${error}`);
        return call;
      }),
    /** Waits until the last message has this text, finished or not. */
    shows: (text: string) =>
      eventually(async () => expect(textOf((await state()).messages.at(-1))).toBe(text)),
    /** Waits until the last message has this text and nothing is running. */
    settled: (text: string) =>
      eventually(async () => {
        const now = await state();
        const { status, busy, error } = now;
        const seen = { text: textOf(now.messages.at(-1)), status, busy, error };
        expect(seen).toEqual({ text, status: "ready", busy: false });
        return now;
      }),
    /** Waits until the hook reports an error, and gives its text. */
    failed: () =>
      eventually(async () => {
        const { status, busy, error } = await state();
        expect({ status, busy }).toEqual({ status: "error", busy: false });
        return error ?? "";
      }),
  };
}
