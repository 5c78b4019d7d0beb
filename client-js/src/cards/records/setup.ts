// The words and the look that answers and changes share. The translations are model-translated.

import { make } from "../../base/make.ts";
import { RECORD_LABELS } from "../../lending/collections/wording/labels.ts";
import { Wording } from "../../lending/collections/wording/wording.ts";
import type { Setting, Translations } from "../setting.ts";
import { STYLE } from "./style.ts";

const TRANSLATIONS: Translations = {
  de: () => import("./languages/de.json"),
  es: () => import("./languages/es.json"),
  fr: () => import("./languages/fr.json"),
  it: () => import("./languages/it.json"),
  ja: () => import("./languages/ja.json"),
  ko: () => import("./languages/ko.json"),
  pt: () => import("./languages/pt.json"),
  zh: () => import("./languages/zh.json"),
};

export async function setUp(
  setting: Setting,
  names?: Record<string, Record<string, string>>,
): Promise<Wording> {
  const say = await setting.labels(RECORD_LABELS, TRANSLATIONS);
  setting.style(STYLE);
  setting.home.classList.add("lendhand-records");
  return new Wording(say, setting.locale, names);
}

export function button(
  text: string,
  press: (event: MouseEvent) => unknown,
  part = "button",
): HTMLButtonElement {
  return Object.assign(make("button", { type: "button", part }, text), { onclick: press });
}

export const quiet = (text: string): HTMLElement => make("p", { class: "lendhand-quiet", dir: "auto" }, text);

export const warning = (text: string): HTMLElement =>
  make("p", { class: "lendhand-warning", part: "caution", dir: "auto" }, text);
