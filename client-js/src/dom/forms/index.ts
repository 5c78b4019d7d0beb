// `fill-form` for whatever controls the page has, but for those of a form that the host has lent itself.

import { sleep } from "../../base/sleep.ts";
import type { Feature } from "../../lending/feature.ts";
import { isLocked } from "../../lending/forms/controls.ts";
import type { Field } from "../../lending/forms/field.ts";
import { type FormLent, LentForm, undoAction } from "../../lending/forms/form.ts";
import type { Lent, PageAction } from "../../lending/lent.ts";
import type { LentPage, Reading } from "../lent-page.ts";
import { closest } from "../tree.ts";
import { Edits } from "./edits.ts";
import { fieldOf } from "./fields.ts";
import { type Groups, groupsOf } from "./groups.ts";
import { savingQuestion } from "./labels.ts";
import { buttonAfter, formOf, hasButton, isLookup } from "./saving.ts";

const DESCRIPTION =
  "Types in, ticks or chooses in the page's fields. Give only those to change. It submits nothing.";
/** For a page that puts a value right, or back, a moment after it has changed. */
const SETTLE_MS = 50;

/** What is entered in it would be lost by leaving the page. */
const isWork = ({ elements: [first], savesAtOnce }: Field): boolean =>
  !!first && !savesAtOnce && !isLookup(first) && hasButton(first);

const nothingToUndo = (key: string): PageAction => ({
  ...undoAction(key),
  runForAssistant: () => Promise.reject(new Error("No field holds anything that you filled in.")),
});

class PageForms {
  readonly #page: LentPage;
  readonly #edits = new Edits();
  readonly #form: LentForm;
  #known?: Groups & { reading: Reading; forms: number };
  #isAskingHost = false;
  #isGlancing = false;

  constructor(page: LentPage) {
    this.#page = page;
    const adapter = { fields: () => this.#fields(), settled: () => sleep(SETTLE_MS), savingQuestion };
    this.#form = new LentForm(adapter, page.app.redaction());
  }

  /** It is asked for whenever the app draws its commands, so it reads the page only for what a model is shown. */
  lent(): Lent {
    if (this.#isAskingHost) return {};
    const isTaken = this.#hosts().some(({ actions = [] }) =>
      actions.some((one) => one?.name === "fill-form"),
    );
    const [form, key] = [this.#form, isTaken ? "page-form" : "form"];
    const { actions: [fill, undo] = [], shown, undoOf } = form.lent(key, DESCRIPTION);
    return {
      // A tool that came after each fill would change the start of the next request, and tempt a small model.
      actions: this.#known?.groups.some(({ elements }) => !isLocked(elements))
        ? [fill, undo ?? nothingToUndo(key)]
        : [],
      meta: {
        [key]: () => {
          const { groups, left } = this.groups();
          return groups.length > 0 ? { ...form.describe(), fieldsNotListed: left || undefined } : undefined;
        },
      },
      shown,
      undoOf,
      get unsaved() {
        return form.unsaved.some(isWork);
      },
    };
  }

  groups(): Groups {
    if (this.#isGlancing && this.#known) return this.#known;
    const [reading, forms] = [
      this.#page.read(),
      this.#hosts().filter((lent): lent is FormLent => "controls" in lent),
    ];
    if (this.#known?.reading !== reading || this.#known.forms !== forms.length) {
      const covered = new Set(forms.flatMap((form) => form.controls()).map((own) => formOf(own) ?? own));
      const groups = groupsOf(reading, (element) => covered.has(formOf(element) ?? element));
      this.#known = { ...groups, reading, forms: forms.length };
    }
    return this.#known;
  }

  listen(): void {
    // After the page's own handlers, which may change other fields.
    const refresh = (): void => void setTimeout(() => this.#glance(this.#form.refresh));
    for (const type of ["input", "change"]) addEventListener(type, this.#edits.hear, true);
    for (const type of ["input", "change", "click", "keyup", "reset"]) addEventListener(type, refresh, true);
    addEventListener("submit", ({ target }) => this.#save((element) => formOf(element) === target), true);
    const pressed = (event: Event): void => {
      const [target] = event.composedPath();
      const button = target instanceof Element && closest(target, "button, [role=button], [type=submit]");
      if (button && !formOf(button))
        void this.#save((element) => !formOf(element) && buttonAfter(element) === button);
    };
    addEventListener("click", pressed, true);
  }

  /** What the page takes without complaint is saved. */
  async #save(isSent: (element: HTMLElement) => boolean): Promise<void> {
    const fields = this.#form.isBusy ? [] : this.#glance(() => this.#form.unsaved);
    const sent = new Set(fields.filter(({ elements }) => elements.some(isSent)).map(({ name }) => name));
    if (sent.size === 0) return;
    await this.#page.settled();
    if (!this.#fields().some(({ name, error }) => error && sent.has(name)))
      this.#form.accept(({ name }) => sent.has(name));
  }

  /** With the controls that were last found, since a key that the person presses must not cost a reading of the page. */
  #glance<Result>(look: () => Result): Result {
    this.#isGlancing = true;
    try {
      return look();
    } finally {
      this.#isGlancing = false;
    }
  }

  #fields(): Field[] {
    const { groups, optionName } = this.groups();
    const current = (key: string) => () => this.groups().groups.find((group) => group.key === key);
    return groups
      .filter(({ elements }) => elements[0]?.isConnected)
      .map((group) => fieldOf(group, optionName, this.#edits, current(group.key)));
  }

  /** The app asks every lender, this one too. */
  #hosts(): Lent[] {
    this.#isAskingHost = true;
    try {
      return this.#page.app.lent;
    } finally {
      this.#isAskingHost = false;
    }
  }
}

export function lendForms(page: LentPage): Feature {
  const forms = new PageForms(page);
  page.lend(() => forms.lent());
  forms.listen();
  return { prepare: async () => void forms.groups() };
}
