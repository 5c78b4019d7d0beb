// The schemas that a page describes its tools with.

import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { failure, LendhandError } from "./errors.ts";

export type JsonSchema = Record<string, unknown>;

/** A schema that can both check a value and describe itself as JSON Schema, as Zod's can. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> &
  StandardJSONSchemaV1<unknown, Output>;

/** What the server is told of a tool. */
export interface ToolSpec {
  description?: string;
  parameters: object;
}

const warned = new Set<string>();
const converted = new WeakMap<object, JsonSchema>();

export function isStandard(schema: object): schema is Schema {
  return "~standard" in schema;
}

export function toJsonSchema(schema: Schema | JsonSchema): JsonSchema {
  if (!isStandard(schema)) return schema;
  const json = converted.get(schema) ?? schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  converted.set(schema, json);
  return json;
}

/** What `describe` gives, or nothing and a warning if it throws, as a schema does that has no JSON Schema. */
export function lendable<T>(what: string, describe: () => T): T[] {
  try {
    return [describe()];
  } catch (error) {
    warnOnce(`The ${what} was left out: ${failure(error).error}`);
    return [];
  }
}

export function warnOnce(warning: string, topic: string = warning): void {
  if (!warned.has(topic)) console.warn(`lendhand: ${warning}`);
  warned.add(topic);
}

/** The schema's output for `value`. Throws with each fault's path and reason. */
export async function parse<Output>(schema: Schema<Output>, value: unknown): Promise<Output> {
  const result = await schema["~standard"].validate(value);
  if (!result.issues) return result.value;
  const faults = result.issues.map(({ path = [], message }) => {
    const keys = path.map((step) => String(typeof step === "object" ? step.key : step));
    return `at /${keys.join("/")}: ${message}`;
  });
  throw new LendhandError("invalid-input", `The input is not valid, ${faults.join("; ")}`);
}
