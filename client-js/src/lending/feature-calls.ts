// Runs a call of a feature's tool.

import { failure } from "../base/errors.ts";
import { titleFromName } from "../base/titles.ts";
import type { Redaction } from "../screen/redaction.ts";
import { fresh } from "../screen/results.ts";
import type { Calling, FeatureTool } from "./feature.ts";
import { mustAsk } from "./policy.ts";
import type { Ask } from "./questions.ts";

/** Throws only what `calling.ask` throws. */
export async function callFeature(
  tool: FeatureTool,
  calling: Calling,
  redaction: Redaction,
): Promise<object> {
  const { name, input, caution } = calling;
  let isAsking = false;
  const ask: Ask = async (question) => {
    isAsking = true;
    const isYes = await calling.ask({ ...question, caution });
    isAsking = false;
    return isYes;
  };
  try {
    const asksFirst = tool.effect !== "change" && mustAsk(tool.effect, true, caution);
    if (asksFirst && !(await ask({ text: titleFromName(name), input }))) return { declined: true };
    return fresh(await tool.run({ ...calling, ask })) as object;
  } catch (error) {
    if (isAsking) throw error;
    return redaction.copy(failure(error));
  }
}
