// The page's state, and the tools that it lends to the assistant.

import type { AITool } from "@cloudflare/ai-chat/react";

export const COLORS = ["yellow", "green", "blue", "pink"] as const;

type Color = (typeof COLORS)[number];

export interface Board {
  color: Color;
  notes: { id: string; text: string }[];
}

export type Tools = Record<string, AITool>;

/** The casts hold because the server checks each input against `parameters` before it sends the call. */
export function boardTools(update: (change: (board: Board) => Board) => void): Tools {
  return {
    add_note: {
      description: "Pin a note to the board.",
      parameters: {
        type: "object",
        properties: { text: { type: "string", minLength: 1, maxLength: 200 } },
        required: ["text"],
        additionalProperties: false,
      },
      execute: (input: unknown): string => {
        const note = { id: crypto.randomUUID(), text: (input as { text: string }).text };
        update((board) => ({ ...board, notes: [...board.notes, note] }));
        return `Added “${note.text}”.`;
      },
    },
    set_color: {
      description: "Change the color of the board.",
      parameters: {
        type: "object",
        properties: { color: { type: "string", enum: [...COLORS] } },
        required: ["color"],
        additionalProperties: false,
      },
      execute: (input: unknown): string => {
        const { color } = input as { color: Color };
        update((board) => ({ ...board, color }));
        return `The board is now ${color}.`;
      },
    },
  };
}
