// Texts, numbers and yes or no, and what a field takes that has no control to say so.

import { isRecord } from "../../base/json.ts";
import type { JsonSchema } from "../../base/schemas.ts";
import { isBlank, type Kind } from "./field.ts";

export function textKind(most = -1, hint?: string): Kind {
  const read = (given: unknown): string => {
    if (typeof given === "object" && given !== null) throw new Error("It takes a text.");
    const text = String(given ?? "");
    if (most >= 0 && text.length > most) throw new Error(`It takes at most ${most} characters.`);
    return text;
  };
  return { schema: { type: "string" }, hint, read };
}

export function numberKind(hint?: string): Kind {
  const read = (given: unknown): number | "" => {
    if (isBlank(given)) return "";
    if (typeof given === "number" || /^\s*-?\d+(\.\d+)?\s*$/.test(String(given))) return Number(given);
    throw new Error(`${JSON.stringify(given)} is not a plain number. Write it as 1200.5.`);
  };
  return { schema: { type: "number" }, hint, read };
}

/** For a text box that takes a number, which is written with the decimal mark that `sample` or the language has. */
export function writtenNumberKind(text: Kind, sample: string, language: string): Kind {
  const [own] = /^[a-z]{2,3}\b(-[a-z]{2}\b)?/i.exec(language) ?? ["en"];
  const hasComma = (/[.,](?=\d\d?$)/.exec(sample)?.[0] ?? (1.5).toLocaleString(own)).includes(",");
  return {
    schema: { type: ["string", "number"] },
    read: (given) => text.read(typeof given === "number" && hasComma ? `${given}`.replace(".", ",") : given),
  };
}

export const YES_OR_NO: Kind = {
  schema: { type: "boolean" },
  read(given) {
    if (!/^(true|false)$/i.test(String(given))) throw new Error("It takes true or false.");
    return String(given).toLowerCase() === "true";
  },
};

/** A control that takes this and no other spelling would put a value of its own in place of any other. */
export const COLOUR: Kind = {
  schema: { type: "string" },
  hint: "as #1a2b3c",
  read(given) {
    if (!/^#[\da-f]{6}$/i.test(String(given))) throw new Error("Write it as #1a2b3c.");
    return String(given).toLowerCase();
  },
};

export function listKind(item: Kind, most?: number): Kind {
  return {
    schema: { type: "array", items: item.schema, maxItems: most },
    hint: item.hint,
    read(given) {
      const items = isBlank(given) ? [] : [given].flat();
      if (most !== undefined && items.length > most) throw new Error(`It has room for ${most}.`);
      return items.map(item.read);
    },
  };
}

/** The form's own rules judge the value once it is in. */
export function declaredKind(schema: JsonSchema): Kind {
  return { schema, read: (given) => given };
}

/** It takes the like of what it has held. */
export function kindLike(held: unknown): Kind {
  if (typeof held === "boolean") return YES_OR_NO;
  if (typeof held === "number") return numberKind();
  if (Array.isArray(held)) return listKind(held.length > 0 ? kindLike(held[0]) : declaredKind({}));
  if (!isRecord(held)) return textKind();
  const properties = Object.entries(held).map(([key, value]) => [key, kindLike(value).schema]);
  return declaredKind({ type: "object", properties: Object.fromEntries(properties) });
}
