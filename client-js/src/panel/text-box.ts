// The box that a message is typed in. It is there before the rest of the panel has loaded.

import { html, type TemplateResult } from "lit";
import type { Memory } from "./memory.ts";
import { type Frame, isSubmit } from "./surface.ts";

export function textBox(frame: Frame, memory: Memory, thread: string, submit: () => unknown): TemplateResult {
  const [{ say }, text] = [frame, memory.typed(thread)];
  const typed = ({ target }: Event): void => {
    memory.keepTyped(thread, (target as HTMLTextAreaElement).value);
    frame.changed();
  };
  const key = (event: KeyboardEvent): void => {
    if (!isSubmit(event)) return;
    event.preventDefault();
    submit();
  };
  return html`<div class="grower" data-text=${text}>
    <textarea rows="1" dir="auto" part="input" enterkeyhint="send" aria-label=${say("message")}
      placeholder=${say("placeholder")} .value=${text} @input=${typed} @keydown=${key}></textarea>
  </div>`;
}
