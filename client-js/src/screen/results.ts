// Keeps tools' results to the size that the server has a use for.

import { failure } from "../base/errors.ts";
import { MODEL_CONTENT } from "../base/internals.ts";
import { bytes, isRecord } from "../base/json.ts";
import { LIMITS } from "../base/wire.ts";
import { Copier } from "./copier.ts";

/** Room for the rest of a frame or request. */
const MARGIN_BYTES = 1 << 20;

/** A result as JSON, cut to what the model is shown in its turn, or else an error that says why not. */
export function fresh(
  result: unknown,
  toJson: (value: unknown) => string | undefined = JSON.stringify,
): unknown {
  try {
    const json = toJson(result) ?? "null";
    const most = LIMITS.frameBytes - MARGIN_BYTES;
    if (bytes(json) > most) throw new Error(`it is over the limit of ${most >> 20} MB`);
    const value = JSON.parse(json);
    const isWhole = json.length <= LIMITS.resultChars || value[MODEL_CONTENT];
    return isWhole ? value : cut(value, LIMITS.resultChars);
  } catch (error) {
    return { error: `The tool ran, but its result could not be passed on: ${failure(error).error}.` };
  }
}

/** A result of an earlier turn: with no screen, and if it is large, with no files and cut short. */
export function aged(result: unknown): unknown {
  const { app, ...rest } = isRecord(result) ? result : {};
  const value = isRecord(app) && isRecord(app.view) && "note" in rest ? rest : result;
  if ((JSON.stringify(value) ?? "").length <= LIMITS.largeResultBytes) return value;
  const content = Object(value)[MODEL_CONTENT]?.filter((piece: { type: string }) => piece.type === "text");
  return cut(content ? { [MODEL_CONTENT]: content, value: rest.value } : value, LIMITS.oldResultChars);
}

function cut(value: unknown, chars: number): unknown {
  return new Copier(chars, { longest: chars }).copy(value);
}
