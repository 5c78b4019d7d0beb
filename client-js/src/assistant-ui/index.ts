"use client";

export { ReplyNotes } from "./reply-notes.tsx";
export { type RuntimeOptions, useLendhandRuntime } from "./runtime.ts";
export { ThreadPicker } from "./thread-picker.tsx";
export { confirm, ToolCard } from "./tool-card.tsx";
