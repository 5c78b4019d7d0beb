// The host app: a board of notes, with the assistant beside it.

import { type ReactNode, useMemo, useState } from "react";
import { type Board, boardTools } from "./board.ts";
import { Chat } from "./chat.tsx";

export function App(): ReactNode {
  const [board, setBoard] = useState<Board>({ color: "yellow", notes: [] });
  const tools = useMemo(() => boardTools(setBoard), []);
  const system = `You help with a board of notes. Be brief. The board now: ${JSON.stringify(board)}`;

  return (
    <main>
      <section className="board" aria-label="Board" data-color={board.color}>
        <h1>Board</h1>
        <p>This page lends the assistant two tools, which run here in the browser.</p>
        <ul>
          {board.notes.map(({ id, text }) => (
            <li key={id}>{text}</li>
          ))}
        </ul>
      </section>
      <section className="chat" aria-label="Assistant">
        {import.meta.env.VITE_SCRIPTED_MODEL === "true" && (
          <p className="notice" role="note">
            <strong>Scripted model.</strong> Replies come from fixed rules, not an AI. For a real model, see{" "}
            <code>.dev.vars.example</code>.
          </p>
        )}
        <Chat system={system} tools={tools} />
      </section>
    </main>
  );
}
