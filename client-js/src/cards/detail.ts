// Draws what stands under a call's line, or in a card. Each kind is loaded when it is first shown.

import { importAnew } from "../lending/shared.ts";
import type { Detail } from "../storage/messages.ts";
import { type Chat, type Drawer, Setting } from "./setting.ts";

const DRAWERS: Record<string, () => Promise<{ draw: Drawer }>> = {
  sources: () => import("./sources/index.ts"),
  answer: () => import("./records/answer.ts"),
  change: () => import("./records/change.ts"),
  preview: () => import("./records/preview.ts"),
};

/** Rejects if the drawer could not be loaded. A kind from a later release draws nothing. */
export async function drawDetail(home: HTMLElement, { kind, data }: Detail, chat: Chat): Promise<void> {
  const drawer = await DRAWERS[kind]?.().catch(importAnew);
  if (!chat.signal.aborted) await drawer?.draw(data as never, new Setting(home, chat));
}
