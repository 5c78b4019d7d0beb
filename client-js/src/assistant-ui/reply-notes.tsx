import { useAuiState } from "@assistant-ui/react";
import { type ReactNode, useRef } from "react";
import { notesOf } from "../cards/reply-notes.ts";
import { useWords } from "../react-support/words.ts";

/** Unstyled. Put it after a message's parts, for facts from code such as "Nothing was changed." */
export function ReplyNotes(): ReactNode {
  const [home, notes] = [
    useRef<HTMLDivElement>(null),
    useAuiState(({ message }) => message.metadata.custom.notes),
  ];
  const texts = notesOf({ notes }, useWords(home, !!notes));
  return texts.length === 0 ? null : (
    <div ref={home}>
      {texts.map((text) => (
        <p key={text} className="lendhand-note" part="note">
          {text}
        </p>
      ))}
    </div>
  );
}
