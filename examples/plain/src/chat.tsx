// The chat panel: the conversation, any error, and the box to type in.

import { type ReactNode, type SyntheticEvent, useState } from "react";
import type { Tools } from "./board.ts";
import { Message } from "./message.tsx";
import { useAssistant } from "./use-assistant.ts";

const STARTERS = ["Add buy oat milk", "Add call Sam and make it green"];

export function Chat({ system, tools }: { system: string; tools: Tools }): ReactNode {
  const { messages, sendMessage, stop, status, isStreaming, error, connectionError } = useAssistant(
    system,
    tools,
  );
  const [draft, setDraft] = useState("");
  const running = isStreaming || status === "submitted";
  const problem = connectionError?.reason || connectionError?.message || error?.message;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (running || !draft.trim()) return;
    void sendMessage({ text: draft });
    setDraft("");
  }

  return (
    <>
      <div className="scroller">
        <div className="log" role="log">
          {messages.map((message) => (
            <Message key={message.id} message={message} />
          ))}
        </div>
      </div>
      {messages.length === 0 && (
        <div className="starters">
          {STARTERS.map((text) => (
            <button key={text} type="button" onClick={() => sendMessage({ text })}>
              {text}
            </button>
          ))}
        </div>
      )}
      {problem && <p role="alert">{problem}</p>}
      <form onSubmit={submit}>
        <input
          aria-label="Message"
          placeholder="Ask for a change to the board"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        {running ? (
          <button key="stop" type="button" onClick={() => stop()}>
            Stop
          </button>
        ) : (
          <button key="send" type="submit">
            Send
          </button>
        )}
      </form>
    </>
  );
}
