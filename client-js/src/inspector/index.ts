// A drawer for the developer: what the page lends now, and what the model was sent.

import type { Inspection } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { appOf } from "../conversation/services.ts";
import { inventoryOf } from "../lending/inventory.ts";
import { element, pageSections, stepSections } from "./sections.ts";

const REFRESH_MS = 700;
const STEPS_KEPT = 30;

const STYLE = `
:host { all: initial; position: fixed; inset: 12dvh auto auto 0; z-index: 2147483000; color-scheme: light dark;
  font: 12px/1.5 ui-monospace, monospace; }
aside > details { background: Canvas; color: CanvasText; border: 1px solid #8886; border-radius: 0 8px 8px 0; padding: 4px 10px;
  box-shadow: 0 4px 20px #0003; }
aside > details:not([open]) { padding: 8px 0; writing-mode: vertical-rl; }
aside > details[open] { width: min(640px, 100vw - 48px); max-height: 65dvh; overflow: auto; }
summary { cursor: pointer; overflow-wrap: anywhere; }
h2 { font: bold 13px system-ui; margin: 12px 0 4px; }
p, pre { margin: 2px 0; white-space: pre-wrap; overflow-wrap: anywhere; font: inherit; }
section details { margin-inline-start: 8px; }
pre { background: #8882; padding: 6px; border-radius: 4px; }
.warning { color: light-dark(#9a3412, #fdba74); }
`;

/** Load it with `import()` in development only, so that it stays out of other bundles. Returns a function that removes it. */
export function showInspector(client: Lendhand): () => void {
  const { inspectors } = internalsOf(client);
  const app = appOf(internalsOf(client));
  const [page, steps] = [element("section"), element("section", ...stepSections(undefined))];
  const drawer = element(
    "details",
    element("summary", "lendhand inspector"),
    page,
    element("h2", "Steps"),
    steps,
  );
  const host = document.body.appendChild(document.createElement("lendhand-inspector"));
  host.dataset.lendhand = "ignore";
  const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(Object.assign(element("aside", drawer), { ariaLabel: "lendhand inspector" }));

  let drawn = "";
  function refresh(): void {
    if (!drawer.open) return;
    const inventory = app && inventoryOf(app);
    const json = JSON.stringify(inventory ?? null);
    if (json === drawn) return;
    drawn = json;
    const title = (details: Element): unknown => details.firstChild?.textContent?.split(" (")[0];
    const open = new Set([...page.querySelectorAll("details[open]")].map(title));
    page.replaceChildren(...pageSections(inventory));
    for (const details of page.querySelectorAll("details")) details.open = open.has(title(details));
  }
  function add(step: Inspection): void {
    steps.querySelector(":scope > p")?.remove();
    steps.prepend(...stepSections(step));
    steps.children[STEPS_KEPT]?.remove();
  }
  drawer.ontoggle = refresh;
  const timer = setInterval(refresh, REFRESH_MS);
  const remove = inspectors.add(add);
  return () => {
    clearInterval(timer);
    remove();
    host.remove();
  };
}
