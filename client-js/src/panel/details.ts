// What is drawn under the calls' lines. Each is drawn once, and so keeps its place and its focus.

import type { Part } from "../base/ui-message.ts";
import { holderOf } from "../cards/holder.ts";
import type { Words } from "../cards/labels.ts";
import type { Chat } from "../cards/setting.ts";
import { detailIn } from "../storage/messages.ts";

export class Details {
  readonly #drawn = new Map<string, { words: Words; ending: AbortController; holder: HTMLElement }>();
  readonly #chat: Omit<Chat, "words">;

  constructor(chat: Omit<Chat, "words">) {
    this.#chat = chat;
  }

  under(part: Part, words: Words): HTMLElement[] {
    return detailIn(part).map(([call, detail]) => {
      const [known, ending] = [this.#drawn.get(call), new AbortController()];
      if (known?.words === words) return known.holder;
      known?.ending.abort();
      const signal = AbortSignal.any([this.#chat.signal, ending.signal]);
      const holder = holderOf(detail, { ...this.#chat, words, signal });
      this.#drawn.set(call, { words, ending, holder });
      return holder;
    });
  }
}
