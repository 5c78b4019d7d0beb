// The tools that a server would list for a model, and the check that its gate would make.

import { Validator } from "@cfworker/json-schema";
import { snapshot } from "../base/json.ts";
import { type JsonSchema, lendable, toJsonSchema } from "../base/schemas.ts";
import { titleFromName } from "../base/titles.ts";
import type { Destination } from "../lending/adapters.ts";
import { addressOf } from "../lending/addresses.ts";
import type { AppState } from "../lending/app.ts";
import type { Effect } from "../lending/policy.ts";

export const READ = "read-page";
const MOST_FAULTS = 12;

export interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: JsonSchema;
  effect: Effect;
  /** The page that it acts on, if it belongs to one. */
  pin?: string;
}

const object = (properties: object, required: string[] = []): JsonSchema => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

function controlsOf(app: AppState): [name: string, description: string, schema: JsonSchema | undefined][] {
  const { filters, sort, router, reader } = app;
  const [values] = filters ? lendable("filter", () => toJsonSchema(filters.schema)) : [];
  const open = { type: "object" };
  return [
    [
      "navigate",
      `Opens a page of the app, by a path that ${READ} gives.`,
      reader || router.routes().length > 0
        ? object({ to: { type: "string" }, params: open, search: open }, ["to"])
        : undefined,
    ],
    [
      "filter",
      'Shows only some rows of this page. "replace" sets just these filters, and "merge" adds them to the current ones.',
      values && {
        $defs: values.$defs,
        ...object({ mode: { enum: ["replace", "merge"] }, filters: { ...values, required: [] } }, [
          "mode",
          "filters",
        ]),
      },
    ],
    [
      "sort",
      "Puts the rows of this page in another order.",
      sort &&
        object({ field: { enum: sort.fields }, direction: { enum: ["asc", "desc"] } }, [
          "field",
          "direction",
        ]),
    ],
  ];
}

export function toolsOf(app: AppState): Tool[] {
  const [pin, actions] = [app.pin(), app.actions];
  const read: Tool = {
    name: READ,
    title: "Read the page",
    description:
      "Gives the page's data and the app's other pages. Call it first, and after the person has done anything.",
    inputSchema: object({}),
    effect: "read",
  };
  const controls = controlsOf(app).flatMap(([name, description, inputSchema]): Tool[] => {
    const tool = {
      name,
      title: titleFromName(name),
      description,
      pin: name === "navigate" ? undefined : pin,
    };
    return inputSchema ? [{ ...tool, inputSchema, effect: "reversible" }] : [];
  });
  const lent = Object.entries(app.specs()).map(([name, { description, parameters }]): Tool => {
    const action = actions.get(name);
    const title = (action ?? app.lookup(name))?.title ?? titleFromName(name);
    const effect = action ? (action.effect ?? "change") : (app.featureTool(name)?.effect ?? "read");
    return {
      name,
      title,
      description: description || title,
      inputSchema: { ...parameters },
      effect,
      pin: action && pin,
    };
  });
  return snapshot([...new Map([read, ...controls, ...lent].map((tool) => [tool.name, tool])).values()]);
}

function faultsIn(schema: JsonSchema, value: unknown): string[] {
  const { errors } = new Validator(snapshot(schema), "2020-12", false).validate(value);
  // Each fault is also reported by every keyword on the way to it.
  const own = errors.filter(({ keyword }) => !/^(properties|items|\$ref|false)$/.test(keyword));
  return (own.length > 0 ? own : errors).map(
    ({ instanceLocation, error }) => `at /${instanceLocation.slice(2)}: ${error}`,
  );
}

/** Throws with each fault. A browser checks no input. */
export function check(app: AppState, { name, inputSchema }: Tool, input: unknown): void {
  const faults = faultsIn(inputSchema, input);
  const route = name === "navigate" && faults.length === 0 && app.route(Object(input).to);
  if (route) {
    addressOf(input as Destination);
    for (const part of ["params", "search"] as const) {
      const [schema] = lendable(`${part} of a route`, () => toJsonSchema(route[part] ?? {}));
      faults.push(...faultsIn(schema ?? {}, Object(input)[part] ?? {}));
    }
  }
  if (faults.length > 0) throw new Error(`The input is not valid, ${faults.slice(0, MOST_FAULTS).join(" ")}`);
}
