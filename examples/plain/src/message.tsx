// One message: its text, its reasoning and its tool calls.

import { getToolName, isToolUIPart, type UIMessage } from "ai";
import type { ReactNode } from "react";

export function Message({ message }: { message: UIMessage }): ReactNode {
  return (
    <div className={`message ${message.role}`}>
      {message.parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts have no ids, and are only ever appended
        <Part key={index} part={part} />
      ))}
    </div>
  );
}

function Part({ part }: { part: UIMessage["parts"][number] }): ReactNode {
  if (part.type === "text" || part.type === "reasoning") return <p className={part.type}>{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  return (
    <p className="tool" data-state={part.state}>
      <strong>{getToolName(part)}</strong> {JSON.stringify(part.input)}
      {part.state === "output-available" && " ✓"}
      {part.state === "output-error" && ` ✗ ${part.errorText}`}
    </p>
  );
}
