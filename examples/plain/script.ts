// The scripted model for this page. It is not an AI: it matches a few phrases with fixed rules.

import type { Call, Prompt, Reply } from "../../scripts/lib/scripted-model.ts";
import { COLORS } from "./src/board.ts";

const HELP =
  "I am a scripted model, not an AI, and I know two phrases: “add <note>” and “make it <color>”. " +
  `Join them with “and”. The colors are ${COLORS.join(", ")}; name another to see the server refuse it.`;

export function script({ said, results, tools }: Prompt): Reply {
  if (results.length > 0) return { text: `Here is what came back. ${results.join(" ")}` };
  const calls = said
    .split(/,?\s+and\s+(?=add\b|make\b)/i)
    .flatMap(callsFor)
    .filter(({ name }) => tools.includes(name));
  return calls.length > 0 ? { calls } : { text: HELP };
}

function callsFor(phrase: string): Call[] {
  const text = /\badd\s+(.*[^\s.!?])/i.exec(phrase)?.[1];
  if (text) return [{ name: "add_note", input: { text } }];
  const color = /\bmake (?:it|the board) (\w+)/i.exec(phrase)?.[1];
  return color ? [{ name: "set_color", input: { color: color.toLowerCase() } }] : [];
}
