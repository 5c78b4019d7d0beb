// The thread that the panel has open: its session, and all that the person can do to it.

import type { CallPart, FilePart, Part, UIMessage } from "../base/ui-message.ts";
import type { FeedbackReason, Rating } from "../base/wire.ts";
import { notesOf } from "../cards/reply-notes.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { appOf } from "../conversation/services.ts";
import { Session } from "../conversation/session.ts";
import type { SessionState } from "../conversation/view.ts";
import type { AppState } from "../lending/app.ts";
import type { Keeper } from "../lending/keeper.ts";
import { approvalOf } from "../lending/questions.ts";
import { callOf, isApproval, isCall, localOf, policyOf, readNote, textOf } from "../storage/messages.ts";
import { outcomeOf } from "../storage/outcome.ts";
import { sendFeedback, turnOf } from "../transport/feedback.ts";
import { spoken } from "./markdown.ts";
import { Questions } from "./questions.ts";
import type { Surface } from "./surface.ts";

const SLOW_MS = 8_000;
/** A page does not say when its filters or its form have changed. */
const UNDO_WATCH_MS = 400;

export interface PanelFeedback {
  rating: Rating;
  /** A thumbs down is told at once, and again if the person then says why. */
  reason?: FeedbackReason;
  /** The turn's id in the Worker's log. */
  turn: string;
  thread: string;
  message: UIMessage;
}

function isRevision(part: Part): boolean {
  return part.type === "tool-revise-proposal" && outcomeOf(part) === "done";
}

/** What came of it is in the panel, so there is no page to make way for. A host's own `search` has a title. */
function isShownHere(part: CallPart): boolean {
  return (
    part.type === "tool-generate" || !!localOf(part).detail || (part.type === "tool-search" && !part.title)
  );
}

export class Conversation {
  readonly thread: string;
  readonly app: AppState | undefined;
  readonly questions: Questions;
  /** Nothing has come of the open turn for a while. */
  isSlow = false;
  readonly closing: AbortController = new AbortController();
  readonly #client: Lendhand;
  readonly #surface: Surface;
  readonly #session: Session;
  readonly #unsubscribe: () => void;
  #before: SessionState;
  /** The calls that wait for approval. */
  #approvals = new Set<string>();
  /** Whether the page can take each drawn call back. Asking it at every drawing would be slow. */
  readonly #undoable = new Map<CallPart, boolean>();
  readonly #watch = setInterval(() => this.#watchUndos(), UNDO_WATCH_MS);
  #slowTimer?: ReturnType<typeof setTimeout>;

