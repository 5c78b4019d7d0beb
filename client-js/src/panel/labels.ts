// Every word that the panel shows or speaks, in English.

import type { ErrorCode } from "../base/errors.ts";

/** A name in braces is filled in. */
const ENGLISH = {
  title: "Assistant",
  open: "Open the assistant",
  close: "Close the assistant",
  welcome: "How can I help?",
  welcomeHint: "Ask a question, or say what you would like done.",
  conversation: "Conversation",
  earlier: "Show earlier messages",
  latest: "Go to the latest message",
  starters: "Suggested questions",
  elsewhere: "The messages of this thread are kept in another browser. You can still write here.",
  offline: "You are offline. What you send will go when you are back.",
  noUser: "The assistant has not been set up: it needs a user or a client.",
  dismiss: "Dismiss",

  message: "Message",
  placeholder: "Ask anything",
  send: "Send",
  stop: "Stop",
  attach: "Attach a file",
  remove: "Remove {name}",
  drop: "Drop to attach",
  wrongType: "{name} cannot be attached. Images (PNG, JPEG, GIF, WebP), PDFs and UTF-8 text can.",
  tooLarge: "{name} cannot be attached, since the files of a message may come to {size} MB.",
  unreadable: "{name} is empty, or could not be read.",

  you: "You",
  working: "Working",
  reasoning: "Reasoning",
  image: "Image: {name}",
  retry: "Retry",
  copy: "Copy",
  copied: "Copied",
  notCopied: "This browser did not allow copying.",
  edit: "Edit",
  editing: "Edit what you wrote",
  resend: "Resend",
  cancel: "Cancel",
  rateUp: "Good reply",
  rateDown: "Bad reply",
  confirm: "Confirm",
  decline: "Decline",
  leave: "Leave this page? What you have entered here is not saved.",
  misfit: "This draft does not fit the form, so ask for it again.",

  opening: "Open {page}",
  opened: "Opened {page}",
  filtering: "Filter to {values}",
  filtered: "Filtered to {values}",
  clearing: "Clear the filters",
  cleared: "Cleared the filters",
  sorting: "Sort by {field}, {direction}",
  sorted: "Sorted by {field}, {direction}",
  ascending: "ascending",
  descending: "descending",
  drafting: "Make a draft",
  drafted: "Made a draft",
  revising: "Revise the proposal",
  revised: "Revised the proposal",
  filling: "Fill in the form",
  filled: "Filled in the form",
  undo: "Undo",
  undoThis: "Undo: {line}",
  undone: "undone",
  undoRevision: "Undo the last revision",
  earlierDone: "done earlier",
  running: "running",
  asking: "waiting for you",
  waiting: "waiting in another tab",
  declined: "declined",
  refused: "refused",
  failed: "failed",
  unanswered: "not run",
  started: "started, and may have been done",
  byYou: "by you",

  threads: "Threads",
  newThread: "New thread",
  noThreads: "There are no threads yet.",
  untitled: "Untitled",
  archived: "Archived",
  older: "Older threads",
  threadTitle: "Thread title",
  rename: "Rename {title}",
  archive: "Archive {title}",
  restore: "Restore {title}",
  delete: "Delete {title}",
  deleteQuestion: "Delete “{title}” for good?",
  deleteYes: "Delete",
  deleteNo: "Keep",
};

export type Label = keyof typeof ENGLISH;

/** Any that are left out stay in English. `failures` replaces the sentence of each failure, by its code. */
export type PanelLabels = Partial<Record<Label, string>> & { failures?: Partial<Record<ErrorCode, string>> };

export class Words {
  readonly #given: PanelLabels;

  constructor(given: PanelLabels) {
    this.#given = given;
  }

  readonly say = (label: Label, values: Record<string, unknown> = {}): string =>
    (this.#given[label] ?? ENGLISH[label]).replace(/{(\w+)}/g, (whole, name) =>
      String(values[name] ?? whole),
    );

  failure({ code, message }: { code?: ErrorCode; message: string }): string {
    return (code && this.#given.failures?.[code]) ?? message;
  }
}
