// An unstyled thread picker.

import { ThreadListItemPrimitive, ThreadListPrimitive, useAui, useAuiState } from "@assistant-ui/react";
import { type ReactNode, useState } from "react";
import type { Lendhand } from "../client/client.ts";

/** Renders nothing unless the client was made with `threads: true`. */
export function ThreadPicker({ client }: { client: Lendhand }): ReactNode {
  const hasArchived = useAuiState((state) => state.threads.archivedThreadIds.length > 0);
  const hasMore = useAuiState((state) => state.threads.hasMore);
  if (!client.threads) return null;
  return (
    <ThreadListPrimitive.Root className="lendhand-threads" role="navigation" aria-label="Threads">
      <ThreadListPrimitive.New>New thread</ThreadListPrimitive.New>
      <ThreadListPrimitive.Items>{() => <Item />}</ThreadListPrimitive.Items>
      {hasArchived && (
        <details>
          <summary>Archived</summary>
          <ThreadListPrimitive.Items archived>{() => <Item archived />}</ThreadListPrimitive.Items>
        </details>
      )}
      {hasMore && <ThreadListPrimitive.LoadMore>Older threads</ThreadListPrimitive.LoadMore>}
    </ThreadListPrimitive.Root>
  );
}

function Item({ archived = false }: { archived?: boolean }): ReactNode {
  const aui = useAui();
  const title = useAuiState((state) => state.threadListItem.title) ?? "Untitled";
  const [renaming, setRenaming] = useState(false);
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
          onBlur={() => setRenaming(false)}
          onKeyDown={({ key, currentTarget: { value }, nativeEvent }) => {
            if (nativeEvent.isComposing) return;
            if (key === "Enter" && value.trim()) aui.threadListItem.rename(value.trim());
            if (key === "Enter" || key === "Escape") setRenaming(false);
          }}
        />
      ) : (
        <ThreadListItemPrimitive.Trigger className="lendhand-thread-title">
          {title}
        </ThreadListItemPrimitive.Trigger>
      )}
      <button type="button" aria-label={`Rename ${title}`} onClick={() => setRenaming(true)}>
        Rename
      </button>
      <Shelve aria-label={`${shelve} ${title}`}>{shelve}</Shelve>
      <ThreadListItemPrimitive.Delete aria-label={`Delete ${title}`}>Delete</ThreadListItemPrimitive.Delete>
    </ThreadListItemPrimitive.Root>
  );
}
