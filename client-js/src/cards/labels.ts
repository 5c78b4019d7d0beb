// What the panel and the cards show or speak, in English. Each file in languages/ has the same keys.

import type { ErrorCode } from "../base/errors.ts";
import type { RecordLabel } from "../lending/collections/wording/labels.ts";
import { CAUTIONS, LEAVE } from "../lending/questions.ts";
import { FRAME, type FrameLabel } from "./frame-labels.ts";
import type { SOURCE_LABELS } from "./sources/labels.ts";

/** A name in braces is filled in. */
const OWN = {
  welcome: "How can I help?",
  welcomeHint: "Ask a question, or say what you would like done.",
  conversation: "Conversation",
  earlier: "Show earlier messages",
  latest: "Go to the latest message",
  starters: "Suggested questions",
  elsewhere: "The messages of this thread are kept in another browser. You can still write here.",
  offline: "You are offline. What you send will go when you are back.",
  dismiss: "Dismiss",
  lower: "Show the page",
  raise: "Show the whole conversation",

  send: "Send",
  stop: "Stop",
  attach: "Attach a file",
  remove: "Remove {name}",
  wrongType: "{name} cannot be attached. Images (PNG, JPEG, GIF, WebP), PDFs and text can.",
  tooLarge: "{name} cannot be attached, since the files of a message may come to {size} MB.",
  unreadable: "{name} is empty, or could not be read.",

  you: "You",
  working: "Working",
  slow: "This is taking longer than usual.",
  reasoning: "Reasoning",
  image: "Image: {name}",
  copy: "Copy",
  copied: "Copied",
  notCopied: "This browser did not allow copying.",
  edit: "Edit",
  editing: "Edit what you wrote",
  editDrops:
    "Resending removes every message after this one. What was done is not undone, and stays on record.",
  resend: "Resend",
  cancel: "Cancel",
  rateUp: "Good reply",
  rateDown: "Bad reply",
  reasons: "What went wrong?",
  reasonWrong: "It is incorrect",
  reasonNotDone: "It did not do what I asked",
  reasonUnsafe: "It is unsafe",
  reasonOther: "Something else",
  confirm: "Confirm",
  decline: "Decline",
  leave: LEAVE.text as string,
  replace: "Change what you entered?",
  link: "Open this link to {place}?",
  linkCaution: "The assistant wrote this address itself. Whatever is in it is sent when you open it.",
  noteUnchanged: "Nothing was changed.",
  noteOnlyOpened: "A page was opened. Nothing was filtered, sorted or changed.",
  noteUnsent: "The form has not been submitted.",
  noteFigures: "Some figures in this reply are not from the app's data.",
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
  querying: "Look through the records",
  queried: "Looked through the records",
  updating: "Change records",
  creating: "Add records",
  removing: "Delete records",
  searching: "Search the help for “{query}”",
  searched: "Searched the help for “{query}”",
  notShown: "This could not be shown, so check your connection.",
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

export type Label = FrameLabel | keyof typeof OWN | keyof typeof CAUTIONS;

export const ENGLISH: Record<Label, string> = { ...FRAME, ...OWN, ...CAUTIONS };

/** Any that are left out stay in the page's language. `failures` replaces the sentence of each failure, by its code. */
export type PanelLabels = Partial<Record<Label | RecordLabel | keyof typeof SOURCE_LABELS, string>> & {
  failures?: Partial<Record<ErrorCode, string>>;
};

/** A number, a quoted name or the name of a setting. */
const FACT = /[\d"]|[A-Z]_[A-Z]/;

const filled = (text: string, values: Record<string, unknown>): string =>
  text.replace(/{(\w+)}/g, (whole, name) => String(values[name] ?? whole));

export class Words {
  readonly given: PanelLabels;
  readonly #translation: PanelLabels;

  constructor(given: PanelLabels = {}, translation: PanelLabels = {}) {
    this.given = given;
    this.#translation = translation;
  }

  readonly say = (label: Label, values: Record<string, unknown> = {}): string =>
    filled(this.given[label] ?? this.#translation[label] ?? ENGLISH[label], values);

  /** A translation has no place for the facts in a sentence, unless it says where, so the sentence then follows it. */
  failure({ code, message }: { code?: ErrorCode; message: string }): string {
    const [given, translated] = [this.given, this.#translation].map(
      ({ failures }) => code && failures?.[code],
    );
    const added = translated && !translated.includes("{") && FACT.test(message) ? " ({detail})" : "";
    const text = given ?? (translated ? translated + added : "{detail}");
    return filled(text, { detail: message, names: message.match(/"(\\.|[^"\\])*"/g)?.join(", ") ?? message });
  }
}
