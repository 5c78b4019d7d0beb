// Which elements are controls, and what pressing one may do.

import { SECTIONED } from "../lending/forms/controls.ts";
import type { Control } from "./lent-page.ts";
import { closest } from "./tree.ts";

export type Kind = Control["kind"];

const ORIGIN = globalThis.location?.origin;
const set = (words: string): Set<string> => new Set(words.split(" "));
const BUTTONS = set("button link tab menuitem menuitemcheckbox menuitemradio option treeitem");
const FIELDS = set("textbox searchbox combobox listbox checkbox radio switch slider spinbutton");

/** Rails, Turbo, htmx, Unpoly, Livewire, Laravel and plain scripts all make a link act with one of these. */
const ACTING =
  /^(data-)?((turbo-|up-|ajax-)?(method|confirm)|hx-(post|put|patch|delete|confirm)|remote|onclick|wire:click.*|download)$/;
const ALWAYS_ACTS = /\b((log|sign) ?(out|off)|unsubscribe|delete|destroy|remove|\w*(csrf|nonce)\w*)\b/;
/** Without a record's id, these may as well be the names of pages. */
const ACTS_ON_A_RECORD =
  /\b(del|(un|de|dis)?(archive|approve|activate|block|publish|follow|lock|star|like)|accept|reject|cancel|close|complete|done|confirm|toggle|enable|disable|revoke|reset|restore|resend|send|pay|refund|duplicate|mark|vote|check ?(in|out))\b/;
/** In the panel's nine languages. */
const SAYS_IT_ACTS =
  /^((log|sign) ?(out|off)|delete|remove|abmelden|ausloggen|löschen|entfernen|cerrar sesión|salir|eliminar|borrar|(se )?déconne\p{L}+|supprimer|esci|elimina|sair|excluir|remover)(?!\p{L})|ログアウト|削除|로그아웃|삭제|退出|注销|登出|删除/iu;
const REVEALS = `summary, [role=tab], [role=tab] > a, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [popovertarget],
  [command=show-modal], [command$=-popover], thead th, [role=columnheader], [aria-sort], [aria-sort] *, input[readonly], ${[
    "data-bs-toggle",
    "data-toggle",
  ]
    .flatMap((name) =>
      ["collapse", "dropdown", "tab", "pill", "modal", "offcanvas"].map((what) => `[${name}=${what}]`),
    )
    .join()}`;

export function kindOf(element: HTMLElement, role: string): Kind | undefined {
  if (role === "link" && isToAnotherPage(element)) return "link";
  if (BUTTONS.has(role)) return "button";
  if (role === "group" && element.matches(SECTIONED)) return "field";
  if (role === "spinbutton" && element.closest(SECTIONED)) return undefined;
  if (FIELDS.has(role) || element.localName === "input") return "field";
  return element.hasAttribute("contenteditable") && element.isContentEditable ? "field" : undefined;
}

/** A link to a place in this page, or to a script, is a button. */
function isToAnotherPage(element: HTMLElement): boolean {
  const href = element instanceof HTMLAnchorElement ? element.getAttribute("href")?.trim() : undefined;
  return href !== undefined && !/^(javascript:|#(?!!?\/))/i.test(href);
}

/** A link's address within this origin, or nothing if it leads out. A hash stays only if it is a route. */
export function pathOf({ href }: { href: string }): string | undefined {
  return href.startsWith(`${ORIGIN}/`)
    ? href.slice(ORIGIN.length).replace(/\??(#(?!!?\/).*)?$/, "")
    : undefined;
}

/** Whether its markup, its address or its name says that it does more than open something. */
export function seemsToAct({ element, name, path = "" }: Control): boolean {
  const isSet = (attribute: string): boolean =>
    ACTING.test(attribute) && element.getAttribute(attribute)?.toLowerCase() !== "get";
  const words = path
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ");
  return (
    element.getAttributeNames().some(isSet) ||
    SAYS_IT_ACTS.test(name) ||
    ALWAYS_ACTS.test(words) ||
    (/\d/.test(words) && ACTS_ON_A_RECORD.test(words))
  );
}

/** The form that pressing this sends. */
export function formSentBy(element: HTMLElement): HTMLFormElement | undefined {
  const { type, form } = element as HTMLButtonElement;
  return (["submit", "image"].includes(type) && form) || undefined;
}

/** Whether pressing it only opens a page, a tab, a disclosure or a menu, or sorts a table. */
export function isHarmless(control: Control): boolean {
  const { element, kind, path } = control;
  if (seemsToAct(control) || formSentBy(element)) return false;
  return kind === "link" ? path !== undefined : element.matches(REVEALS);
}

export function isDisabled(element: HTMLElement): boolean {
  return element.matches(":disabled") || !!closest(element, "[aria-disabled=true]");
}
