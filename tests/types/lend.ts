// Checked by tsc alone: `lend` gives each action the type of its own input.

import { type App, defineAction, lend } from "lendhand";
import { z } from "zod";

export function lends(app: App): void {
  lend(app, {
    actions: [
      { name: "a", title: "A", input: z.object({ n: z.number() }), run: ({ n }) => n.toFixed() },
      // @ts-expect-error It is a string.
      { name: "b", title: "B", input: z.object({ s: z.string() }), run: ({ s }) => s.toFixed() },
      { name: "c", title: "C", confirm: false, run() {} },
    ],
    filters: { schema: z.object({ q: z.string().optional() }), values: {}, apply: ({ q }) => q?.trim() },
    sort: { fields: ["x", "y"], apply: ({ field }): "x" | "y" => field },
  });
  lend(app, () => ({
    actions: [defineAction({ name: "a", title: "A", input: z.number(), run: (n) => n.toFixed() })],
  }));
}
