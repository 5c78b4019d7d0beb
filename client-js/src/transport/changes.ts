// Tells the Worker what no turn brings it: an undo, or the records that a change touched.

import type { CallPart } from "../base/ui-message.ts";
import { type ChangeKind, type ChangeReport, LIMITS } from "../base/wire.ts";
import { callOf, policyOf } from "../storage/messages.ts";
import type { Endpoint } from "./endpoint.ts";

const PATIENCE_MS = 60_000;
/** A character takes up to three bytes. */
const REPORT_CHARS = LIMITS.changeBytes / 3;

/** Values go only to an operator who audits changes. It never throws, since the change itself has been made. */
export async function reportChange(
  endpoint: Endpoint,
  part: CallPart,
  kind: ChangeKind,
  records: object[] = [],
): Promise<void> {
  const { id: call, name: tool, input } = callOf(part);
  const send = async (report: ChangeReport): Promise<void> => {
    const init = { method: "POST", body: JSON.stringify(report), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await endpoint.fetch("/api/changes", init).catch(() => undefined);
    if (!response?.ok) console.warn(`lendhand: The ${kind} of the call ${call} could not be reported.`);
  };
  if (!policyOf(part).isAudited) return kind === "undo" ? send({ kind, call, tool }) : undefined;
  const room = REPORT_CHARS - JSON.stringify([call, tool, input]).length - 100;
  let [offset, size] = [0, 0];
  const sendUpTo = (end: number): Promise<void> =>
    send({ kind, call, tool, input: input ?? {}, records: records.slice(offset, end), offset });
  for (const [at, record] of records.entries()) {
    const own = JSON.stringify(record).length + 1;
    if (at > offset && size + own > room) {
      await sendUpTo(at);
      [offset, size] = [at, 0];
    }
    size += own;
  }
  await sendUpTo(records.length);
}
