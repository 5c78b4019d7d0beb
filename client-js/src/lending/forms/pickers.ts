// Date pickers that write a date in a format of the page's own, often in a box that takes no typing.

import type { Moment } from "./moments.ts";

export interface Picker {
  moment: Moment;
  /** The input that has its name. */
  input: HTMLInputElement;
  get(): Date | null | undefined;
  set(date: Date | null): void;
}

/** flatpickr's, or jQuery UI's. */
export function pickerOf(element: HTMLElement): Picker | undefined {
  const beside = Object(element.previousElementSibling)._flatpickr;
  const flat = beside?.altInput === element ? beside : Object(element)._flatpickr;
  if (flat?.config?.mode === "single") {
    const { noCalendar, enableTime } = flat.config;
    return {
      moment: noCalendar ? "time" : enableTime ? "datetime-local" : "date",
      input: flat.input,
      get: () => flat.selectedDates[0],
      set: (date) => flat.setDate(date, true),
    };
  }
  const wrapped = element.matches("input.hasDatepicker") && Object(globalThis).jQuery?.(element);
  if (!wrapped?.datepicker) return undefined;
  return {
    moment: "date",
    input: element as HTMLInputElement,
    get: () => wrapped.datepicker("getDate"),
    set(date) {
      wrapped.datepicker("setDate", date);
      element.dispatchEvent(new Event("change", { bubbles: true }));
    },
  };
}
