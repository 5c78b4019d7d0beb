// An unstyled thread picker.

import { ThreadListItemPrimitive, ThreadListPrimitive, useAui, useAuiState } from "@assistant-ui/react";
import { type MouseEvent, type ReactNode, useRef, useState } from "react";
import type { ThreadStatus } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";

/** Renders nothing unless the client was made with `threads: true`. */
export function ThreadPicker({ client }: { client: Lendhand }): ReactNode {
  const hasArchived = useAuiState((state) => state.threads).archivedThreadIds.length > 0;
  const listing = internalsOf(client).threads?.listing;
  if (!listing) return null;
  const older = (status: ThreadStatus): ReactNode =>
    listing.shown(status).hasMore && (
      <button type="button" onClickCapture={passFocus} onClick={() => listing.more(status)}>
        Older threads
      </button>
    );
  return (
    <ThreadListPrimitive.Root className="lendhand-threads" role="navigation" aria-label="Threads">
      <ThreadListPrimitive.New>New thread</ThreadListPrimitive.New>
      <ThreadListPrimitive.Items>{() => <Item />}</ThreadListPrimitive.Items>
      {older("regular")}
      {hasArchived && (
        <details>
          <summary>Archived</summary>
          <ThreadListPrimitive.Items archived>{() => <Item archived />}</ThreadListPrimitive.Items>
          {older("archived")}
        </details>
      )}
    </ThreadListPrimitive.Root>
  );
}

/** For a button that may go when it is pressed. A double click's second click would land on the next thread's. */
function passFocus(event: MouseEvent): void {
  if (event.detail > 1) return void event.stopPropagation();
  const own = event.currentTarget.closest(".lendhand-thread") ?? event.currentTarget;
  const titleIn = (row: Element | null): HTMLElement | null | undefined =>
    row?.querySelector<HTMLElement>(":scope > .lendhand-thread-title");
  const first = own.closest(".lendhand-threads")?.querySelector("button");
  (titleIn(own.nextElementSibling) ?? titleIn(own.previousElementSibling) ?? first)?.focus();
}

function Item({ archived = false }: { archived?: boolean }): ReactNode {
  const aui = useAui();
  const title = useAuiState((state) => state.threadListItem.title) ?? "Untitled";
  const [renaming, setRenaming] = useState(false);
  const renamer = useRef<HTMLButtonElement>(null);
  const Shelve = archived ? ThreadListItemPrimitive.Unarchive : ThreadListItemPrimitive.Archive;
  const shelve = archived ? "Restore" : "Archive";
  return (
    <ThreadListItemPrimitive.Root className="lendhand-thread">
      {renaming ? (
        <input
          aria-label="Thread title"
          defaultValue={title}
          maxLength={200}
          ref={(input) => input?.focus()}
          onBlur={({ target: { value } }) => {
            if (value.trim() && value.trim() !== title) aui.threadListItem.rename(value.trim());
            setRenaming(false);
          }}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || !["Enter", "Escape"].includes(event.key)) return;
            event.preventDefault();
            if (event.key === "Escape") event.currentTarget.value = title;
            renamer.current?.focus();
          }}
        />
      ) : (
        <ThreadListItemPrimitive.Trigger className="lendhand-thread-title">
          {title}
        </ThreadListItemPrimitive.Trigger>
      )}
      <button type="button" ref={renamer} aria-label={`Rename ${title}`} onClick={() => setRenaming(true)}>
        Rename
      </button>
      <Shelve onClickCapture={passFocus} aria-label={`${shelve} ${title}`}>
        {shelve}
      </Shelve>
      <ThreadListItemPrimitive.Delete onClickCapture={passFocus} aria-label={`Delete ${title}`}>
        Delete
      </ThreadListItemPrimitive.Delete>
    </ThreadListItemPrimitive.Root>
  );
}
