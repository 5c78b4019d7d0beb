// The custom element: its properties, the launcher, and the frame around whatever is inside.

import {
  type CSSResultGroup,
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from "lit";
import { watchModals } from "../base/modal.ts";
import { FRAME } from "../cards/frame-labels.ts";
import type { PanelLabels } from "../cards/labels.ts";
import { followLanguage } from "../cards/language.ts";
import { createLendhand, type Lendhand } from "../client/client.ts";
import { drawButton, drawIcon, FRAME_PATHS } from "./frame-icons.ts";
import { frameStyles } from "./frame-styles.ts";
import { Loader } from "./loader.ts";
import { Perch } from "./perch.ts";
import { COMPOSER, type Frame, isComposing } from "./surface.ts";

/** Afterwards it is taken away, so that someone who reads through the page does not meet it twice. */
const ANNOUNCED_MS = 5_000;

export class LendhandPanel extends LitElement {
  static override properties: PropertyDeclarations = {
    url: {},
    user: {},
    credentials: {},
    lendPage: { type: Boolean, attribute: "lend-page" },
    help: {},
    open: { type: Boolean, reflect: true },
    mode: { reflect: true },
    theme: { reflect: true },
    client: { attribute: false },
    labels: { attribute: false },
  };
  static override styles: CSSResultGroup = frameStyles;

  /** The Worker's address. The default is the page's own origin. */
  declare url?: string;
  declare user?: string;
  /** `include` sends cookies to a Worker on another origin. */
  declare credentials?: RequestCredentials;
  /** Lends the rendered page. Without it nothing is read from the document for the model. */
  declare lendPage?: boolean;
  /** The address of an `llms.txt`, or those of help pages with spaces between. */
  declare help?: string;
  declare open?: boolean;
  /** The default is floating. A docked panel takes its place in the page's layout. */
  declare mode?: "floating" | "docked";
  /** The default follows the person's system. */
  declare theme?: "light" | "dark";
  /** In place of `url` and `user`, for a token or an app. */
  declare client?: Lendhand;
  declare labels?: PanelLabels;

  #labels: ReturnType<Frame["labels"]> = [];
  #loader?: Loader;
  /** All that is drawn. It is in the shadow root, unless a modal is open. */
  #root?: HTMLElement;
  #perch?: Perch;
  /** It only holds what another has drawn. */
  #isTwin = false;
  #listening?: AbortController;
  #announcement?: HTMLElement;
  /** Where the focus is to go after the next drawing, and where it was before that. */
  #wanted?: string;
  #focused?: Element | null;
  /** What had the focus before the shortcut took it. */
  #returnTo?: Element | null;
  #isDropping = false;

  readonly #frame: Frame = {
    element: this,
    labels: () => this.#labels,
    say: (label) => this.#labels[0]?.[label] ?? this.#labels[1]?.[label] ?? FRAME[label],
    changed: () => this.requestUpdate(),
    announce: (text) => this.#announce(text),
    focus: (selector) => {
      this.#wanted = selector;
      this.requestUpdate();
    },
    find: (selector) => this.#root?.querySelector<HTMLElement>(selector) ?? null,
    modal: () => this.#perch?.modal,
  };

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.#isTwin) return;
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    addEventListener("keydown", this.#shortcut, { signal });
    followLanguage(this, this.#translate, signal);
    watchModals(this.#look, signal);
    this.requestUpdate();
  }

  /** An element that is only being moved keeps its session. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#look();
      this.#unbind();
    });
  }

  protected override shouldUpdate(): boolean {
    return !this.#isTwin;
  }

  protected override willUpdate(changed: PropertyValues): void {
    this.#focused = (this.#root?.getRootNode() as ShadowRoot | undefined)?.activeElement;
    if (changed.has("labels")) this.#translate(this.#labels[1]);
    const settings = ["client", "lendPage", "help", ...(this.client ? [] : ["url", "user", "credentials"])];
    if (settings.some((name) => changed.has(name))) this.#unbind();
    if (!this.isConnected) return;
    const loader = this.#loader ?? this.#bind();
    // Nothing is fetched or connected until the panel has been opened in this tab.
    if (!loader || !(this.open || loader.memory.kept.isOpen !== undefined)) return;
    if (loader.memory.kept.isOpen !== !!this.open) loader.memory.keep({ isOpen: !!this.open });
    loader.start();
    loader.body?.willDraw();
  }

  protected override render(): TemplateResult {
    const { say } = this.#frame;
    const closer = drawButton("close", FRAME_PATHS.close, say("close"), () => this.#close());
    const unset = html`<header part="header"><h2>${say("title")}</h2>${closer}</header><p class="welcome">${say("noUser")}</p>`;
    return html`<div class="stand-in" ?hidden=${!(this.open && this.#perch?.modal)}></div>
      <div class="root" @click=${ONE_CLICK} @keydown=${this.#key} @keyup=${keepTyping} @keypress=${keepTyping}>
      <button type="button" class="launcher" part="launcher" ?hidden=${this.open} aria-label=${say("open")}
        title=${say("open")} aria-keyshortcuts="Control+/ Meta+/" @click=${() => this.#enter()}>${drawIcon("chat", FRAME_PATHS.chat)}</button>
      <aside class="panel" part="panel" ?hidden=${!this.open} ?data-lowered=${this.#loader?.body?.sheet.isLowered} aria-label=${say("title")}
        @dragover=${this.#drag} @dragleave=${this.#drag} @drop=${this.#drag}>
        ${this.#loader ? this.#loader.draw(closer) : unset}
        ${this.#isDropping ? html`<div class="dropping">${say("drop")}</div>` : nothing}
      </aside>
      <div class="announcer" aria-live="polite"></div>
    </div>`;
  }

  protected override updated(changed: PropertyValues): void {
    this.#root ??= this.renderRoot.querySelector(".root") as HTMLElement;
    this.#loader?.body?.drawn();
    const isLost = this.#focused && !(this.#focused.isConnected && this.#focused.checkVisibility());
    const wanted = this.#wanted ?? (isLost ? COMPOSER : undefined);
    this.#wanted = this.#focused = undefined;
    if (wanted) this.#focus(wanted);
    if (changed.has("open") && !!changed.get("open") !== !!this.open)
      this.dispatchEvent(
        new CustomEvent("lendhand-toggle", { detail: { open: !!this.open }, bubbles: true }),
      );
  }

  #bind(): Loader | undefined {
    const [user, url, credentials] = [
      this.user?.trim(),
      this.url ?? undefined,
      this.credentials ?? undefined,
    ];
    const client = this.client ?? (user && createLendhand({ url, user, credentials, threads: true }));
    if (!client) return undefined;
    this.#loader = new Loader(client, this.#frame);
    this.open ||= this.#loader.memory.kept.isOpen;
    return this.#loader;
  }

  #unbind(): void {
    this.#loader?.close();
    this.#loader = undefined;
  }

  readonly #translate = (translation?: PanelLabels): void => {
    this.#labels = [this.labels, translation];
    this.requestUpdate();
  };

  readonly #look = (): void => {
    if (!this.#root) return;
    const makeTwin = (): HTMLElement => {
      const twin = document.createElement(this.localName) as LendhandPanel;
      twin.#isTwin = true;
      return twin;
    };
    this.#perch ??= new Perch(this, makeTwin, this.#look);
    const hasMoved = this.#perch.place(this.#root);
    this.#loader?.body?.looked(hasMoved);
    if (hasMoved) this.requestUpdate();
  };

  /** On a touch screen the composer is passed over, unless it has the focus, since a keyboard would cover the chat. */
  #focus(selector: string): void {
    const { find } = this.#frame;
    const isSpared =
      selector === COMPOSER && matchMedia("(pointer: coarse)").matches && !find(`${COMPOSER}:focus`);
    const target = this.open
      ? ((isSpared ? null : find(selector)) ?? find(".log, .threads") ?? find("header button"))
      : find(".launcher");
    target?.focus({ preventScroll: selector === COMPOSER });
    if (target instanceof HTMLInputElement) target.select();
  }

  #enter(): void {
    this.open = true;
    this.#loader?.body?.show();
    this.#frame.focus(COMPOSER);
  }

  #close(): void {
    this.open = false;
    if (this.#returnTo instanceof HTMLElement) this.#returnTo.focus();
    this.#returnTo = undefined;
  }

  #announce(text: string): void {
    const line = Object.assign(document.createElement("p"), { textContent: text });
    this.#announcement?.remove();
    this.#announcement = text ? this.#frame.find(".announcer")?.appendChild(line) : undefined;
    setTimeout(() => line.remove(), ANNOUNCED_MS);
  }

  readonly #shortcut = (event: KeyboardEvent): void => {
    if (event.key !== "/" || !(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented)
      return;
    event.preventDefault();
    if (document.activeElement?.localName !== this.localName) this.#returnTo = document.activeElement;
    this.#look();
    this.#enter();
  };

  readonly #key = (event: KeyboardEvent): void => {
    keepTyping(event);
    if (event.key === "Escape" && this.open && !event.defaultPrevented && !isComposing(event)) this.#close();
  };

  readonly #drag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") this.#loader?.body?.attach(event.dataTransfer.files);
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
