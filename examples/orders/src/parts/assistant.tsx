import {
  ActionBarPrimitive,
  AuiIf,
  ComposerPrimitive,
  ErrorPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
} from "@assistant-ui/react";
import type { Lendhand } from "lendhand";
import { ThreadPicker, ToolCard } from "lendhand/assistant-ui";
import { PayloadCard, useStarters } from "lendhand/react";
import type { ReactNode } from "react";

const PARTS = { tools: { Fallback: ToolCard }, data: { by_name: { payload: PayloadCard } } };

export function Assistant({ client }: { client: Lendhand }): ReactNode {
  const starters = useStarters();
  return (
    <ThreadPrimitive.Root className="assistant" role="complementary" aria-label="Assistant">
      <details className="threads">
        <summary>
          <strong>Assistant</strong> Threads
        </summary>
        <ThreadPicker client={client} />
      </details>
      {import.meta.env.VITE_SCRIPTED_MODEL === "true" && (
        <p className="scripted" role="note">
          Scripted model: fixed rules, not an AI. It knows the suggested questions.
        </p>
      )}
      <ThreadPrimitive.Viewport className="messages" role="log">
        <ThreadPrimitive.Messages>
          {({ message }) => (
            <MessagePrimitive.Root role="article" className={`message from-${message.role}`}>
              <MessagePrimitive.Parts components={PARTS} />
              <MessagePrimitive.Error>
                <ErrorPrimitive.Root className="failure">
                  <ErrorPrimitive.Message /> <ActionBarPrimitive.Reload>Retry</ActionBarPrimitive.Reload>
                </ErrorPrimitive.Root>
              </MessagePrimitive.Error>
            </MessagePrimitive.Root>
          )}
        </ThreadPrimitive.Messages>
      </ThreadPrimitive.Viewport>
      <div className="starters">
        {starters.map((starter) => (
          <ThreadPrimitive.Suggestion key={starter} prompt={starter} send>
            {starter}
          </ThreadPrimitive.Suggestion>
        ))}
      </div>
      <ComposerPrimitive.Root className="composer">
        <ComposerPrimitive.Input aria-label="Message" placeholder="Ask about this page" />
        <AuiIf condition={({ thread }) => !thread.isRunning}>
          <ComposerPrimitive.Send className="primary">Send</ComposerPrimitive.Send>
        </AuiIf>
        <AuiIf condition={({ thread }) => thread.isRunning}>
          <ComposerPrimitive.Cancel>Stop</ComposerPrimitive.Cancel>
        </AuiIf>
      </ComposerPrimitive.Root>
    </ThreadPrimitive.Root>
  );
}
