// The one step that hides things from the model. All that leaves the page goes through it.

import { isRecord } from "../base/json.ts";
import { DATA_URL, plain, REDACTED } from "./copier.ts";
import { isSecretField, isSecretLabel, withoutSecrets } from "./secrets.ts";

/** The fields of a pair such as `{ name: "API_KEY", value: "…" }`. */
const LABELS = ["name", "key", "label", "field", "header", "Name", "Key"];
const VALUE = /^(value|val|data|content)$/i;
/** A record's id may look like a card's number by chance, and the model needs it. */
const ID = /^(?!.*card)(id|.*[_-]id)$|^(?!.*[cC]ard).*[a-z]I[dD]$/;
const LABEL_CHARS = 80;

export interface RedactionOptions {
  /** Fields to hide, by name, at any depth. Letter case, `_` and `-` make no difference. */
  redact?: string[];
  /** Fields to show, though they are named or shaped like a secret. */
  reveal?: string[];
}

function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

export class Redaction {
  /** The fields that it has hidden so far, wholly or in part. */
  readonly hidden: Set<string> = new Set();
  readonly #redact: Set<string>;
  readonly #reveal: Set<string>;

  constructor({ redact = [], reveal = [] }: RedactionOptions) {
    const names = (list: string[]): Set<string> =>
      new Set(
        list
          .flatMap((entry) => entry.split(","))
          .map(plainName)
          .filter(Boolean),
      );
    this.#redact = names(redact);
    this.#reveal = names(reveal);
  }

  /** Whether a field is hidden by its name. */
  readonly hides = (field: string, value: unknown, isSecret: typeof isSecretField = isSecretField): boolean =>
    this.#redact.has(plainName(field)) || (!this.#reveal.has(plainName(field)) && isSecret(field, value));

  /** What the model is shown of one value in a record or a list. What is inside it is not looked at. */
  readonly shown = (field: string, given: unknown, holder?: unknown): unknown => {
    const value = plain(given);
    const shown = this.#isHidden(field, value, holder) ? REDACTED : this.#byShape(field, value);
    if (!Object.is(shown, value)) this.hidden.add(Array.isArray(holder) ? "items of lists" : field);
    return shown;
  };

  /** A whole copy, as JSON. */
  readonly json = (value: unknown): string | undefined => {
    const { shown } = this;
    return JSON.stringify(value, function (this: Record<string, unknown>, field: string) {
      return shown(field, this[field], this);
    });
  };

  copy<T>(value: T): T {
    return value === undefined ? value : JSON.parse(this.json(value) ?? "null");
  }

  #isHidden(field: string, value: unknown, holder: unknown): boolean {
    const labels = isRecord(holder) && VALUE.test(field) ? LABELS.map((key) => holder[key]) : [];
    const hidesPair = (label: unknown): boolean =>
      typeof label === "string" && label.length <= LABEL_CHARS && this.hides(label, value, isSecretLabel);
    return this.hides(field, value) || labels.some(hidesPair);
  }

  #byShape(field: string, value: unknown): unknown {
    const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
    const isId = /^\d+$/.test(text) && ID.test(field);
    if (text.length < 5 || isId || DATA_URL.test(text) || this.#reveal.has(plainName(field))) return value;
    const kept = withoutSecrets(text, (name, inner) => this.hides(name, inner));
    return kept === text ? value : kept;
  }
}
