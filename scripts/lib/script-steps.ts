// Demo equipment: the steps from which an example's script for the scripted model is made.

import type { Prompt, Reply } from "./scripted-model.ts";

/** A step that has nothing to do gives nothing, and the next is tried. */
export type Step = (prompt: Prompt) => Reply | undefined;

export const once =
  (name: string, input: (prompt: Prompt) => Record<string, unknown> | undefined): Step =>
  (prompt) => {
    const given = prompt.called.includes(name) || !prompt.tools.includes(name) ? undefined : input(prompt);
    return given && { calls: [{ name, input: given }] };
  };
export const use = (name: string, input: Record<string, unknown> = {}): Step => once(name, () => input);
export const open = (to: string): Step =>
  once("navigate", ({ page }) => (page.includes(`\nroute: ${to}\n`) ? undefined : { to }));
export const say =
  (text: string): Step =>
  () => ({ text });

/** Takes the next step of the first rule that fits what the person said. */
export function follow(prompt: Prompt, rules: [RegExp, Step[]][]): Reply {
  if (prompt.system.startsWith("Write a title")) return {};
  const last = prompt.results.at(-1) ?? "";
  if (/^(Error: )?The person declined/.test(last)) return { text: "I left it as it is." };
  if (last.startsWith('{"declined"')) return { text: JSON.parse(last).reason };
  if (last.startsWith("Error: The call was rejected")) return { text: "That did not work." };
  if (last.startsWith("Error: ")) return { text: last.slice("Error: ".length) };
  for (const step of rules.find(([pattern]) => pattern.test(prompt.said))?.[1] ?? []) {
    const reply = step(prompt);
    if (reply) return reply;
  }
  return {
    text: "I am a scripted model, and know only the suggested questions. See .dev.vars.example for a real one.",
  };
}
