import { useAction, useUnsaved } from "lendhand/react";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { notes } from "../data/shop.ts";
import { Dialog } from "./dialog.tsx";
import { useOnce } from "./once.ts";

const keyOf = (customerId: string): string => `orders-example:note:${customerId}`;

/** A half-written note waits with its customer, through a reload too. */
export function draftOf(customerId: string): string {
  return sessionStorage.getItem(keyOf(customerId)) ?? "";
}

export function NoteDialog({ id, close }: { id: string; close: () => void }): ReactNode {
  const [text, setText] = useState(() => draftOf(id));
  const write = (next: string): void => {
    sessionStorage.setItem(keyOf(id), next);
    setText(next);
  };
  const discard = (): void => {
    write("");
    close();
  };
  const save = useOnce(async () => {
    await notes.create({ customerId: id, text: text.trim() });
    discard();
  });
  useUnsaved(!!text.trim());
  useAction({
    name: "save-note",
    title: "Save the note",
    done: () => "Saved the note",
    input: z.object({ text: z.string().min(1).max(500) }),
    async run(note) {
      await notes.create({ customerId: id, text: note.text });
      if (!draftOf(id).trim()) close();
    },
  });
  return (
    <Dialog title="New note" close={discard}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void save();
        }}
      >
        <label>
          Note{" "}
          <textarea
            name="text"
            maxLength={500}
            rows={4}
            value={text}
            onChange={({ target }) => write(target.value)}
          />
        </label>
        <button type="submit" className="primary" disabled={!text.trim()}>
          Save
        </button>
      </form>
    </Dialog>
  );
}
