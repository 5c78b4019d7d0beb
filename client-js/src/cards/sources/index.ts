// The pages of the help that a search found, as links.

import type { Source } from "../../lending/help/sources.ts";
import { make } from "../../lending/shared.ts";
import type { Setting, Translations } from "../setting.ts";
import { SOURCE_LABELS } from "./labels.ts";

/** Model-translated. */
const FOUND = {
  de: "In der Hilfe gefunden",
  es: "Encontrado en la ayuda",
  fr: "Trouvé dans l’aide",
  it: "Trovato nella guida",
  ja: "ヘルプで見つかったページ",
  ko: "도움말에서 찾은 문서",
  pt: "Encontrado na ajuda",
  zh: "在帮助中找到",
};

const TRANSLATIONS: Translations = Object.fromEntries(
  Object.entries(FOUND).map(([language, sourcesFound]) => [
    language,
    async () => ({ default: { sourcesFound } }),
  ]),
);

const STYLE = `
.lendhand-sources { display: flex; flex-wrap: wrap; gap: 6px; margin: 4px 0 8px; padding: 0; list-style: none; }
.lendhand-sources li { min-width: 0; max-width: 100%; }
.lendhand-sources a {
  display: block; padding: 3px 10px; overflow: hidden; border: 1px solid var(--_line, #8886); border-radius: 999px;
  color: var(--_accent, LinkText); font-size: 0.9em; text-decoration: none; text-overflow: ellipsis; white-space: nowrap;
}
.lendhand-sources a:hover { background: var(--_soft, #8882); text-decoration: underline; }`;

export async function draw(sources: Source[], setting: Setting): Promise<void> {
  const say = await setting.labels(SOURCE_LABELS, TRANSLATIONS);
  const item = ({ title, url }: Source): HTMLElement =>
    make("li", { dir: "auto", title }, setting.link(url, title || url));
  setting.style(STYLE);
  setting.home.append(
    make(
      "ul",
      { class: "lendhand-sources", part: "sources", "aria-label": say("sourcesFound") },
      ...sources.map(item),
    ),
  );
}
