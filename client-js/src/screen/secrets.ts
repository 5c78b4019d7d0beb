// Knows a secret by the name of its field, or by its shape.

import { REDACTED } from "./copier.ts";

const NAMES =
  "(password|passwd|passphrase|passcode|secret|token|credential|api ?key|(access|private|signing) ?key)s?|\\b(pwd|jwt|otp|cvc|cvv|cookies?|authorization)";
const HAS_NAME = new RegExp(`(${NAMES})\\b`);
const ENDS_IN_NAME = new RegExp(`(${NAMES})$`);
/** A cursor, which the model may need for the next page. */
const CURSOR = /\b(page|continuation) token$/;

const KEYS = [
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/,
  /(sk-(?=[\w-]{0,40}[A-Z\d]\w{15})|[sr]k_(live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza)[\w-]{16,}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /Bearer (?=[\w.~+/-]{0,40}\d)[\w.~+/-]{16,}=*/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(-----END [A-Z ]{0,30}-----|$)/,
];
const KEY = new RegExp(`(?<![\\w-])(${KEYS.map(({ source }) => source).join("|")})`, "g");
const PASSWORD_IN_ADDRESS = /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g;
const ASSIGNED = /(?<![\w-])([\w-]{3,40})=([^\s&#;"']+)/g;
/** Not a part of a longer id, of a fraction or of an IBAN. */
const DIGITS =
  /(?<![\w-])(?=\d{4})(?<!\d\.|[A-Z]{2}\d\d (?:\w{4} ){0,4})(?:\d{14,16}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![\w-])/g;
/** The openings and lengths that card networks issue. One number in ten passes the check digit alone. */
const CARD = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|36\d{12})$/;

function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
}

export function isSecretField(field: string, value: unknown): boolean {
  const words = wordsOf(field);
  const isCount = typeof value === "number" && /\btokens\b|\bcount\b/.test(words);
  return HAS_NAME.test(words) && !CURSOR.test(words) && typeof value !== "boolean" && !isCount;
}

/** For a name that is data, and so may be a heading such as "Password resets". */
export function isSecretLabel(label: string, value: unknown): boolean {
  return isSecretField(label, value) && (!label.includes(" ") || ENDS_IN_NAME.test(wordsOf(label)));
}

function isCard(written: string): boolean {
  const digits = written.replace(/\D/g, "");
  const weighed = [...digits]
    .reverse()
    .map((digit, at) => (at % 2 ? ((2 * +digit) % 10) + +(+digit > 4) : +digit));
  return CARD.test(digits) && weighed.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** `isHidden` judges each `name=value`, as in an address. */
export function withoutSecrets(text: string, isHidden: (name: string, value: string) => boolean): string {
  return text
    .replace(KEY, REDACTED)
    .replace(PASSWORD_IN_ADDRESS, `$1${REDACTED}`)
    .replace(ASSIGNED, (whole, name, value) => (isHidden(name, value) ? `${name}=${REDACTED}` : whole))
    .replace(DIGITS, (digits) => (isCard(digits) ? REDACTED : digits));
}
