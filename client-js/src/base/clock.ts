import type { Clock } from "./wire.ts";

/** The person's own time, with their offset. */
export function clock(now: Date = new Date()): Clock {
  const ahead = -now.getTimezoneOffset();
  const local = new Date(now.getTime() + ahead * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16);
  const { timeZone, locale } = Intl.DateTimeFormat().resolvedOptions();
  return {
    now: `${local}${ahead < 0 ? "-" : "+"}${offset}`,
    timeZone,
    locale: globalThis.navigator?.language ?? locale,
  };
}
