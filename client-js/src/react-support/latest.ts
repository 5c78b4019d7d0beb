import { useRef } from "react";

/** The value of the newest render, for callbacks that outlive one. */
export function useLatest<T>(value: T): { readonly current: T } {
  const ref = useRef(value);
  ref.current = value;
  return ref;
}
