// A record of one client's socket traffic.

import { eventually } from "./eventually.ts";

export type Frame = {
  type: string;
  id?: string;
  body?: string;
  done?: boolean;
  error?: boolean;
} & Record<string, unknown>;

export type Chunk = { type: string } & Record<string, unknown>;

export class Frames {
  readonly sent: Frame[] = [];
  readonly received: Frame[] = [];

  /** Received frames of one type, named without its `cf_agent_` prefix. */
  ofType(type: string): Frame[] {
    return this.received.filter((frame) => frame.type === `cf_agent_${type}`);
  }

  /** The frames that closed a stream. */
  get ends(): Frame[] {
    return this.ofType("use_chat_response").filter((frame) => frame.done);
  }

  /** The stream chunks received, all of them or those of one type. */
  chunks(type?: string): Chunk[] {
    return this.ofType("use_chat_response")
      .flatMap((frame): Chunk[] => (frame.body && !frame.error ? [JSON.parse(frame.body)] : []))
      .filter((chunk) => type === undefined || chunk.type === type);
  }

  get text(): string {
    return this.chunks("text-delta")
      .map((chunk) => chunk.delta)
      .join("");
  }

  /** Waits for the frame of this type with this index, counted from 0. */
  frame(type: string, index = 0): Promise<Frame> {
    return this.#wait(() => this.ofType(type)[index], `${type} frame ${index}`);
  }

  /** Waits for the end of the stream with this index, counted from 0. */
  end(index = 0): Promise<Frame> {
    return this.#wait(() => this.ends[index], `end of stream ${index}`);
  }

  #wait(find: () => Frame | undefined, wanted: string): Promise<Frame> {
    return eventually(() => {
      const frame = find();
      if (!frame) throw new Error(`No ${wanted} came. Last: ${JSON.stringify(this.received.slice(-5))}`);
      return frame;
    });
  }
}
