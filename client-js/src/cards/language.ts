// Loads the translation for the language of the page. The translations are model-translated.

import { languageOf } from "../base/language.ts";
import type { PanelLabels } from "./labels.ts";

const TRANSLATIONS = new Map<string, () => Promise<{ default: PanelLabels }>>([
  ["de", () => import("./languages/de.json")],
  ["es", () => import("./languages/es.json")],
  ["fr", () => import("./languages/fr.json")],
  ["it", () => import("./languages/it.json")],
  ["ja", () => import("./languages/ja.json")],
  ["ko", () => import("./languages/ko.json")],
  ["pt", () => import("./languages/pt.json")],
  ["zh", () => import("./languages/zh.json")],
]);

/** Tells `hear` of each change of language at `element`, until `signal` aborts. English is no translation. */
export function followLanguage(
  element: Element,
  hear: (translation?: PanelLabels) => void,
  signal: AbortSignal,
): void {
  let wanted: string | undefined;
  async function look(): Promise<void> {
    const [language = ""] = languageOf(element).toLowerCase().split(/[-_]/);
    if (language === wanted) return;
    wanted = language;
    const load = TRANSLATIONS.get(language);
    const loaded = await load?.().catch(() => undefined);
    if (language !== wanted || signal.aborted) return;
    if (load && !loaded) wanted = undefined;
    hear(loaded?.default);
  }
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, attributeFilter: ["lang"] });
  addEventListener("online", look, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  void look();
}
