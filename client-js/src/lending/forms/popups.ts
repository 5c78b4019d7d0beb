// Picks from the list that a combobox opens.

import { sleep } from "../../base/sleep.ts";
import { distinct, findOption, noSuchOption, type Option, plain, SUGGESTED } from "./choices.ts";
import { arrive, changed, click, dismiss, drawn, leave, pressKey, write } from "./events.ts";
import { type Entered, isBlank } from "./field.ts";

/** jQuery UI and Ant Design give their options no role. The latter has others, of no size, for screen readers. */
const OPTIONS =
  "[role=option]:not(.ant-select-dropdown *), .ui-autocomplete .ui-menu-item, .ant-select-item-option";
const POLL_MS = 25;
const OPEN_MS = 500;
/** For options that are fetched, after a pause in the typing. */
const SEARCH_MS = 2_000;
const SCROLL_MS = 10_000;

export type Namer = (element: HTMLElement) => string;

export interface Listed extends Option {
  element: HTMLElement;
}

export const isOn = (element: Element): boolean =>
  element.matches(":checked, [aria-checked=true], [aria-selected=true], .ant-select-item-option-selected");

export function optionsOf(elements: HTMLElement[], nameOf: Namer): Listed[] {
  const option = (element: HTMLElement): Listed => {
    const text = nameOf(element);
    return { element, text, value: element.getAttribute("value") ?? element.dataset.value ?? text };
  };
  return distinct(elements.map(option));
}

export const isOpenTo = ({ element }: Listed): boolean => !element.matches(":disabled, [aria-disabled=true]");

async function until(isSo: () => unknown, ms: number): Promise<void> {
  await drawn();
  for (const deadline = Date.now() + ms; !isSo() && Date.now() < deadline; ) await sleep(POLL_MS);
}

export class Popup {
  readonly #box: HTMLElement;
  readonly #nameOf: Namer;
  /** The options that it shows as chosen, if it takes several. */
  readonly #chips: string[];
  /** Options that were on screen before, and so are another list's. */
  readonly #others: Set<HTMLElement>;

  constructor(box: HTMLElement, nameOf: Namer, chips: string[]) {
    this.#box = box;
    this.#chips = chips;
    this.#nameOf = nameOf;
    this.#others = new Set(this.#visible(this.#roots));
  }

