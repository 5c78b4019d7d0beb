// Reads Markdown into tokens, a piece at a time, so that no length or shape of text takes long at once.

import { Lexer, type MarkedToken, Tokenizer, type Tokens } from "marked";

export const PIECE_CHARS = 4_000;
const CJK = /[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]/;
/** The lexer's time grows with the square of such nesting, which no reply needs. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){20}/m;
/** It searches all the rest for the end of each mark, so it gives up after this many that have none. */
const MOST_UNCLOSED = 50;

/** HTML stays text, but for `<br>`, which is a table's only way to break a line. */
class ChatTokenizer extends Tokenizer {
  #unclosed = 0;

  override html(): undefined {}

  override tag(source: string): Tokens.Tag | undefined {
    const raw = /^<br ?\/?>/i.exec(source)?.[0];
    return raw ? ({ type: "br", raw } as never) : undefined;
  }

  /** One tilde means "about", or a range. */
  override del(...given: Parameters<Tokenizer["del"]>): Tokens.Del | undefined {
    return given[0].startsWith("~~") ? this.#closed(true, () => super.del(...given)) : undefined;
  }

  /** Markdown's rules for these two count on spaces around punctuation, which Chinese and Japanese do not have. */
  override emStrong(source: string, masked: string, before = ""): Tokens.Em | Tokens.Strong | undefined {
    const [raw, text] = /^\*\*([^\s*][^*\n]*)(?<!\s)\*\*(?!\*)/.exec(source) ?? [];
    if (!raw || !text || !CJK.test(before + source.slice(0, raw.length + 1)))
      return this.#closed(/^[*_]{1,9}[^\s*_]/.test(source) && !/\w_/.test(before + source[0]), () =>
        super.emStrong(source, masked, before),
      );
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  }

  override url(source: string): Tokens.Link | undefined {
    const found = super.url(source);
    const end = found?.raw.search(/[\u3000-\u303f\uff00-\uffef]/) ?? -1;
    return end < 0 ? found : super.url(source.slice(0, end));
  }

  #closed<Found>(opens: boolean, find: () => Found | undefined): Found | undefined {
    const found = this.#unclosed < MOST_UNCLOSED ? find() : undefined;
    if (opens && !found) this.#unclosed++;
    return found;
  }
}

function lex(text: string): MarkedToken[] {
  if (TOO_DEEP.test(text)) return [{ type: "code", raw: text, text }];
  try {
    return new Lexer({ gfm: true, breaks: true, tokenizer: new ChatTokenizer() }).lex(text) as MarkedToken[];
  } catch {
    return [{ type: "code", raw: text, text }];
  }
}

/** Where a piece starts. `opening` reopens the code block, table or list that the piece before it was cut in. */
export interface Start {
  at: number;
  opening?: string;
  /** The number of a cut list's next item. */
  count?: number;
}

export interface Piece {
  tokens: MarkedToken[];
  /** Absent for the last piece, which may still grow. */
  next?: Start;
}

/** `text` has no carriage returns. */
export function pieceAt(text: string, { at, opening = "", count }: Start): Piece {
  const read = (length: number): MarkedToken[] => {
    const tokens = lex(opening + text.slice(at, at + length));
    if (count && tokens[0]?.type === "list") tokens[0].start = count;
    return tokens;
  };
  if (text.length - at <= PIECE_CHARS) return { tokens: read(PIECE_CHARS) };
  const most = text.slice(at, at + PIECE_CHARS);
  const breaks = [/^.+\n/s, /^.+[.!?。] ?(?<=[ 。])/s, /^.+ /s, /^.+[^\ud800-\udbff]/s];
  const whole =
    breaks.reduce<string | undefined>((found, end) => found ?? end.exec(most)?.[0], undefined) ?? most;
  const tokens = read(whole.length);
  const last = tokens.findLast(({ type }) => type !== "space");
  // The last block or item may go on, so it is left for the next piece, unless it is all that there is.
  const item = last?.type === "list" && tokens.indexOf(last) === 0 ? last.items.at(-1) : undefined;
  const cut = whole.lastIndexOf((item ?? last)?.raw.trimEnd() ?? "");
  if (cut > 0 && (item || tokens[0] !== last) && whole[cut - 1] === "\n") {
    const count =
      item && last?.type === "list" && last.ordered ? +last.start + last.items.length - 1 : undefined;
    return { tokens: read(cut), next: { at: at + cut, count } };
  }
  const head = last?.type === "table" ? /^.*\n.*\n/ : last?.type === "code" ? /^ *(```|~~~).*\n/ : undefined;
  const isClosed = last?.type === "code" && /\n *(```|~~~)[`~]*\s*$/.test(last.raw);
  const reopening = last === tokens.at(-1) && !isClosed ? head?.exec(last?.raw ?? "")?.[0] : undefined;
  return { tokens, next: { at: at + whole.length, opening: reopening?.slice(0, PIECE_CHARS / 2) } };
}
