// Fetches one file of the help as text.

const FILE_BYTES = 10 << 20;
const FILE_MS = 15_000;
const NOT_TEXT = /^(image|audio|video|font)\/|pdf|zip|json/;
const TEXT_NAME = /\.(mdx?|markdown|txt)$/i;
const DOCUMENT = /^\s*(<!--.*?-->\s*)?<(!doctype html|html|\?xml)/is;

export interface HelpFile {
  /** After any redirect. */
  url: string;
  text: string;
  isHtml: boolean;
}

/** Trying again would give the same. */
export class Unusable extends Error {}

export async function download(url: string, credentials: RequestCredentials): Promise<HelpFile> {
  const response = await fetch(url, { credentials, priority: "low", signal: AbortSignal.timeout(FILE_MS) });
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  if (!response.ok || NOT_TEXT.test(type)) {
    void response.body?.cancel();
    if (response.ok) throw new Unusable(`it is ${type}, and neither Markdown nor HTML`);
    const mayPass = response.status >= 500 || [401, 408, 429].includes(response.status);
    throw new (mayPass ? Error : Unusable)(`the server answered ${response.status}`);
  }
  const decoder = new TextDecoder(/charset="?([\w-]+)/.exec(type)?.[1]);
  let [text, bytes] = ["", 0];
  const write = (piece: Uint8Array): void => {
    bytes += piece.length;
    if (bytes > FILE_BYTES) throw new Unusable(`it is over ${FILE_BYTES >> 20} MB`);
    text += decoder.decode(piece, { stream: true });
  };
  await response.body?.pipeTo(new WritableStream({ write }));
  const [isNamedText, isDocument] = [
    TEXT_NAME.test(new URL(url).pathname),
    DOCUMENT.test(text.slice(0, 2_000)),
  ];
  if (isNamedText && isDocument)
    throw new Unusable(
      "the server sent an HTML page in its place, as a single-page app does for a missing file",
    );
  return { url: response.url || url, text, isHtml: isDocument || (!isNamedText && type.includes("html")) };
}