  constructor(client: Lendhand, thread: string, surface: Surface) {
    this.thread = thread;
    this.app = appOf(internalsOf(client));
    this.questions = new Questions(surface);
    this.#client = client;
    this.#surface = surface;
    this.#session = new Session(internalsOf(client), thread, {
      system: () => undefined,
      tools: () => ({}),
      runner: {
        ask: async (question, call) => !!(await this.questions.ask(call, question)),
        run: async () => {},
      },
    });
    this.#before = this.#session.state;
    this.#unsubscribe = this.#session.subscribe((state) => this.#hear(state));
  }

  get state(): SessionState {
    return this.#session.state;
  }

  get keeper(): Keeper {
    return this.#session.keeper;
  }

  /** One of the assistant's calls is running in the page. */
  get isActing(): boolean {
    return this.state.calls.some(({ id }) => !this.questions.has(id));
  }

  /** The session goes first, so that an open question is not taken for a no. */
  close(): void {
    this.#unsubscribe();
    this.closing.abort();
    clearInterval(this.#watch);
    clearTimeout(this.#slowTimer);
    setTimeout(() => {
      for (const id of this.questions.ids) this.questions.withdraw(id);
    });
  }

  /** For another thread. A reply that is under way goes on. */
  leave(): void {
    this.#session.leave();
    this.close();
  }

  /** The page may have changed. */
  lookAgain(): void {
    this.#undoable.clear();
    this.#surface.changed();
  }

  /** The page's data, as the model is shown it. A page that cannot be read is reported when a message is sent. */
  shown(): unknown {
    try {
      return this.app?.page().view;
    } catch {
      return undefined;
    }
  }

  /** What takes a call back, if anything can now. A revision that the page cannot take back is left to the assistant. */
  undoOf(part: CallPart): (() => void) | undefined {
    const { messages, isBusy } = this.state;
    if (localOf(part).undo && !this.#undoable.has(part))
      this.#undoable.set(part, !!this.#session.undoOf(part));
    if (this.#undoable.get(part)) return () => this.#begin(this.#undo(part));
    if (!isRevision(part) || isBusy || localOf(part).isUndone) return undefined;
    const isLast =
      messages.findLast(({ parts }) => parts.some(isRevision))?.parts.findLast(isRevision) === part;
    return isLast
      ? () => this.state.isBusy || this.send(this.#surface.words().say("undoRevision"))
      : undefined;
  }

  send(text: string, files: FilePart[] = []): void {
    this.#begin(this.#session.sendMessage(text ? { text, files } : { files }));
  }

  /** Drops all that came after it. Its files stay. */
  resend({ id, parts }: UIMessage, text: string): void {
    const kept = parts.filter(({ type }) => type !== "text");
    this.#begin(this.#session.sendMessage({ messageId: id, parts: [...kept, { type: "text", text }] }));
  }

  retry(): void {
    if (!this.state.isBusy) this.#begin(this.#session.regenerate());
  }

  stop(): void {
    void this.#session.stop();
  }

  /** It is stored with the message once the Worker has it. */
  async rate(message: UIMessage, rating: Rating, reason?: FeedbackReason): Promise<void> {
    const { endpoint, report } = internalsOf(this.#client);
    const turn = turnOf(this.state.messages, message.id);
    const before = Object(message.metadata);
    if (!turn || (before.rating === rating && (!reason || before.reason === reason))) return;
    const detail: PanelFeedback = { rating, reason, turn, thread: this.thread, message };
    this.#surface.element.dispatchEvent(
      new CustomEvent("lendhand-feedback", { detail, bubbles: true, composed: true }),
    );
    const rated = (one: UIMessage): UIMessage =>
      one.id === message.id ? { ...one, metadata: { ...Object(one.metadata), rating, reason } } : one;
    await sendFeedback(endpoint, { turn, rating, reason }).then(
      () => this.#session.setMessages((messages) => messages.map(rated)),
      report,
    );
  }

  async #undo(part: CallPart): Promise<void> {
    const undo = this.#session.undoOf(part);
    this.#surface.revealPage();
    await undo?.();
    if (undo) this.#surface.announce(this.#surface.words().say("undone"));
    this.lookAgain();
  }

  #watchUndos(): void {
    const isStale = ([part, was]: [CallPart, boolean]): boolean => was !== !!this.#session.undoOf(part);
    if (this.#surface.element.hasAttribute("open") && [...this.#undoable].some(isStale)) this.lookAgain();
  }

  /** The last call of the latest messages that has changed something. */
  #lastChange({ messages }: SessionState): string | undefined {
    const isChange = (part: CallPart): boolean =>
      outcomeOf(part) === "done" &&
      !policyOf(part).isRead &&
      !isShownHere(part) &&
      !this.app?.lookup(callOf(part).name);
    return messages
      .slice(-2)
      .flatMap(({ parts }) => parts.filter(isCall))
      .findLast(isChange)?.toolCallId;
  }

  #begin(sending: Promise<void>): void {
    sending.catch(internalsOf(this.#client).report);
  }

  #hear(state: SessionState): void {
    const before = this.#before;
    this.#before = state;
    for (const { id } of before.calls)
      if (!state.calls.some((call) => call.id === id)) this.questions.withdraw(id);
    this.#askApprovals();
    const change = this.app && before.isBusy && this.#lastChange(state);
    if (change && change !== this.#lastChange(before) && this.questions.ids.length === 0)
      this.#surface.revealPage();
    if (before.isBusy && !state.isBusy) this.#announceReply();
    this.isSlow = false;
    clearTimeout(this.#slowTimer);
    if (state.isBusy) this.#slowTimer = setTimeout(this.#slowed, SLOW_MS);
    this.#surface.changed();
  }

  readonly #slowed = (): void => {
    this.isSlow = true;
    this.#surface.changed();
  };

  /** A card comes and goes with its part, which another tab may answer. */
  #askApprovals(): void {
    const { messages, isBusy } = this.state;
    const open = isBusy
      ? (messages.findLast(({ parts }) => parts.some(isCall))?.parts.filter(isApproval) ?? [])
      : [];
    const before = this.#approvals;
    this.#approvals = new Set(open.map(({ toolCallId }) => toolCallId));
    for (const id of before) if (!this.#approvals.has(id)) this.questions.withdraw(id);
    for (const part of open.filter(({ toolCallId }) => !before.has(toolCallId))) {
      const { id } = part.approval;
      void this.questions
        .ask(part.toolCallId, approvalOf(callOf(part).name, part.input, part.approval))
        .then((approved) =>
          approved === undefined ? undefined : this.#session.addToolApprovalResponse({ id, approved }),
        );
    }
  }

  /** Once, when the turn is over. A failure is an alert, and speaks for itself. */
  #announceReply(): void {
    const [{ messages }, words] = [this.state, this.#surface.words()];
    const replies = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
    const note = readNote(replies.at(-1)?.parts.at(-1));
    const notes = notesOf(replies.at(-1)?.metadata, words);
    const text = spoken([...replies.map(textOf), ...notes].join("\n\n"));
    this.#surface.announce(note ? `${text} ${words.failure(note)}` : text);
  }
}
