// Demo equipment: the fixed rules by which the scripted model answers this example's starter questions.

import { follow, open, say, use } from "../../scripts/lib/script-steps.ts";
import type { Script } from "../../scripts/lib/scripted-model.ts";

export const script: Script = (prompt) =>
  follow(prompt, [
    [
      /retired/i,
      [
        open("/vehicles"),
        use("filter", { mode: "replace", filters: { status: "retired" } }),
        say("These are the retired vehicles."),
      ],
    ],
    [/first repair/i, [open("/repairs"), use("move-repair", { id: 1, stage: "done" }), say("It is moved.")]],
    [
      /fill in/i,
      [
        use("fill-form", { model: "Metro Van", depot_id: 2, mileage: 0 }),
        say("I filled it in. Check it, and save it."),
      ],
    ],
  ]);
