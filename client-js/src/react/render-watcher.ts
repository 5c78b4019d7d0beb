// Tells an app how far React has come with the page.

import { Component, startTransition } from "react";
import type { Renderer, Settling } from "../app/settling.ts";

/** The little that is read of React's own tree. It is the same in React 18 and 19. */
interface Fiber {
  tag: number;
  memoizedState: unknown;
  stateNode?: { current?: Fiber };
  return?: Fiber;
  child?: Fiber;
  sibling?: Fiber;
}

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

  /** Routers move in a transition, which keeps the old page up while a lazy one loads. This one commits with it. */
  committed(): Promise<void> {
    return new Promise((resolve) => startTransition(() => this.forceUpdate(resolve)));
  }

  /** React has no public way to ask whether a `<Suspense>` is showing its fallback. */
  isSuspended(): boolean {
    let root = (this as { _reactInternals?: Fiber })._reactInternals;
    while (root?.return) root = root.return;
    const unread = [root?.stateNode?.current];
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
}
