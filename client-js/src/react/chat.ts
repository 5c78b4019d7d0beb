import { useMemo } from "react";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { type ChatOptions, hostOf } from "../client/sessions.ts";
import { Session } from "../conversation/session.ts";
import { type Chat, useChatOf } from "../react-support/chat.ts";
import { useLatest } from "../react-support/latest.ts";

/** `useAgentChat`'s result, with the conversation saved and the tools run. */
export function useLendhandChat(client: Lendhand, options: ChatOptions = {}): Chat {
  const [latest, { thread = client.user }] = [useLatest(options), options];
  const open = (): Session =>
    new Session(
      internalsOf(client),
      thread,
      hostOf(() => latest.current),
    );
  return useChatOf(useMemo(open, [client, thread, latest]));
}
