import { type ReactNode, useEffect, useRef } from "react";

/** Not modal, so that the assistant stays within reach while it is open. */
export function Dialog({
  title,
  close,
  children,
}: {
  title: string;
  close: () => void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    element?.show();
    return () => {
      element?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onKeyDown={({ key }) => key === "Escape" && close()}>
      <h2>{title}</h2>
      {children}
      <button type="button" className="quiet close" onClick={close}>
        Close
      </button>
    </dialog>
  );
}
