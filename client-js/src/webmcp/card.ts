// The confirm card, where there is no chat to hold it.

import { make } from "../base/make.ts";
import type { PanelLabels } from "../cards/labels.ts";
import { showCard } from "../cards/show.ts";
import type { Question } from "../lending/questions.ts";

const STYLE = `
:host { all: initial !important; }
[popover] {
  --_accent: var(--lendhand-accent, #4f46e5);
  inset: auto 16px 16px; box-sizing: border-box; width: min(28rem, 100vw - 32px); max-height: calc(100dvh - 32px);
  margin: 0 auto; padding: 14px 16px; border: 1px solid var(--_accent); border-radius: 12px;
  box-shadow: 0 12px 40px rgb(0 0 0 / 0.3); font: 15px/1.4 system-ui, sans-serif; overflow-wrap: anywhere;
}
[popover]:empty { display: none; }
fieldset { all: unset; display: block; white-space: pre-wrap; }
legend { padding: 0 0 10px; font-weight: 600; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 14px; margin: 0 0 12px; }
dd { margin: 0; }
fieldset > button { margin-inline-end: 8px; padding: 6px 14px; border: 1px solid #8888; border-radius: 8px; background: none; font: inherit; }
fieldset > button:first-of-type { border-color: transparent; background: var(--_accent); color: var(--lendhand-on-accent, #fff); }`;

/** Gives false if `signal` aborts first. */
export async function askOverPage(
  question: Question,
  labels: PanelLabels | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const [host, home] = [
    make("div", { "data-lendhand": "ignore" }),
    make("div", { popover: "manual", role: "alert" }),
  ];
  const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(home);
  document.body.append(host);
  home.showPopover();
  try {
    return await showCard(home, question, { labels, signal });
  } finally {
    host.remove();
  }
}
