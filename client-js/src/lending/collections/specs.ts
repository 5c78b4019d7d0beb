// What the model is told of the tools for records. Their schemas are loose, since the calls are mended here.

import type { ToolSpec } from "../../base/schemas.ts";

export type Kind = "create" | "update" | "remove";

const where = {
  description:
    'What the records are now, by field name: a value, a list, "not …", "contains …", "> 5", "highest", or a date such as "before today", "since May" or "next".',
};

const spec = (description: string, properties: object, required: string[]): ToolSpec => ({
  description,
  parameters: { type: "object", properties: { collection: { type: "string" }, ...properties }, required },
});

export const QUERY: ToolSpec = spec(
  "Counts, adds up, ranks or finds records exactly, in a collection, a list on the page or an attached CSV file.",
  {
    where,
    get: { description: '"records", "count", or "sum", "average", "min" or "max" of a field' },
    by: { description: 'A field to group by, or "month of" a date' },
  },
  [],
);

/** For an app with no collections, which pays for it on every request and may never use it. Hints stand in for examples. */
export const BRIEF_QUERY: ToolSpec = {
  description: "Counts, adds up, ranks or finds rows exactly, in a list or a CSV file.",
  parameters: {
    type: "object",
    properties: {
      collection: { type: "string" },
      where: { description: 'By field: a value, "> 5", "since May"' },
      get: { description: "count, or sum, average, min or max of a field" },
      by: {},
    },
  },
};

export const CHANGES: Record<Kind, ToolSpec> = {
  create: spec(
    'Adds records: one, a list of them, or the rows of an attached CSV file, whose name is then given as "file".',
    { values: { description: "By field name" } },
    ["collection"],
  ),
  remove: spec("Deletes or cancels records. It finds them itself.", { where }, ["collection"]),
  update: spec(
    "Changes, moves, renames or reassigns records. It finds them itself.",
    {
      where,
      set: { description: 'What they are to become, by field name. "+5", "+10%" and "+30 minutes" add.' },
    },
    ["collection"],
  ),
};

type Example = [request: string, input: object];

const EXAMPLES: Record<Kind | "query", Example[]> = {
  query: [
    ["How many are P?", { where: { KIND: "P" }, get: "count" }],
    ["What do the P ones add up to, by owner?", { where: { KIND: "P" }, get: "sum of SIZE", by: "OWNER" }],
    ["Who has the most?", { get: "count", by: "OWNER" }],
    ["Which is the largest?", { get: "max of SIZE" }],
  ],
  create: [["Add N for Y on May 4 at 10", { values: { NAME: "N", OWNER: "Y", DATE: "May 4 10:00" } }]],
  update: [
    ["Hand N over to Y", { where: { NAME: "N" }, set: { OWNER: "Y" } }],
    [
      "Give X's late ones that are P or R to Y",
      { where: { OWNER: "X", DATE: "before today", KIND: ["P", "R"] }, set: { OWNER: "Y" } },
    ],
    [
      "Make Q of those not yet R, if untouched for 2 months",
      { where: { KIND: "not R", DATE: "before 2 months ago" }, set: { KIND: "Q" } },
    ],
    [
      "Put off X's soonest one by 2 hours",
      { where: { OWNER: "X", DATE: "first" }, set: { DATE: "+2 hours" } },
    ],
    ["Call the next N one M", { where: { NAME: "N", DATE: "next" }, set: { NAME: "M" } }],
  ],
  remove: [
    ["Drop the last one on May 4", { where: { DATE: "last on May 4" } }],
    ["Drop every N that is still to come", { where: { NAME: "N", DATE: "after now" } }],
  ],
};

export const toolOf = (kind: Kind | "query"): string => (kind === "query" ? kind : `${kind}-records`);

/** A small model writes these calls well only from examples. They name nothing that could pass for an app's data. */
export function examples(kinds: (Kind | "query")[]): string {
  const json = (input: object): string =>
    JSON.stringify({ collection: "THINGS", ...input }).replace(/":|,(?=")/g, "$& ");
  const lines = kinds.flatMap((kind) =>
    EXAMPLES[kind].map(([request, input]) => `- "${request}": ${toolOf(kind)} ${json(input)}`),
  );
  return [
    "Calls about records have these forms. Capitals stand for the app's own names and values. Give only what the request says.",
    ...lines,
  ].join("\n");
}
