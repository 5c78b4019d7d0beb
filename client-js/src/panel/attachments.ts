// The files that will go with the next message.

import { html, nothing, type TemplateResult } from "lit";
import type { FilePart } from "../base/ui-message.ts";
import { FILE_TYPES, LIMITS } from "../base/wire.ts";
import type { Label } from "../cards/labels.ts";
import { readFiles } from "../conversation/compose.ts";
import { icon, iconButton } from "./icons.ts";
import { COMPOSER, type Surface } from "./surface.ts";

/** A file grows by a third as it is encoded, and every later request holds it too. */
const MOST_BYTES = LIMITS.frameBytes / 2;

export function fileChip({ filename, mediaType }: FilePart, button?: TemplateResult): TemplateResult {
  return html`<span class="file" part="file">${icon("file")}<bdi>${filename ?? mediaType}</bdi>${button}</span>`;
}

/** The first bytes of the images and PDFs that a model takes, and of UTF-16 text. */
const SIGNATURES = /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP|%PDF|\xff\xfe|\xfe\xff)/s;

/** The server goes by the bytes, so only what is surely none of those is refused: no other text has a zero in it. */
async function readable(file: File): Promise<File | undefined> {
  if (FILE_TYPES.includes(file.type)) return file;
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 4_096).arrayBuffer()));
  if (!SIGNATURES.test(start) && start.includes("\0")) return undefined;
  // Browsers give source code and CSV all sorts of types.
  return new File([file], file.name, { type: "text/plain" });
}

export class Attachments {
  #held: { part: FilePart; size: number }[] = [];
  #refusals: string[] = [];
  #reading: Promise<void> = Promise.resolve();
  readonly #surface: Surface;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  get isEmpty(): boolean {
    return this.#held.length === 0;
  }

  add(files: Iterable<File>): void {
    this.#refusals = [];
    for (const file of [...files]) {
      this.#reading = this.#reading.then(async () => {
        const why = await this.#read(file).catch((): Label => "unreadable");
        if (why)
          this.#refusals.push(this.#surface.words().say(why, { name: file.name, size: MOST_BYTES >> 20 }));
        this.#surface.changed();
      });
    }
  }

  /** Waits for any that are still being read. */
  async take(): Promise<FilePart[]> {
    await this.#reading;
    this.#refusals = [];
    return this.#held.splice(0).map(({ part }) => part);
  }

  draw(): TemplateResult {
    const { say } = this.#surface.words();
    const chips = this.#held.map((one) => {
      const remove = (): void => {
        this.#held = this.#held.filter((other) => other !== one);
        this.#refusals = [];
        this.#surface.focus(COMPOSER);
      };
      return fileChip(one.part, iconButton("close", say("remove", { name: one.part.filename }), remove));
    });
    return html`${this.#refusals.map((sentence) => html`<p class="refusal" role="alert">${sentence}</p>`)}
      ${this.isEmpty ? nothing : html`<div class="files">${chips}</div>`}`;
  }

  async #read(file: File): Promise<Label | undefined> {
    if (file.size === 0) return "unreadable";
    if (this.#held.reduce((sum, { size }) => sum + size, file.size) > MOST_BYTES) return "tooLarge";
    const taken = await readable(file);
    const [part] = taken ? await readFiles([taken]) : [];
    if (!part) return "wrongType";
    const isKnown = this.#held.some(
      (one) => one.part.url === part.url && one.part.filename === part.filename,
    );
    if (!isKnown) this.#held.push({ part, size: file.size });
    return undefined;
  }
}
