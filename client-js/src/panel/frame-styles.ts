// The panel's colours, its place on the page, and what shows before the rest has loaded.

import { type CSSResult, css, unsafeCSS } from "lit";

/** A phone, either way up. */
export const PHONE = "(max-width: 600px), (max-height: 480px)";

export const frameStyles: CSSResult = css`
  /* The element has no box, so the page's rules find nothing to act on. */
  :host { display: contents !important; opacity: 1 !important; }
  :host([hidden]), [hidden] { display: none !important; }
  :host::before, :host::after { content: none !important; }

  .root {
    all: initial;
    display: contents;
    color-scheme: light dark;
    --_accent: var(--lendhand-accent, light-dark(#4f46e5, #a5b0ff));
    --_on-accent: var(--lendhand-on-accent, light-dark(#fff, #14162b));
    --_ground: var(--lendhand-background, light-dark(#fff, #181a21));
    --_text: var(--lendhand-text, light-dark(#1b1e28, #e9eaf0));
    --_muted: var(--lendhand-muted, light-dark(#5b6273, #a3a8b8));
    --_danger: var(--lendhand-danger, light-dark(#b42318, #ff9c92));
    --_radius: var(--lendhand-radius, 14px);
    --_line: color-mix(in srgb, var(--_text) 13%, var(--_ground));
    --_soft: color-mix(in srgb, var(--_text) 5%, var(--_ground));
    --_wash: color-mix(in srgb, var(--_accent) 11%, var(--_ground));
    --_shadow: 0 12px 40px rgb(10 12 30 / 0.18), 0 2px 6px rgb(10 12 30 / 0.08);
    color: var(--_text);
    font: 14px / 1.55 var(--lendhand-font, system-ui, sans-serif);
  }
  :host([theme="light" i]) .root { color-scheme: light; }
  :host([theme="dark" i]) .root { color-scheme: dark; }
  *, ::after { box-sizing: border-box; }
  p, h2, ul, fieldset { margin: 0; }
  button, input, textarea { padding: 0; border: 0; background: none; color: inherit; font: inherit; }
  button, summary { cursor: pointer; }
  button[aria-disabled="true"] { cursor: default; }
  :focus-visible { outline: 2px solid var(--_accent); outline-offset: 1px; }
  .icon {
    flex: none; width: 18px; height: 18px; fill: none; stroke: currentColor;
    stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round;
  }

  .launcher, .panel { position: fixed; z-index: var(--lendhand-z-index, 1000); inset-inline-end: 20px; bottom: 20px; }
  .launcher {
    display: grid; place-items: center; width: 54px; height: 54px; border-radius: 50%;
    background: var(--_accent); color: var(--_on-accent); box-shadow: var(--_shadow);
  }
  .launcher .icon { width: 26px; height: 26px; }
  .root[popover] { display: block; position: fixed; inset: 0; pointer-events: none; }
  .root[popover] > * { pointer-events: auto; }
  .root[popover][data-room="none"] .launcher { display: none; }
  .stand-in { display: none; }
  .filler { flex: 1; }
  .panel {
    display: flex; flex-direction: column; overflow: hidden;
    width: min(var(--lendhand-width, 400px), 100vw - 40px);
    height: min(var(--lendhand-height, 680px), 100dvh - 40px);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) + 4px);
    background: var(--_ground); box-shadow: var(--_shadow);
  }
  @media not (${unsafeCSS(PHONE.replace(", ", " or "))}) {
    :host([mode="docked" i]) .panel {
      position: sticky; inset: 0 auto auto; z-index: auto; flex: none;
      height: var(--lendhand-height, 100dvh);
      border-width: 0; border-inline-start-width: 1px; border-radius: 0; box-shadow: none;
    }
    :host([mode="docked" i]) .stand-in { display: block; flex: none; width: min(var(--lendhand-width, 400px), 100vw - 40px); }
    :host([mode="docked" i]) [popover] .panel { position: fixed; inset-inline-end: 0; height: 100dvh; }
    [popover][data-room="start"] :is(.panel, .launcher) { inset-inline: 20px auto; }
    :host([mode="docked" i]) [popover][data-room="start"] .panel { inset-inline: 0 auto; }
  }
  @media ${unsafeCSS(PHONE)} {
    .panel {
      inset: 0; width: auto; height: 100dvh; border: 0; border-radius: 0;
      padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left);
    }
    /* Any smaller, and iOS zooms in on a text box. */
    .root { font-size: 16px; }
  }
  .announcer { position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .dropping {
    position: absolute; inset: 8px; display: grid; place-items: center; pointer-events: none; font-weight: 600;
    border: 2px dashed var(--_accent); border-radius: var(--_radius); background: var(--_wash); color: var(--_accent);
  }

  header { display: flex; align-items: center; gap: 2px; padding: 8px; border-bottom: 1px solid var(--_line); }
  header h2 {
    flex: 1; overflow: hidden; padding-inline: 6px; font-size: 1em; font-weight: 600;
    text-align: -webkit-match-parent; text-align: match-parent; text-overflow: ellipsis; white-space: nowrap;
  }
  .icon-button {
    display: inline-grid; flex: none; place-items: center; width: 34px; height: 34px;
    border-radius: 9px; color: var(--_muted);
  }
  .icon-button:hover { background: var(--_soft); color: var(--_text); }
  .button, .lendhand-confirm button {
    flex: none; min-height: 34px; padding: 4px 14px; border: 1px solid var(--_line); border-radius: 9px;
    background: var(--_ground); color: var(--_text); font-weight: 500;
  }
  .button:hover, .lendhand-confirm button:hover { border-color: var(--_muted); }

  .notice {
    display: flex; align-items: center; gap: 8px; min-height: 40px; margin: 0 12px 8px; padding: 4px 10px;
    border-radius: 10px; background: light-dark(#fff4d6, #3a3016); color: light-dark(#5f4200, #f7dc97); font-size: 0.93em;
  }
  .notice p { flex: 1; }
  .composer {
    flex: none;    margin: 0 12px 12px; padding: 5px; border: 1px solid color-mix(in srgb, var(--_text) 24%, var(--_ground));
    border-radius: var(--_radius);
  }
  .composer:has(textarea:focus) { border-color: var(--_accent); outline: 1px solid var(--_accent); }
  /* An unseen copy of the text gives the box its height. */
  .grower { position: relative; flex: 1; align-self: center; min-width: 0; }
  .grower::after { content: attr(data-text) " "; display: block; overflow: hidden; max-height: min(12em, 30dvh); visibility: hidden; }
  .grower::after, .grower textarea { padding: 4px 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  .grower textarea { position: absolute; inset: 0; width: 100%; height: 100%; outline: 0; resize: none; }
  ::placeholder { color: var(--_muted); }
  @media (pointer: coarse) {
    .icon-button { width: 40px; height: 40px; }
    .button, .lendhand-confirm button { min-height: 42px; }
  }
  @media (max-height: 480px) {
    header { padding-block: 2px; }
    .composer { margin-bottom: 6px; padding-block: 2px; }
  }
  @media (forced-colors: active) {
    .launcher, .bubble, .send, [aria-pressed="true"] { border: 1px solid; }
  }
`;
