import { type ReactNode, useEffect, useState } from "react";

const notices = new EventTarget();

export function notify(text: string): void {
  notices.dispatchEvent(new CustomEvent("notice", { detail: text }));
}

export function Notices(): ReactNode {
  const [text, setText] = useState("");
  useEffect(() => {
    const show = (event: Event): void => setText((event as CustomEvent<string>).detail);
    notices.addEventListener("notice", show);
    return () => notices.removeEventListener("notice", show);
  }, []);
  if (!text) return null;
  return (
    <p className="toast" role="alert">
      {text}
      <button type="button" onClick={() => setText("")}>
        Dismiss
      </button>
    </p>
  );
}