  /** Leaves exactly the wanted options chosen, and gives their texts. `held` is the text that the box shows. */
  async pick(wanted: unknown, held: string): Promise<Entered> {
    const box = this.#box;
    arrive(box);
    try {
      if (!isBlank(wanted) || this.#isMany || !(box instanceof HTMLInputElement))
        return await this.#pick(wanted, held);
      write(box, "");
      return {};
    } finally {
      await this.#close();
      // A list hides the rest of the page until it has faded away.
      await until(() => !box.closest("[aria-hidden=true]"), SEARCH_MS);
      if (box instanceof HTMLInputElement) changed(box);
      leave(box);
      await drawn();
      if (box instanceof HTMLInputElement) await dismiss(box);
    }
  }

  async #pick(wanted: unknown, held: string): Promise<Entered> {
    await this.#open();
    const isSilent = !this.#options[0]?.element.closest("[aria-multiselectable]");
    const mayBeMany = this.#isMany || this.#search || (isSilent && this.#box instanceof HTMLInputElement);
    if (Array.isArray(wanted) && wanted.length > 0 && !mayBeMany) throw new Error("It takes one option.");
    if (this.#isMany || (Array.isArray(wanted) && wanted.length > 0))
      return { picked: await this.#pickSeveral(wanted) };
    const [before, text] = [this.#options, isBlank(wanted) ? "" : String(wanted)];
    // Where no option stands for none, choosing the chosen one again may take it back.
    const option = text ? await this.#find(text) : (findOption(before, "") ?? findOption(before, held));
    if (option && (!text || plain(option.text) !== plain(held) || this.#search === this.#box))
      await this.#choose(option);
    if (option || !text) return { picked: text && option?.text };
    const suggested = this.#options.slice(0, SUGGESTED).map((one) => one.text);
    if (await this.#keeps(text)) return { suggested };
    throw noSuchOption(before.length > 0 ? before : this.#options, text);
  }

  async #pickSeveral(wanted: unknown): Promise<string[]> {
    const before = this.#options;
    const isOne = typeof wanted === "string" && findOption(before, wanted);
    const names = typeof wanted === "string" && !isOne ? wanted.split(/\s*,\s*/) : [wanted].flat();
    const picked: string[] = [];
    for (const name of names.filter((one) => !isBlank(one))) {
      // Some lists leave out what is chosen.
      const chip = this.#chips.find((text) => plain(text) === plain(name));
      if (chip) {
        picked.push(chip);
        continue;
      }
      // A list that does not say whether it takes several stays open if it does.
      if (picked.length > 0 && !this.#isMany && !this.#search && this.#box.ariaExpanded !== "true") break;
      await this.#open();
      const option = await this.#find(String(name));
      if (!option) throw noSuchOption(before, name);
      picked.push(option.text);
      if (!this.#isMany || !isOn(option.element)) await this.#choose(option);
    }
    for (const { text } of this.#isMany ? before : []) {
      const isUnwanted = (option: Listed): boolean => option.text === text && isOn(option.element);
      if (picked.includes(text) || !before.some(isUnwanted)) continue;
      await this.#open();
      const unwanted = this.#options.find(isUnwanted);
      if (unwanted) await this.#choose(unwanted);
    }
    return picked;
  }

  /** Whether the box only suggests, and takes any text. One that does not puts its own back when it is left. */
  async #keeps(text: string): Promise<boolean> {
    if (this.#search !== this.#box) return false;
    leave(this.#box);
    await sleep(POLL_MS);
    await drawn();
    return this.#search.value === text;
  }

  async #open(): Promise<void> {
    const isOpen = (): boolean => this.#options.length > 0 || this.#box.ariaExpanded === "true";
    if (this.#box.ariaExpanded !== "false" && isOpen()) return;
    click(this.#box);
    // A box for typing in may show nothing until there is a text.
    await until(isOpen, this.#search ? 0 : OPEN_MS);
    if (!isOpen()) pressKey(this.#box, "ArrowDown");
    await until(() => this.#options.length > 0 || this.#search, SEARCH_MS);
  }

  async #find(text: string): Promise<Listed | undefined> {
    const exact = (): Listed | undefined =>
      this.#options.find((option) => plain(option.text) === plain(text));
    const search = this.#search;
    if (search && !exact()) {
      write(search, text);
      await until(() => this.#match(text), SEARCH_MS);
    }
    if (!search && !exact()) await this.#scrollUntil(exact);
    return this.#match(text);
  }

  /** A long list may draw only the options that are in view. */
  async #scrollUntil(isFound: () => unknown): Promise<void> {
    const options = this.#options;
    let pane = options[0]?.element.parentElement;
    const scrolls = (one: HTMLElement): boolean =>
      getComputedStyle(one).overflowY !== "visible" && one.scrollHeight > one.clientHeight;
    while (pane && !scrolls(pane)) pane = pane.parentElement;
    const drawnHeight = options.reduce((sum, { element }) => sum + element.offsetHeight, 0);
    if (!pane || pane.contains(this.#box) || pane.scrollHeight < drawnHeight + pane.clientHeight / 2) return;
    const deadline = Date.now() + SCROLL_MS;
    for (
      let top = 0;
      !isFound() && top < pane.scrollHeight && Date.now() < deadline;
      top += pane.clientHeight
    ) {
      pane.scrollTo({ top, behavior: "instant" });
      await sleep(2 * POLL_MS);
    }
  }

  /** A search may also find its one option by a code, as "NRT" finds "Tokyo (NRT)". */
  #match(text: string): Listed | undefined {
    const options = this.#options;
    const coded = options.filter((option) => plain(option.text).includes(`(${plain(text)})`));
    return findOption(options, text) ?? (coded.length === 1 ? coded[0] : undefined);
  }

  async #choose({ element }: Listed): Promise<void> {
    click(element);
    await drawn();
  }

  /** Escape would close a dialog around the box, unless the list is a layer over that, as a button's is. */
  async #close(): Promise<void> {
    if (this.#box.ariaExpanded !== "true" || this.#box instanceof HTMLInputElement) return;
    pressKey(this.#search ?? this.#options[0]?.element ?? this.#box, "Escape");
    await until(() => this.#box.ariaExpanded !== "true", OPEN_MS);
  }

  get #roots(): (Document | ShadowRoot)[] {
    return [...new Set([this.#box.getRootNode() as ShadowRoot, document])];
  }

  get #lists(): HTMLElement[] {
    const ids = ["aria-controls", "aria-owns"].flatMap(
      (name) => this.#box.getAttribute(name)?.split(" ") ?? [],
    );
    return ids.flatMap((id) => this.#roots.flatMap((root) => root.getElementById?.(id) ?? []));
  }

  get #options(): Listed[] {
    const own = this.#visible(this.#lists);
    const elements = own[0] ? own : this.#visible(this.#roots).filter((one) => !this.#others.has(one));
    return optionsOf(elements, this.#nameOf).filter(isOpenTo);
  }

  get #isMany(): boolean {
    return this.#chips.length > 0 || !!this.#options[0]?.element.closest("[aria-multiselectable=true]");
  }

  /** Where typing narrows the options. */
  get #search(): HTMLInputElement | undefined {
    if (this.#box instanceof HTMLInputElement)
      return this.#box.readOnly || this.#box.inputMode === "none" ? undefined : this.#box;
    const inputs = this.#lists.flatMap((list) => [...list.querySelectorAll("input")]);
    return inputs.find(({ type }) => type === "text" || type === "search");
  }

  #visible(roots: ParentNode[]): HTMLElement[] {
    const all = roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(OPTIONS)]);
    return all.filter((option) => option.checkVisibility({ visibilityProperty: true }));
  }
}
