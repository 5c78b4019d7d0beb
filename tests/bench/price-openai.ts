// What a run of OpenAI Responses requests costs from GPT-5.6 on, in plain input tokens (o200k).

import { encode } from "gpt-tokenizer/encoding/o200k_base";

const READ = 0.1;
const WRITE = 1.25;
const SMALLEST = 1_024;
const WRITES = 4;
const LOOK_BACK = 20;

/** Each content block's end, and whether it also ends a message that OpenAI may set a breakpoint after. */
function endsOf({ tools = [], input }: any) {
  let prefix = JSON.stringify(tools);
  let total = encode(prefix).length;
  return input.flatMap((item: any, at: number) => {
    const blocks = typeof item.content === "string" ? [{ text: item.content }] : (item.content ?? [item]);
    const isLastResult = item.type === "function_call_output" && input[at + 1]?.type !== item.type;
    return blocks.map(({ prompt_cache_breakpoint, ...block }: any, piece: number) => {
      const text = block.text === undefined ? JSON.stringify(block) : `<${item.role}>${block.text}`;
      [prefix, total] = [prefix + text, total + encode(text).length];
      const isEligible =
        piece === blocks.length - 1 && (isLastResult || ["user", "developer"].includes(item.role));
      return { prefix, total, isMarked: !!prompt_cache_breakpoint, isEligible };
    });
  });
}

/**
 * Only a prefix that was written at a breakpoint is read. Unless the mode is explicit, OpenAI adds one at the last
 * message of the person's or result, and also looks at the ends of the 20 before. `instructions` are never cached.
 */
export function withOpenAiBreakpoints(bodies: any[]): number {
  const written = new Set<string>();
  return bodies.reduce((bill, body) => {
    const ends: any[] = endsOf(body);
    const marked = ends.filter((end) => end.isMarked);
    const implicit =
      body.prompt_cache_options?.mode === "explicit" ? [] : ends.filter((end) => end.isEligible);
    const found = [...marked, ...implicit.slice(-1 - LOOK_BACK)].filter((end) => written.has(end.prefix));
    const read = Math.max(0, ...found.map((end) => end.total));
    const cached = [...marked, ...implicit.slice(-1)].slice(-WRITES).filter((end) => end.total >= SMALLEST);
    for (const end of cached) written.add(end.prefix);
    const upTo = Math.max(read, ...cached.map((end) => end.total));
    return (
      bill +
      READ * read +
      WRITE * (upTo - read) +
      ends.at(-1).total -
      upTo +
      encode(body.instructions ?? "").length
    );
  }, 0);
}
