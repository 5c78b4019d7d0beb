// What the pointer says, in the page's language. The translations are model-translated.

import { languageOf } from "../../lending/shared.ts";

type Labels = [pointed: string, goTo: string, lookFor: string, step: string, close: string];

const NAMES = ["pointed", "goTo", "lookFor", "step", "close"] as const;

const ENGLISH: Labels = [
  "Pointed at “{name}”",
  "Go to “{name}”",
  "Look for “{name}”.",
  "Step {at} of {count}",
  "Close",
];

const TRANSLATIONS = new Map<string, Labels>([
  [
    "de",
    [
      "Auf „{name}“ gezeigt",
      "Zu „{name}“",
      "Suchen Sie nach „{name}“.",
      "Schritt {at} von {count}",
      "Schließen",
    ],
  ],
  ["es", ["Se señaló «{name}»", "Ir a «{name}»", "Busca «{name}».", "Paso {at} de {count}", "Cerrar"]],
  [
    "fr",
    ["« {name} » indiqué", "Aller à « {name} »", "Cherchez « {name} ».", "Étape {at} sur {count}", "Fermer"],
  ],
  ["it", ["Indicato «{name}»", "Vai a «{name}»", "Cerca «{name}».", "Passaggio {at} di {count}", "Chiudi"]],
  [
    "ja",
    [
      "「{name}」を示しました",
      "「{name}」へ移動",
      "「{name}」を探してください。",
      "ステップ {at}/{count}",
      "閉じる",
    ],
  ],
  [
    "ko",
    ["“{name}” 위치를 표시함", "“{name}”(으)로 이동", "“{name}”을(를) 찾으세요.", "{at}/{count}단계", "닫기"],
  ],
  ["pt", ["“{name}” indicado", "Ir para “{name}”", "Procure “{name}”.", "Etapa {at} de {count}", "Fechar"]],
  ["zh", ["已指出“{name}”", "前往“{name}”", "请查找“{name}”。", "第 {at} 步，共 {count} 步", "关闭"]],
]);

export function say(label: (typeof NAMES)[number], values: Record<string, unknown> = {}): string {
  const labels = TRANSLATIONS.get(languageOf(document.body).toLowerCase().split(/[-_]/)[0] ?? "") ?? ENGLISH;
  return `${labels[NAMES.indexOf(label)]}`.replace(/{(\w+)}/g, (_, name) => String(values[name]));
}
