// Tells an app how far React has come with the page.

import { Component, startTransition } from "react";
import type { Renderer, Settling } from "../lending/settling.ts";

/** The little that is read of React's own tree. It is the same in React 18 and 19. */
interface Fiber {
  tag: number;
  memoizedState: unknown;
  stateNode?: Root;
  return?: Fiber;
  child?: Fiber;
  sibling?: Fiber;
}

interface Root {
  current?: Fiber;
  pendingLanes?: number;
}

const TRANSITION_LANES = 0x3f_ffc0;
const SUSPENSE = 13;
const OFFSCREEN = 22;

export class RenderWatcher extends Component<{ settling: Settling }> implements Renderer {
  override componentDidMount(): void {
    this.props.settling.renderer = this;
  }

  override componentDidUpdate(): void {
    this.props.settling.renderer = this;
  }

  override componentWillUnmount(): void {
    if (this.props.settling.renderer === this) this.props.settling.renderer = undefined;
  }

  committed(): Promise<void> {
    return new Promise((resolve) => startTransition(() => this.forceUpdate(resolve)));
  }

  /** Routers move in a transition, which keeps the old page up while a lazy one loads. */
  isBehind(): boolean {
    return ((this.#root()?.pendingLanes ?? 0) & TRANSITION_LANES) !== 0;
  }

  isSuspended(): boolean {
    const unread = [this.#root()?.current];
    while (unread.length > 0) {
      const { tag, memoizedState, child, sibling } = unread.pop() ?? {};
      if (tag === SUSPENSE && memoizedState) return true;
      if (sibling) unread.push(sibling);
      if (child && !(tag === OFFSCREEN && memoizedState)) unread.push(child);
    }
    return false;
  }

  override render(): null {
    return null;
  }

  /** React has no public way to ask whether someone else's transition is pending, or a fallback is showing. */
  #root(): Root | undefined {
    let fiber = (this as { _reactInternals?: Fiber })._reactInternals;
    while (fiber?.return) fiber = fiber.return;
    return fiber?.stateNode;
  }
}
