import { type ReactNode, useEffect, useRef } from "react";
import type { PanelLabels } from "../cards/labels.ts";
import { showDetail } from "../cards/show.ts";

/** What a call has to show under its line, if anything: an answer, its sources, or a change with its Undo. */
export function CallDetail({ toolCallId, labels }: { toolCallId: string; labels?: PanelLabels }): ReactNode {
  const home = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each render may give new labels with the same content
  useEffect(() => {
    const ending = new AbortController();
    if (home.current) showDetail(home.current, toolCallId, { labels, signal: ending.signal });
    return () => ending.abort();
  }, [toolCallId, JSON.stringify(labels)]);
  return <div ref={home} style={{ display: "contents" }} />;
}
