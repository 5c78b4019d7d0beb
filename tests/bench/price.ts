// What a run of requests costs under each kind of prompt cache, in plain input tokens (o200k).

import { encode } from "gpt-tokenizer/encoding/o200k_base";

const READ = 0.1;
const WRITE = 1.25;
const SMALLEST = 1_024;
const LOOK_BACK = 20;

/** Chat Completions: the longest prefix seen before is read from the cache, tools first, in blocks of 128. */
export function withPrefixCache(bodies: any[]): number {
  const flat = ({ role, content, tool_calls = "" }: any) =>
    `<${role}>\n${typeof content === "string" ? content : JSON.stringify(content ?? "")}${tool_calls && JSON.stringify(tool_calls)}\n`;
  const all = bodies.map(({ tools, messages }) =>
    encode(JSON.stringify(tools ?? []) + messages.map(flat).join("")),
  );
  return all.reduce((bill, tokens, at) => {
    const shared = (other: number[]) => [...tokens, -1].findIndex((token, index) => token !== other[index]);
    const longest = Math.max(0, ...all.slice(0, at).map(shared));
    const read = longest < SMALLEST ? 0 : longest - (longest % 128);
    return bill + tokens.length - read + READ * read;
  }, 0);
}

/** Anthropic: only a prefix that ended at a breakpoint is read, and it is looked for up to 20 blocks before each. */
export function withBreakpoints(bodies: any[]): number {
  const written = new Set<string>();
  return bodies.reduce((bill, { tools = [], system = [], messages }) => {
    const blocks = [
      ...tools,
      ...system,
      ...messages.flatMap(({ role, content }: any) =>
        (typeof content === "string" ? [{ type: "text", text: content }] : content).map((block: any) => ({
          role,
          ...block,
        })),
      ),
    ];
    let [prefix, total] = ["", 0];
    const ends = blocks.map(({ cache_control, ...block }) => {
      const text = block.text === undefined ? JSON.stringify(block) : `<${block.role}>${block.text}`;
      [prefix, total] = [prefix + text, total + encode(text).length];
      return { prefix, total, isMarked: !!cache_control };
    });
    const marks = ends.flatMap(({ isMarked }, at) => (isMarked ? at : []));
    if (marks.length > 4) throw new Error(`A request has ${marks.length} breakpoints`);
    const candidates = marks.flatMap((at) => ends.slice(Math.max(0, at - LOOK_BACK), at + 1));
    const read = Math.max(0, ...candidates.filter((end) => written.has(end.prefix)).map((end) => end.total));
    const cached = ends.filter((end) => end.isMarked && end.total >= SMALLEST);
    for (const end of cached) written.add(end.prefix);
    const upTo = Math.max(read, cached.at(-1)?.total ?? 0);
    return bill + READ * read + WRITE * (upTo - read) + total - upTo;
  }, 0);
}
