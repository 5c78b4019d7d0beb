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

export interface MountedField {
  name: string;
  disabled?: boolean;
  /** It is a field array. */
  hasRows: boolean;
  refs: unknown[];
}

/** The fields that are mounted under react-hook-form's `control`. */
export function mountedFields(control: object): MountedField[] {
  const { _names: names, _fields: fields } = Object(control);
  return [...new Set<string>([...names.mount, ...names.array])].flatMap((name) => {
    const path = name.split(/[.[\]]+/).filter(Boolean);
    const {
      mount,
      disabled,
      ref,
      refs = [ref],
    } = Object(path.reduce((outer, key) => outer?.[key], fields)?._f);
    const hasRows = names.array.has(name);
    return (hasRows ? mount !== false : mount) ? { name, disabled, hasRows, refs: hasRows ? [] : refs } : [];
  });
}

/** Gives what names the fields of the nearest `useController`s around an element, which keep their controls to themselves. */
export function controllerFinder(control: object): (element: Element) => string[] | undefined {
  const known = new Map<Fiber, string[]>();
  const above = (fiber: Fiber | undefined): string[] => {
    if (!fiber) return [];
    if (known.has(fiber)) return known.get(fiber) ?? [];
    const states = [];
    for (let hook = Object(fiber.memoizedState); hook && "next" in hook; hook = hook.next)
      states.push(Object(hook.memoizedState));
    // It keeps what `register` gave in a ref, and has an effect that depends on the form.
    const own = states.flatMap(({ current }) => (current?.onBlur && current.ref && current.name) || []);
    const isOurs = states.some(({ deps }) => Array.isArray(deps) && deps.includes(control));
    const names = own.length > 0 ? (isOurs ? own : []) : above(fiber.return);
    known.set(fiber, names);
    return names;
  };
  return (element) => {
    const key = Object.keys(element).find((own) => own.startsWith("__reactFiber$"));
    return key === undefined ? undefined : above(Object(element)[key]);
  };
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
