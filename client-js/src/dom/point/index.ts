// The `point` tool, which shows the person a control and presses nothing.

import type { Schema } from "../../base/schemas.ts";
import type { PageAction } from "../../lending/lent.ts";
import type { LentPage } from "../lent-page.ts";
import { tidy } from "../seen.ts";
import { say } from "./labels.ts";
import { type Step, Tours } from "./tour.ts";

const TEXT_CHARS = 200;
const LATER_STEPS = 7;

const STEP = {
  control: { type: "string", minLength: 1, description: "The name of a button, link or field" },
  text: { type: "string", description: "One short sentence to show beside it" },
};

const POINT: Omit<PageAction, "work"> = {
  name: "point",
  title: "Point",
  description:
    "Only for when the person asks where something is: draws a ring around it on this page. It cannot click, select or type.",
  effect: "reversible",
  input: {
    type: "object",
    properties: {
      ...STEP,
      next: {
        type: "array",
        description: "Usually left out. Further controls, each shown when the person has used the one before",
        items: { type: "object", properties: STEP, required: ["control"] },
        maxItems: LATER_STEPS,
      },
    },
    required: ["control"],
  } as unknown as Schema<never>,
};

const short = (text: string): string =>
  text.length > TEXT_CHARS ? `${text.slice(0, TEXT_CHARS).toWellFormed()}…` : text;

function stepsOf(input: unknown): [Step, ...Step[]] {
  const stepOf = (given: unknown): Step => {
    const { control, text } = Object(given);
    if (typeof control !== "string")
      throw new Error("`control` has to be the name of one of the page's controls.");
    return { control, text: short(tidy(String(text ?? ""))) };
  };
  return [stepOf(input), ...[Object(input).next ?? []].flat().slice(0, LATER_STEPS).map(stepOf)];
}

export function lendPointer(page: LentPage): void {
  const tours = new Tours(page);
  const action: PageAction = {
    ...POINT,
    async work({ input, check, keep }) {
      check();
      const steps = stepsOf(input);
      const control = page.find(steps[0].control);
      tours.start(steps, 0, control);
      keep({ title: say("pointed", { name: page.app.redaction().copy(control.handle) }), isHarmless: true });
      return {
        note: "The person now sees a ring around it. Nothing was pressed: they will do that themselves.",
      };
    },
  };
  page.lend(() => ({ actions: [action] }));
  tours.resume();
}
