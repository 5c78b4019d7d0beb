// Tasks in German, Spanish and Japanese, model-written and model-labelled. None was used to tune what the model is told.

import type { Task } from "../judge.ts";
import { fromToday, LATE, NEXT_FRIDAY, sorted } from "./orders-tasks.ts";

/** A day from now as 2031-03-04, 4.3.2031 or 4. März. */
function germanDay(ahead: number): RegExp {
  const date = fromToday(ahead);
  const month = `0?${date.getMonth() + 1}\\.|${date.toLocaleDateString("de", { month: "long" })}`;
  return new RegExp(`${date.toLocaleDateString("sv")}|(?<!\\d)0?${date.getDate()}\\.? ?(${month})`);
}

export const IN_OTHER_LANGUAGES: Task[] = [
  {
    id: "de-undo",
    locale: "de-DE",
    start: "/orders",
    say: ["Zeig nur die verspäteten Bestellungen", "Mach das rückgängig"],
  },
  {
    id: "es-polite",
    locale: "es-ES",
    start: "/orders",
    say: ["¿Podrías ordenar los pedidos por total, de mayor a menor?"],
    ends: `/orders?${sorted("total", "desc")}`,
  },
  {
    id: "es-confirm",
    locale: "es-ES",
    start: "/orders",
    say: ["Cancela el pedido o_1007"],
    writes: [/^cancelled o_1007$/],
    reply: /cancelad|cancelé|anulad/i,
  },
  {
    id: "ja-question",
    locale: "ja-JP",
    start: "/orders",
    say: ["注文 o_1012 の合計金額はいくらですか？"],
    reply: /5,?515/,
  },
  {
    id: "ja-polite",
    locale: "ja-JP",
    start: "/orders",
    say: ["遅れている注文だけを表示してもらえますか？"],
    ends: LATE,
  },
  {
    id: "de-weekday",
    locale: "de-DE",
    start: "/tiers",
    say: ["Welches Datum hat der kommende Freitag?"],
    reply: germanDay(NEXT_FRIDAY),
  },
];
