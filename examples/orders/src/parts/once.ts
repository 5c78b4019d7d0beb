import { useRef } from "react";

/** Passes over a call that comes while the last is still running, as a second Enter's does. */
export function useOnce<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
): (...args: Args) => Promise<void> {
  const isRunning = useRef(false);
  return async (...args) => {
    if (isRunning.current) return;
    isRunning.current = true;
    await work(...args).finally(() => {
      isRunning.current = false;
    });
  };
}
