// Numbers as apps and spreadsheets write them, and sums that are exact.

export type Mark = "." | ",";

const MOST_DECIMALS = 9;
/** A sign, perhaps a currency, the digits, and perhaps a unit. Accountants put a debt in brackets. */
const WRITTEN =
  /^([-−+(]?)\s?((?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}(?=\s))?)\s?([-−]?)([\d.,][\d.,'’\s]*?(?:[eE][-+]?\d+)?)\s?(\p{Sc}|%|(?<=\s)[A-Z]{3}|)(\)?)$/u;
const DIGITS: Record<Mark, RegExp> = {
  ".": /^(0|[1-9]\d*|[1-9]\d{0,2}([,'’\s]\d{2,3})*[,'’\s]\d{3}|(?=\.))(\.\d+)?([eE][-+]?\d+)?$/,
  ",": /^(0|[1-9]\d*|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d+)?([eE][-+]?\d+)?$/,
};
/** How people and spreadsheets write that there is no number. */
const MISSING = /^(n\/?a|nan|null|none|tbd|[-–—?]|#\S+)$/i;
const LONGEST = 40;

export interface Amount {
  value: number;
  /** Its currency or a percent sign, if it has one. */
  unit: string;
}

/** `mark` stands before the decimals. A code with a leading zero is no number. */
export function amountIn(text: string, mark: Mark): Amount | undefined {
  if (mark === "." && /^-?[1-9]\d{0,14}(\.\d+)?$/.test(text)) return { value: Number(text), unit: "" };
  const [, sign = "", before, inner, digits = "", after, closing] =
    (text.length <= LONGEST &&
      WRITTEN.exec(
        text
          .normalize("NFKC")
          .trim()
          .replace(/^([\d.,]+)-$/, "-$1"),
      )) ||
    [];
  if (!digits || !DIGITS[mark].test(digits) || (sign === "(") !== (closing === ")")) return undefined;
  const plain = digits.replace(mark === "." ? /[,'’\s]/g : /[.'’\s]/g, "").replace(",", ".");
  // More digits than a number holds are a code.
  if (/^\d{16}/.test(plain)) return undefined;
  return { value: Number(plain) * (inner || /[-−(]/.test(sign) ? -1 : 1), unit: `${before}${after}` };
}

/** The marks with which most of `texts` are numbers. There are two only if they give different ones. */
export function marksOf(all: readonly string[]): Mark[] {
  const texts = all.filter((text) => !MISSING.test(text));
  if (texts.length === 0) return [];
  const read = (mark: Mark): (number | undefined)[] => texts.map((text) => amountIn(text, mark)?.value);
  const [point, comma] = [read("."), read(",")];
  const [points = 0, commas = 0] = [point, comma].map(
    (some) => some.filter((one) => one !== undefined).length,
  );
  if (Math.max(points, commas) < 0.8 * texts.length) return [];
  if (points !== commas) return [points > commas ? "." : ","];
  return point.every((value, at) => value === comma[at]) ? ["."] : [".", ","];
}

/** In decimal, so that 0.1 and 0.2 make 0.3. */
export function sumOf(values: readonly number[]): number {
  let decimals = 0;
  for (const value of values) {
    while (Math.round(value * 10 ** decimals) / 10 ** decimals !== value) {
      // They are measurements or the results of a division, and have no exact sum.
      if (++decimals > MOST_DECIMALS) return rounded(values.reduce((sum, one) => sum + one));
    }
  }
  const scale = 10 ** decimals;
  let total = 0n;
  for (const value of values) total += BigInt(Math.round(value * scale));
  return Number(`${total}e-${decimals}`);
}

/** Without the noise that binary arithmetic leaves in the last digits. */
export function rounded(value: number): number {
  return Number(value.toPrecision(14));
}
