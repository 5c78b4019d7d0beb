// One outgoing request and its response body. It lives in JavaScript so that the many small
// chunks of a model's stream are joined before they cross into WebAssembly.

/** Shorter than a screen frame at 60 Hz. */
const GATHER_MS = 13;
/** Reading pauses while this much is waiting to be taken. */
const HIGH_WATER_BYTES = 256 * 1024;

export class Exchange {
  #abort = new AbortController();
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  #reader;
  /** @type {Uint8Array[]} */
  #chunks = [];
  #bytes = 0;
  #reading = false;
  #ended = false;
  #failed = false;
  #takenAt = 0;
  #resting = false;
  /** @type {{ resolve: (bytes: Uint8Array | undefined) => void, reject: () => void, at: number } | undefined} */
  #taker;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {{ fetch: typeof fetch } | undefined} binding
   * @param {string} url
   * @param {string} headers A JSON array of pairs.
   * @param {Uint8Array | undefined} body A view of wasm memory, good only until this call returns.
   * @returns {Promise<Response>}
   */
  async send(binding, url, headers, body) {
    const response = await (binding ?? globalThis).fetch(url, {
      method: body ? "POST" : "GET",
      headers: JSON.parse(headers),
      body: body?.slice(),
      // A redirect would carry the key to an address that no one configured.
      redirect: "manual",
      signal: this.#abort.signal,
    });
    this.#reader = response.body?.getReader();
    return response;
  }

  /**
   * Calls Workers AI. workers-rs passes it no signal, and turns objects into Maps, which it sends as `{}`.
   * @param {{ run(model: string, input: object, options: object): Promise<Response> }} ai
   * @param {string} model
   * @param {string} headers A JSON array of pairs.
   * @param {string} input JSON text.
   * @param {string | undefined} gateway
   * @returns {Promise<Response>}
   */
  async run(ai, model, headers, input, gateway) {
    const extraHeaders = Object.fromEntries(JSON.parse(headers));
    const response = await ai.run(model, JSON.parse(input), {
      extraHeaders,
      gateway: gateway ? { id: gateway } : undefined,
      returnRawResponse: true,
      signal: this.#abort.signal,
    });
    this.#reader = response.body?.getReader();
    return response;
  }

  /**
   * @param {boolean} gather Whether to hold bytes until GATHER_MS after the last were taken.
   * @returns {Promise<Uint8Array | undefined>}
   */
  next(gather) {
    return new Promise((resolve, reject) => {
      this.#taker = { resolve, reject, at: gather ? this.#takenAt + GATHER_MS : 0 };
      this.#offer();
      this.#read();
    });
  }

  close() {
    clearTimeout(this.#timer);
    this.#taker?.reject();
    this.#taker = undefined;
    if (!this.#ended) this.#abort.abort();
  }

  async #read() {
    if (this.#reading || this.#resting) return;
    this.#reading = true;
    while (!this.#ended && this.#bytes < HIGH_WATER_BYTES && !this.#resting) {
      const askedAt = Date.now();
      try {
        const chunk = (await this.#reader?.read())?.value;
        if (chunk) {
          this.#chunks.push(chunk);
          this.#bytes += chunk.length;
        } else this.#ended = true;
      } catch {
        this.#ended = this.#failed = true;
      }
      this.#offer(Date.now() > askedAt);
    }
    this.#reading = false;
  }

  /** @param {boolean} [caughtUp] The last read had to wait, so nothing more is queued behind it. */
  #offer(caughtUp) {
    if (!this.#taker || (this.#bytes === 0 && !this.#ended)) return;
    if (this.#ended || this.#bytes >= HIGH_WATER_BYTES) return this.#hand();
    if (this.#timer !== undefined) return;
    const wait = this.#taker.at - Date.now();
    if (wait <= 0) this.#hand();
    else if (caughtUp) this.#rest(wait);
    else this.#timer = setTimeout(() => this.#hand(), wait);
  }

  /**
   * Waking for a chunk costs far more than reading it, so chunks are left to queue and then read in one go.
   * @param {number} ms
   */
  #rest(ms) {
    this.#resting = true;
    this.#timer = setTimeout(() => {
      this.#resting = false;
      this.#timer = setTimeout(() => this.#hand(), 0);
      this.#read();
    }, ms);
  }

  #hand() {
    const taker = this.#taker;
    clearTimeout(this.#timer);
    this.#timer = this.#taker = undefined;
    this.#takenAt = Date.now();
    if (this.#bytes === 0) return this.#failed ? taker?.reject() : taker?.resolve(undefined);
    const joined = new Uint8Array(this.#bytes);
    let offset = 0;
    for (const chunk of this.#chunks.splice(0)) {
      joined.set(chunk, offset);
      offset += chunk.length;
    }
    this.#bytes = 0;
    taker?.resolve(joined);
  }
}
