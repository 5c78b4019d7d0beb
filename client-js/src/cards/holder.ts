import { importAnew } from "../base/imports.ts";
import { make } from "../base/make.ts";
import type { Detail } from "../storage/messages.ts";
import type { Chat } from "./setting.ts";

/** An element that the detail is drawn in once it has loaded, or that says why not and offers to try again. */
export function holderOf(detail: Detail, chat: Chat, drawn?: () => void): HTMLElement {
  const { say } = chat.words;
  const home = make("div", { class: "lendhand-detail", part: `detail ${detail.kind}` });
  const retry = make("button", { type: "button", part: "button" }, say("retry"));
  const draw = (): void => {
    home.replaceChildren();
    import("./detail.ts")
      .catch(importAnew)
      .then(({ drawDetail }) => drawDetail(home, detail, chat))
      .then(drawn, () => home.replaceChildren(make("p", { role: "alert" }, say("notShown"), " ", retry)));
  };
  retry.onclick = draw;
  draw();
  return home;
}
