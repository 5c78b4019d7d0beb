// The custom element: its properties, the launcher, and the keyboard and focus around whatever is inside.

import {
  type CSSResultGroup,
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from "lit";
import { createLendhand, type Lendhand } from "../client/client.ts";
import { Body } from "./body.ts";
import { contentStyles } from "./content-styles.ts";
import { FULL_SCREEN, frameStyles } from "./frame-styles.ts";
import { icon, iconButton } from "./icons.ts";
import { type PanelLabels, Words } from "./labels.ts";
import { Memory } from "./memory.ts";
import { COMPOSER, isComposing, type Surface } from "./surface.ts";

/** Afterwards it is taken away, so that someone who reads through the page does not meet it twice. */
const ANNOUNCED_MS = 5_000;

export class LendhandPanel extends LitElement {
  static override properties: PropertyDeclarations = {
    url: {},
    user: {},
    open: { type: Boolean, reflect: true },
    mode: { reflect: true },
    theme: { reflect: true },
    client: { attribute: false },
    labels: { attribute: false },
  };
  static override styles: CSSResultGroup = [frameStyles, contentStyles];

  /** The Worker's address. The default is the page's own origin. */
  declare url?: string;
  declare user?: string;
  declare open?: boolean;
  /** The default is floating. A docked panel takes its place in the page's layout. */
  declare mode?: "floating" | "docked";
  /** The default follows the person's system. */
  declare theme?: "light" | "dark";
  /** In place of `url` and `user`, for a token or an app. */
  declare client?: Lendhand;
  declare labels?: PanelLabels;

  #words = new Words({});
  #bound?: { client: Lendhand; memory: Memory; body?: Body };
  #listening?: AbortController;
  #announcement?: HTMLElement;
  /** Where the focus is to go after the next drawing, and where it was before that. */
  #wanted?: string;
  #focused?: Element | null;
  /** What had the focus before the shortcut took it. */
  #returnTo?: Element | null;
  #isDropping = false;

  readonly #surface: Surface = {
    element: this,
    words: () => this.#words,
    changed: () => this.requestUpdate(),
    announce: (text) => this.#announce(text),
    focus: (selector) => {
      this.#wanted = selector;
      this.requestUpdate();
    },
    show: () => {
      this.open = true;
      this.#bound?.body?.showLatest();
    },
    revealPage: () => matchMedia(FULL_SCREEN).matches && this.#close(),
  };

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listening = new AbortController();
    addEventListener("keydown", this.#shortcut, this.#listening);
    this.requestUpdate();
  }

  /** An element that is only being moved keeps its session. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
    queueMicrotask(() => this.isConnected || this.#unbind());
  }

  protected override willUpdate(changed: PropertyValues): void {
    this.#focused = this.shadowRoot?.activeElement;
    if (changed.has("labels")) this.#words = new Words(this.labels ?? {});
    if (changed.has("client") || (!this.client && (changed.has("url") || changed.has("user"))))
      this.#unbind();
    const bound = this.isConnected ? (this.#bound ?? this.#bind()) : undefined;
    if (!bound) return;
    const wasOpen = bound.memory.kept.isOpen;
    // Nothing is connected until the panel has been opened in this tab.
    if (this.open || wasOpen !== undefined)
      bound.body ??= new Body(bound.client, this.#surface, bound.memory);
    if (bound.body && wasOpen !== !!this.open) bound.memory.keep({ isOpen: !!this.open });
    bound.body?.willDraw();
  }

  protected override render(): TemplateResult {
    const { say } = this.#words;
    const closer = iconButton("close", say("close"), () => this.#close());
    const unset = html`<header part="header"><h2>${say("title")}</h2>${closer}</header><p class="welcome">${say("noUser")}</p>`;
    return html`<div class="root" @click=${ONE_CLICK} @keydown=${this.#key} @keyup=${keepTyping} @keypress=${keepTyping}>
      <button type="button" class="launcher" part="launcher" ?hidden=${this.open} aria-label=${say("open")}
        title=${say("open")} aria-keyshortcuts="Control+/ Meta+/" @click=${() => this.#enter()}>${icon("chat")}</button>
      <aside class="panel" part="panel" ?hidden=${!this.open} aria-label=${say("title")}
        @dragover=${this.#drag} @dragleave=${this.#drag} @drop=${this.#drag}>
        ${this.#bound?.body?.draw(closer) ?? unset}
        ${this.#isDropping ? html`<div class="dropping">${say("drop")}</div>` : nothing}
      </aside>
      <div class="announcer" aria-live="polite"></div>
    </div>`;
  }

  protected override updated(changed: PropertyValues): void {
    this.#bound?.body?.drawn();
    const isLost = this.#focused && !(this.#focused.isConnected && this.#focused.checkVisibility());
    const wanted = this.#wanted ?? (isLost ? COMPOSER : undefined);
    this.#wanted = this.#focused = undefined;
    if (wanted) this.#focus(wanted);
    if (changed.has("open") && !!changed.get("open") !== !!this.open)
      this.dispatchEvent(
        new CustomEvent("lendhand-toggle", { detail: { open: !!this.open }, bubbles: true }),
      );
  }

  #bind(): { client: Lendhand; memory: Memory; body?: Body } | undefined {
    const user = this.user?.trim();
    const client =
      this.client ?? (user && createLendhand({ url: this.url ?? undefined, user, threads: true }));
    if (!client) return undefined;
    this.#bound = { client, memory: new Memory(client.user) };
    this.open ||= this.#bound.memory.kept.isOpen;
    return this.#bound;
  }

  #unbind(): void {
    this.#bound?.body?.close();
    this.#bound = undefined;
  }

  /** On a touch screen the composer is passed over, unless it has the focus, since a keyboard would cover the chat. */
  #focus(selector: string): void {
    const find = (wanted: string): HTMLElement | null => this.renderRoot.querySelector<HTMLElement>(wanted);
    const isSpared =
      selector === COMPOSER && matchMedia("(pointer: coarse)").matches && !find(`${COMPOSER}:focus`);
    const target = this.open
      ? ((isSpared ? null : find(selector)) ?? find(".log, .threads"))
      : find(".launcher");
    target?.focus({ preventScroll: selector === COMPOSER });
    if (target instanceof HTMLInputElement) target.select();
  }

  #enter(): void {
    this.#surface.show();
    this.#surface.focus(COMPOSER);
  }

  #close(): void {
    this.open = false;
    if (this.#returnTo instanceof HTMLElement) this.#returnTo.focus();
    this.#returnTo = undefined;
  }

  #announce(text: string): void {
    const line = Object.assign(document.createElement("p"), { textContent: text });
    this.#announcement?.remove();
    this.#announcement = text ? this.renderRoot.querySelector(".announcer")?.appendChild(line) : undefined;
    setTimeout(() => line.remove(), ANNOUNCED_MS);
  }

  readonly #shortcut = (event: KeyboardEvent): void => {
    if (event.key !== "/" || !(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented)
      return;
    event.preventDefault();
    if (document.activeElement !== this) this.#returnTo = document.activeElement;
    this.#enter();
  };

  readonly #key = (event: KeyboardEvent): void => {
    keepTyping(event);
    if (event.key === "Escape" && this.open && !event.defaultPrevented && !isComposing(event)) this.#close();
  };

  readonly #drag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") this.#bound?.body?.attach(event.dataTransfer.files);
    this.#isDropping = event.type === "dragover";
    this.requestUpdate();
  };
}

/** The second click of a double click would land on whatever the first has put there. */
const ONE_CLICK = {
  capture: true,
  handleEvent(event: MouseEvent): void {
    if (event.detail < 2 || !(event.target as Element).closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  },
};

/** The page sees these keys come from the element and not from a text box, and would take them for its shortcuts. */
function keepTyping(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) && (event.target as Element).matches("textarea, input"))
    event.stopPropagation();
}
