// The rendered page as one more lender: it is read for the screen, and worked by `navigate`, `press` and the parts beside them.

import type { Schema, ToolSpec } from "../base/schemas.ts";
import type { Caution, View } from "../base/wire.ts";
import type { Feature, FeatureTool } from "../lending/feature.ts";
import { type Job, type Notes, Refused, type Work } from "../lending/job.ts";
import type { Lent, PageAction } from "../lending/lent.ts";
import type { Arrival, PageOwner, Reader, Standing, Watch } from "../lending/page.ts";
import type { ActiveQuery } from "../screen/merge.ts";
import {
  type Call,
  callOf,
  lastAsked,
  localOf,
  type Message,
  textOf,
  turnsCalls,
} from "../storage/messages.ts";
import { Aim } from "./aim.ts";
import { declaredBy } from "./declared.ts";
import { takeWord } from "./departure.ts";
import { findControl } from "./finding.ts";
import type { Found } from "./handles.ts";
import { hintOf, type Stage, stageAfter } from "./hint.ts";
import { isHarmless } from "./kinds.ts";
import type { LentPage } from "./lent-page.ts";
import { Menus } from "./menus.ts";
import { arrivedOutcome, type Fill, fillOf } from "./outcome.ts";
import { PARTS } from "./parts.ts";
import { isFile, press } from "./pressing.ts";
import { Readings, type WholeReading } from "./reading.ts";
import { isPressable, type Showing, showingOf, spellingsOf } from "./showing.ts";
import { looksTheSame, stillThere } from "./shown.ts";
import { isTickable } from "./values.ts";
import { PageWatch } from "./watch.ts";

const SUSPECTS_KEPT = 50;
const UNSEEN = "The page has been loaded again since you saw it, so this did not run.";

/** Its schema names no control, so that it is the same on every page. */
const PRESS: Omit<PageAction, "work"> = {
  name: "press",
  title: "Press",
  description: "Presses one of the page's buttons, to save a form or to act on a row.",
  input: {
    type: "object",
    properties: {
      control: { type: "string", description: "One of the page's buttons, exactly as it is listed." },
    },
    required: ["control"],
    additionalProperties: false,
  } as unknown as Schema<never>,
};

export class PageReader implements Reader {
  readonly #app: PageOwner;
  readonly #readings: Readings;
  readonly #menus = new Menus(() => this.#readings.forget());
  readonly #showings = new WeakMap<WholeReading, Showing>();
  readonly #lenders = new Set<() => Lent>();
  readonly #watches = new Map<string, PageWatch>();
  readonly #begun = new Set<string>();
  readonly #own: Lent;
  readonly #parts: Feature[];
  #suspects: Caution["values"] = [];
  /** The person's last. */
  #message = "";
  #stage: Stage = "asked";
  /** How this step's last fill went. */
  #fill?: Fill;
  /** What the model was last shown, and what it had been shown when it made this step's calls. */
  #shown?: WholeReading;
  #basis?: WholeReading;

