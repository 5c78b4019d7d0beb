// The panel's icons, and a button that is only an icon.

import type { TemplateResult } from "lit";
import { drawButton, drawIcon, FRAME_PATHS } from "./frame-icons.ts";

const OWN = {
  plus: "M10 4v12M4 10h12",
  list: "M3.5 5.5h13M3.5 10h13M3.5 14.5h8",
  up: "M10 16v-12M5 9l5-5 5 5",
  down: "M10 4v12M5 11l5 5 5-5",
  lower: "M5 8l5 5 5-5",
  raise: "M5 12l5-5 5 5",
  next: "M8 5l5 5-5 5",
  stop: "M6.5 6.5h7v7h-7z",
  clip: "M14.5 7v6a4.5 4.5 0 0 1-9 0v-7.5a3 3 0 0 1 6 0v7.5a1.5 1.5 0 0 1-3 0v-6",
  file: "M5 2.5h6.5l3.5 3.5v11.5h-10zM11 2.5v4h4M8 11h4M8 14h4",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  no: "M10 3.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M5.5 14.5l9-9",
  warning: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6.5v4M10 13.4v.1",
  spinner: "M10 3.5a6.5 6.5 0 1 1-6.5 6.5",
  clock: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6.5v3.5l2.5 1.5",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  retry: "M15.5 7a6 6 0 1 0 .5 4M16 3v4h-4",
  pen: "M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
  good: "M3 9h3v7.5h-3zM6 9l3.5-6c1.5 0 2 1 2 2l-.5 3h4.5c1 0 1.6.8 1.4 1.8l-1.1 5.2c-.2 1-.8 1.5-1.8 1.5h-8",
  bad: "M3 11h3v-7.5h-3zM6 11l3.5 6c1.5 0 2-1 2-2l-.5-3h4.5c1 0 1.6-.8 1.4-1.8l-1.1-5.2c-.2-1-.8-1.5-1.8-1.5h-8",
  archive: "M3 4h14v3.5h-14zM4.5 7.5v8.5h11v-8.5M8.5 11h3",
  restore: "M3 4h14v3.5h-14zM4.5 7.5v8.5h11v-8.5M10 14v-4M8.3 11.6l1.7-1.7 1.7 1.7",
  bin: "M3.5 5.5h13M8 5.5v-2h4v2M5 5.5l1 11h8l1-11M8.5 9v4.5M11.5 9v4.5",
};

const PATHS = { ...FRAME_PATHS, ...OWN };

export type Icon = keyof typeof FRAME_PATHS | keyof typeof OWN;

export function icon(name: Icon): TemplateResult {
  return drawIcon(name, PATHS[name]);
}

export function iconButton(
  name: Icon,
  label: string,
  press: () => unknown,
  isPressed?: boolean,
): TemplateResult {
  return drawButton(name, PATHS[name], label, press, isPressed);
}
