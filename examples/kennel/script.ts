// Demo equipment: what the scripted model says in the kennel. It follows fixed rules, and is not an AI.

import { follow, once, open, type Step, say, use } from "../../scripts/lib/script-steps.ts";
import type { Script } from "../../scripts/lib/scripted-model.ts";

const SUGGESTIONS =
  "Try “Check out Pickle”, “Book a stay for Fig and save it”, “Show me the dogs” or “Log me out”.";

/** Repeats what the page said of the last call. */
const report: Step = ({ results }) => ({
  text: /The page says: "([^"]+)"/.exec(results.at(-1) ?? "")?.[1] ?? "Done.",
});

const pressInRow = once("press", ({ said }) => {
  const [, action, dog] = /(check (?:in|out)) (\p{L}+)/iu.exec(said) ?? [];
  return { control: `${action}: ${dog}` };
});

const fillIn = once("fill-form", ({ said }) => ({
  dog: /for (\p{L}+)/u.exec(said)?.[1] ?? "Fig",
  arrives: "2031-04-07",
  leaves: "2031-04-10",
}));

export const script: Script = (prompt) =>
  follow(prompt, [
    [/check (in|out) \p{L}/iu, [open("/"), pressInRow, report]],
    [/book/i, [open("/stays/new"), fillIn, use("press", { control: "Save booking" }), report]],
    [/dogs/i, [open("/dogs"), say("Here are the dogs.")]],
    [/log.*out/i, [open("/logout"), say("You are logged out.")]],
    [/./, [say(`I am a scripted model. ${SUGGESTIONS}`)]],
  ]);