  constructor(app: PageOwner) {
    this.#app = app;
    this.#readings = new Readings(
      () => app.redaction(),
      (element) => this.#menus.of(element)?.opener.row,
    );
    this.#own = {
      actions: [{ ...PRESS, work: (job) => this.#press(job) }],
      shown: () => {
        this.#shown = this.#readings.now();
      },
    };
    const page: LentPage = {
      app,
      read: () => this.#readings.now(),
      find: (control) =>
        stillThere(findControl(this.#seen().controls, control), this.#seen(), this.#readings.now()),
      lend: (read) => {
        this.#lenders.add(read);
        return () => void this.#lenders.delete(read);
      },
      settled: async () => void (await this.#readings.settled()),
    };
    this.#parts = PARTS.flatMap((lend) => lend(page) ?? []);
  }

  get lent(): Lent[] {
    return [this.#own, ...[...this.#lenders].map((read) => read())];
  }

  async prepare(messages: readonly Message[]): Promise<void> {
    this.#readings.expire();
    this.#fill = undefined;
    const asked = lastAsked(messages);
    this.#message = asked ? textOf(asked) : "";
    this.#stage = turnsCalls(messages).reduce<Stage>(
      (stage, part) => stageAfter(stage, callOf(part).name, localOf(part).isHarmless),
      "asked",
    );
    for (const part of this.#active) await part.prepare?.(messages);
  }

  tools(): FeatureTool[] {
    return this.#active.flatMap((part) => part.tools?.() ?? []);
  }

  specs(all: Record<string, ToolSpec>): Record<string, ToolSpec> {
    return this.#active.reduce((specs, part) => part.specs?.(specs) ?? specs, all);
  }

  view(view: View): View {
    if (!this.#app.reader) return view;
    const [{ addresses }, hint] = [this.#showing(), view.hint ?? this.#hint(view)];
    return this.#parts.reduce<View>((shown, part) => part.view?.(shown) ?? shown, {
      ...view,
      ...this.#app.redaction().copy({ addresses, hint }),
    });
  }

  queries(): ActiveQuery[] {
    return this.#showing().queries;
  }

  tables(): ActiveQuery[] {
    return this.#showing().tables();
  }

  beginStep(): void {
    this.#basis = this.#shown;
    this.#fill = undefined;
  }

  describe(call: Call): Notes | undefined {
    if (call.name !== "navigate" && call.name !== PRESS.name) return undefined;
    try {
      const control = this.#meant(call);
      const [title, harmless] = [
        this.#app.redaction().copy(control.handle),
        isHarmless(control) || undefined,
      ];
      const isOpening = call.name === "navigate" && harmless && !isFile(control);
      return isOpening ? { isHarmless: true, named: { to: title } } : { isHarmless: harmless, title };
    } catch {
      return undefined;
    }
  }

  readonly follow: Work = (job) => this.#press(job);

  watch(call: Call, standing: Standing): Watch {
    const { id, name, caution } = call;
    this.#stage = stageAfter(this.#stage, name, this.describe(call)?.isHarmless);
    this.#suspects = [...this.#suspects, ...(caution?.values ?? [])].slice(-SUSPECTS_KEPT);
    const watch = new PageWatch(id, standing, this.#readings.now().shadowRoots, () => {
      this.#watches.delete(id);
      // A call that only had the page drawn again gives no news, and its controls are those of the new drawing.
      if (
        watch.activity.hasChanged &&
        this.#shown &&
        this.#shown !== this.#readings.now() &&
        looksTheSame(this.#shown, this.#readings.now())
      )
        this.#shown = this.#readings.now();
    });
    this.#watches.set(id, watch);
    this.#begun.add(id);
    const hear = (outcome: object): void => {
      if (name === "fill-form") this.#fill = fillOf(outcome);
    };
    return { hear, settled: () => watch.settled(), end: () => watch.end() };
  }

  isMoving(): boolean {
    return [...this.#watches.values()].some(({ departure }) => departure.isOwn);
  }

  hasBegun(call: string): boolean {
    return this.#begun.has(call);
  }

  async arrival(calls: Call[]): Promise<Arrival | undefined> {
    const word = takeWord();
    if (!word || !calls.some(({ id }) => id === word.call)) return undefined;
    const [readiness, reading] = [await this.#readings.settled(true), this.#readings.now()];
    const outcome = arrivedOutcome(word.deed, reading);
    return {
      call: word.call,
      waiting: word.waiting,
      outcome: this.#app.redaction().copy(outcome),
      readiness,
    };
  }

  /** The parts go quiet with the rest once the page is no longer lent. */
  get #active(): Feature[] {
    return this.#app.reader ? this.#parts : [];
  }

  #showing(): Showing {
    const reading = this.#readings.now();
    const showing = this.#showings.get(reading) ?? showingOf(reading, declaredBy(this.#app));
    this.#showings.set(reading, showing);
    return showing;
  }

  /** What the app declares comes first, and a hint would draw the model away from it. */
  #hint({ meta }: View): string | undefined {
    const { collections, actions } = this.#app;
    const own = new Set(this.lent.flatMap((lent) => lent.actions ?? []).map((action) => action?.name));
    const isAlone = collections.length === 0 && [...actions.keys()].every((name) => own.has(name));
    if (!this.#message || !isAlone || (this.#fill ?? "whole") !== "whole") return undefined;
    const fields = Object.keys(Object(meta?.form).values ?? {});
    return hintOf(this.#stage, {
      message: this.#message,
      ...this.#showing(),
      reading: this.#readings.now(),
      fields,
    });
  }

  #seen(): WholeReading {
    if (!this.#basis) throw new Refused(UNSEEN);
    return this.#basis;
  }

  /** A link may be found on a page that has been loaded again, since its address says all that it does. */
  #meant({ name, input }: Call): Found {
    const { to, control } = Object(input);
    if (name !== "navigate") {
      if (typeof control !== "string")
        throw new Error("`control` has to be the name of one of the page's buttons.");
      const { controls } = this.#seen();
      const pressable = controls.filter(isPressable);
      const isNamed = ({ handle }: Found): boolean => handle === control;
      const ticks = pressable.some(isNamed)
        ? []
        : controls.filter((one) => isNamed(one) && isTickable(one.element));
      return findControl(ticks.length > 0 ? ticks : pressable, control);
    }
    const links = (this.#basis ?? this.#readings.now()).controls.filter(
      ({ path = "" }) => path && (path === to || spellingsOf(path).includes(to)),
    );
    const link = links.find(isHarmless) ?? links[0];
    if (!link) throw new Error(`This page has no link to ${to}.`);
    return link;
  }

  #press(job: Job): ReturnType<Work> {
    job.check();
    const aim = new Aim(this.#meant(job), this.#basis ?? this.#readings.now(), this.#readings, this.#menus);
    const [watch, read] = [this.#watches.get(job.id) as PageWatch, () => this.#readings.fresh()];
    return press(job, {
      app: this.#app,
      aim,
      watch,
      read,
      suspects: this.#suspects,
      isUnfilled: this.#fill === "short",
    });
  }
}
