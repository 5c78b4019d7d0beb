// Takes what the server says outside any turn into the history.

import type { LendhandError } from "../base/errors.ts";
import { catalogOf } from "../lending/catalog.ts";
import type { Inbox } from "../transport/transport.ts";
import { takeOutcomes } from "./approvals.ts";
import { takeMessage, takeTranscript } from "./merge.ts";
import { less } from "./outbox.ts";
import { sendable } from "./request.ts";
import type { Services } from "./services.ts";
import { openTurns } from "./spans.ts";
import type { Context } from "./turn.ts";

export function inboxOf(
  { history, app, hear }: Context,
  { inspectors }: Services,
  refused: (error: LendhandError | undefined) => void,
): Inbox {
  return {
    isBusy: () => openTurns(history.messages).length > 0,
    catalog: () => app && catalogOf(app.router),
    edits() {
      const { messages, outbox } = history;
      const [edited, { removed }] = [new Set(outbox.edited), outbox];
      if (edited.size + removed.length === 0) return undefined;
      const told = (): void => void history.change(undefined, less(outbox));
      return { messages: messages.filter(({ id }) => edited.has(id)).flatMap(sendable), removed, told };
    },
    data: hear,
    message: (message) => history.change((messages) => takeMessage(messages, message)),
    updated: (message) => void history.change((messages) => takeOutcomes(messages, message)),
    transcript: (transcript, dropped) =>
      void history.change((messages, { removed, edited }) =>
        takeTranscript(messages, transcript, new Set([...dropped, ...removed]), new Set(edited)),
      ),
    cleared: () => void history.change(() => []),
    inspected: inspectors.tell,
    refused,
  };
}
