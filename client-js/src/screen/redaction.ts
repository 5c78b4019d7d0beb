// Which fields are kept from the model.

import { REDACTED } from "./copier.ts";

const SECRET =
  /(password|passwd|passphrase|passcode|secret|token|credential|api ?key|(access|private|signing) ?key)s?\b|\b(pwd|jwt|otp|cvc|cvv|cookies?|authorization)\b/;
/** A cursor, which the model may need for the next page. */
const CURSOR = /\b(page|continuation) token$/;

export interface RedactionOptions {
  /** Fields to hide, by name, at any depth. Letter case, `_` and `-` make no difference. */
  redact?: string[];
  /** Fields to show, though they are named like a password, a token or a secret. */
  reveal?: string[];
}

function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().replace(/[^\p{L}]+/gu, " ");
}

function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

function isSecret(field: string, value: unknown): boolean {
  const words = wordsOf(field).trim();
  const isCount = typeof value === "number" && /\btokens\b|\bcount\b/.test(words);
  return SECRET.test(words) && !CURSOR.test(words) && typeof value !== "boolean" && !isCount;
}

export class Redaction {
  /** The fields that it has hidden so far. */
  readonly hidden: Set<string> = new Set();
  readonly #redact: Set<string>;
  readonly #reveal: Set<string>;
  readonly #hidesSecrets: boolean;

  constructor({ redact = [], reveal = [] }: RedactionOptions, hidesSecrets = true) {
    const names = (list: string[]): Set<string> =>
      new Set(list.flatMap((entry) => entry.split(",")).map(plainName));
    this.#redact = names(redact);
    this.#reveal = names(reveal);
    this.#hidesSecrets = hidesSecrets;
  }

  readonly hides = (field: string, value: unknown): boolean => {
    const name = plainName(field);
    const isHidden =
      (!!name && this.#redact.has(name)) ||
      (this.#hidesSecrets && !this.#reveal.has(name) && isSecret(field, value));
    if (isHidden) this.hidden.add(field);
    return isHidden;
  };

  /** A whole copy, as JSON. */
  readonly json = (value: unknown): string | undefined =>
    JSON.stringify(value, (field, inner) => (this.hides(field, inner) ? REDACTED : inner));

  copy(value: unknown): unknown {
    return JSON.parse(this.json(value) ?? "null");
  }
}
