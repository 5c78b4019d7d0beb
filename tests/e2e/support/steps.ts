// The vocabulary of a mock model's script. A step answers one request.

export type Piece =
  | { kind: "text" | "reasoning" | "raw"; text: string }
  | { kind: "call"; name: string; args: string; id?: string }
  | { kind: "wait"; until: () => Promise<void> }
  | { kind: "cut-off" };

export type HttpError = { kind: "http-error"; status: number; body: string; headers: Record<string, string> };

export type Step = Piece | Piece[] | HttpError;

export const say = (text: string): Piece => ({ kind: "text", text });

export const think = (text: string): Piece => ({ kind: "reasoning", text });

/** A string is sent as the arguments exactly as given, so it may be broken JSON. */
export function call(name: string, input: object | string = {}, id?: string): Piece {
  return { kind: "call", name, args: typeof input === "string" ? input : JSON.stringify(input), id };
}

export function delay(ms: number): Piece {
  return { kind: "wait", until: () => new Promise((resolve) => setTimeout(resolve, ms)) };
}

/** Keeps the stream open and silent until `release` is called. */
export function hold(): Piece & { release: () => void } {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { kind: "wait", until: () => released, release };
}

/** Breaks the connection in the middle of the response. */
export const cutOff = (): Piece => ({ kind: "cut-off" });

/** Written verbatim. A step that ends in a raw piece gets no finish chunk and no `[DONE]`. */
export const raw = (text: string): Piece => ({ kind: "raw", text });

export function httpError(status: number, message = "Scripted failure", headers = {}): HttpError {
  return { kind: "http-error", status, body: JSON.stringify({ error: { message } }), headers };
}
