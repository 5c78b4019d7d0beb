// All that is read of other libraries' insides, where they have no public way to ask. The peer ranges in package.json
// are those that this is tested on.

/** React's own tree. It is the same in React 18 and 19. */
interface Fiber {
  tag: number;
  memoizedState: unknown;
  stateNode?: { current?: Fiber; pendingLanes?: number };
  return?: Fiber;
  child?: Fiber;
  sibling?: Fiber;
}

const TRANSITION_LANES = 0x3f_ffc0;
const SUSPENSE = 13;
const OFFSCREEN = 22;

function reactRootOf(component: object): Fiber["stateNode"] {
  let fiber = (component as { _reactInternals?: Fiber })._reactInternals;
  while (fiber?.return) fiber = fiber.return;
  return fiber?.stateNode;
}

/** Whether anyone's transition is pending in the React tree of this class component. */
export function hasPendingTransition(component: object): boolean {
  return ((reactRootOf(component)?.pendingLanes ?? 0) & TRANSITION_LANES) !== 0;
}

/** Whether a `<Suspense>` fallback is showing there. */
export function showsFallback(component: object): boolean {
  const unread = [reactRootOf(component)?.current];
  while (unread.length > 0) {
    const { tag, memoizedState, child, sibling } = unread.pop() ?? {};
    if (tag === SUSPENSE && memoizedState) return true;
    if (sibling) unread.push(sibling);
    if (child && !(tag === OFFSCREEN && memoizedState)) unread.push(child);
  }
  return false;
}

/** The fields that are mounted under react-hook-form's `control`. */
export function mountedFields(control: object): { name: string; disabled?: boolean; refs: unknown[] }[] {
  const { _names: names, _fields: fields } = Object(control);
  return [...names.mount].flatMap((name: string) => {
    const {
      mount,
      disabled,
      ref,
      refs = [ref],
    } = Object(
      name
        .split(/[.[\]]+/)
        .filter(Boolean)
        .reduce((outer, key) => outer?.[key], fields)?._f,
    );
    return mount && !names.array.has(name) ? { name, disabled, refs } : [];
  });
}

/** The key under which a tool of assistant-ui's answers with files. */
export const MODEL_CONTENT = "__aui_modelContent";

/** How assistant-ui words the failure of a tool that Stop or a new message has interrupted. */
export const INTERRUPTED: RegExp = /^(Error: )?Tool execution (was cancelled|aborted)/;

/** Radix marks no dialog as modal, and turns the rest of the page off instead. */
export function isRadixModal(dialog: Element): boolean {
  return document.body.style.pointerEvents === "none" && dialog.matches("[data-state=open]");
}

/** A dialog that is put away, or a popover. Radix and MUI also hide an open dialog, while a menu in it is open. */
export const NO_MODAL =
  "[inert], [aria-hidden=true]:not([data-aria-hidden], .MuiModal-root), [data-radix-popper-content-wrapper]";
