// How the inside of the panel looks.

import { type CSSResult, css } from "lit";

export const contentStyles: CSSResult = css`
  .icon-next:dir(rtl) { scale: -1 1; }
  .icon-stop { fill: currentColor; }
  .icon-button[aria-pressed="true"] { background: var(--_wash); color: var(--_accent); }
  .notice .icon-button { color: inherit; }
  .panel[data-lowered] {
    top: auto; height: max(36dvh, 160px); padding-top: 0; border-top: 1px solid var(--_line);
    border-radius: var(--_radius) var(--_radius) 0 0;
  }
  [data-lowered] header { padding-block: 0; border: 0; }
  [data-lowered] :is(.starters, slot) { display: none; }
  .button.primary, .lendhand-confirm > button:first-of-type { border-color: transparent; background: var(--_accent); color: var(--_on-accent); }
  .button.danger { border-color: transparent; background: var(--_danger); color: var(--_ground); }
  .more { display: block; margin-inline: auto; }
  .choices { display: flex; flex-wrap: wrap; gap: 8px; }
  .actions { display: flex; flex: none; }
  .actions .icon-button, .file .icon-button { width: 28px; height: 28px; }
  .actions .icon, .file .icon { width: 16px; height: 16px; }
  .chips { display: flex; flex: none; flex-wrap: wrap; gap: 6px; }
  .starters { padding: 3px 12px 8px; }
  .starters[data-compact] { flex-wrap: nowrap; overflow-x: auto; white-space: nowrap; scrollbar-width: thin; }
  .chips button {
    padding: 4px 12px; border: 1px solid var(--_line); border-radius: 16px;
    color: var(--_accent); font-size: 0.93em; text-align: start;
  }
  .chips button:is(:hover, [aria-pressed="true"]) { background: var(--_wash); }
  .chips button[aria-disabled="true"] { background: none; color: var(--_muted); }
  .row { display: flex; align-items: end; gap: 4px; }
  .composer [data-icon="stop"] { background: var(--_soft); color: var(--_text); }
  .send, .send:hover { background: var(--_accent); color: var(--_on-accent); }
  .send[aria-disabled="true"] { background: var(--_soft); color: var(--_muted); }
  .files { display: flex; flex-wrap: wrap; gap: 4px; max-height: 20dvh; overflow: auto; margin-bottom: 4px; }
  .refusal { padding: 4px 8px; color: var(--_danger); font-size: 0.93em; overflow-wrap: anywhere; }

  .threads { display: flex; flex: 1; flex-direction: column; gap: 8px; overflow: auto; padding: 8px; outline-offset: -2px; }
  .threads ul { padding: 0; list-style: none; }
  .threads summary, .threads .note { padding: 8px 10px; color: var(--_muted); }
  .thread { display: flex; align-items: center; min-height: 44px; padding-inline-end: 4px; border-radius: 10px; }
  .thread:hover { background: var(--_soft); }
  .thread:has([aria-current="true"]) { background: var(--_wash); }
  .thread-title { flex: 1; min-width: 0; padding: 10px; border-radius: 10px; text-align: start; outline-offset: -2px; }
  .thread-title bdi { display: block; overflow: hidden; font-weight: 500; text-overflow: ellipsis; white-space: nowrap; }
  .thread > small { flex: none; margin-inline: 4px; color: var(--_muted); }
  .thread input { flex: 1; min-width: 0; margin: 4px; padding: 6px; border-radius: 6px; background: var(--_ground); }

  .scroller { position: relative; display: flex; flex: 1; min-height: 0; }
  .scroller > .icon-button {
    position: absolute; bottom: 10px; left: calc(50% - 17px);
    border: 1px solid var(--_line); border-radius: 50%; background: var(--_ground); box-shadow: var(--_shadow);
  }
  .log { flex: 1; min-width: 0; overflow: hidden auto; overscroll-behavior: contain; outline-offset: -2px; scrollbar-width: thin; }
  .content { display: flex; flex-direction: column; gap: 6px; min-height: 100%; padding: 14px 16px; overflow-wrap: anywhere; }
  .welcome { display: grid; justify-items: center; gap: 4px; max-width: 20em; margin: auto; color: var(--_muted); text-align: center; text-wrap: balance; }
  .welcome strong { color: var(--_text); font-size: 1.2em; font-weight: 600; }
  .welcome .icon {
    width: 48px; height: 48px; margin-bottom: 6px; padding: 11px; border-radius: 50%;
    background: var(--_wash); color: var(--_accent);
  }

  .message { display: flex; flex-direction: column; gap: 6px; }
  .user { align-items: end; margin-block: 6px; }
  .written { display: flex; align-items: center; justify-content: end; gap: 4px; width: 100%; }
  .bubble {
    padding: 8px 13px; border-radius: var(--_radius); border-end-end-radius: 4px;
    background: var(--_wash); white-space: pre-wrap;
  }
  .reply > .actions { margin-block-start: -4px; margin-inline-start: -6px; }
  @media (hover: hover) {
    .message:not([data-place="ends-thread"], :hover, :focus-within) .actions:not(:has([aria-pressed="true"])) { opacity: 0; }
  }
  .editor { display: grid; justify-items: end; gap: 8px; width: 100%; }
  .editor textarea {
    width: 100%; min-height: 4.5em; max-height: 40dvh; padding: 8px 12px; field-sizing: content; resize: none;
    border: 1px solid var(--_line); border-radius: var(--_radius);
  }
  .file {
    display: inline-flex; align-items: center; gap: 6px; max-width: 100%; min-height: 30px; padding-inline: 8px;
    border: 1px solid var(--_line); border-radius: 9px; background: var(--_soft); font-size: 0.93em;
  }
  .file:has(button) { padding-inline-end: 0; }
  .file bdi { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

  .activity, .note, .reasoning summary { display: flex; gap: 7px; color: var(--_muted); font-size: 0.93em; }
  :is(.activity, .note, .reasoning) .icon { width: 16px; height: 1.55em; }
  .activity[data-outcome="done"] .icon { color: light-dark(#15803d, #6ee7a0); }
  .activity:is([data-outcome="failed"], [data-outcome="started"]) { color: var(--_danger); }
  .activity > span { flex: 1; }
  .undo { flex: none; align-self: start; min-height: 24px; margin-block: -2px; padding-inline: 8px; border-radius: 6px; color: var(--_accent); font-weight: 500; }
  .undo:hover { background: var(--_wash); }
  .reasons span { width: 100%; color: var(--_muted); font-size: 0.93em; }
  .editor .note { justify-self: start; }
  .reasoning summary { width: fit-content; min-height: 24px; list-style: none; }
  .reasoning[open] .icon { rotate: 90deg; scale: 1; }
  .reasoning p {
    margin-inline-start: 7px; padding-inline-start: 14px; border-inline-start: 2px solid var(--_line);
    color: var(--_muted); font-size: 0.93em; white-space: pre-wrap;
  }
  .failure {
    display: flex; flex-wrap: wrap; align-items: center; gap: 8px 10px; padding: 8px 12px; border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_danger) 8%, var(--_ground)); color: var(--_danger);
  }
  .failure p { flex: 1 1 15em; }
  .confirm, .lendhand-confirm {
    width: 100%; min-width: 0; padding: 12px 14px; border: 1px solid var(--_accent); border-radius: var(--_radius);
    background: var(--_ground);
  }
  :is(.confirm, .lendhand-confirm) legend { float: inline-start; width: 100%; margin-bottom: 10px; padding: 0; font-weight: 500; white-space: pre-line; }
  .lendhand-confirm dl {
    display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 14px; clear: both;
    margin: 0 0 12px; padding: 8px 10px; border-radius: 9px; background: var(--_soft);
  }
  .lendhand-confirm dt { color: var(--_muted); }
  .lendhand-confirm dt:empty { display: none; }
  .lendhand-confirm dt:empty + dd { grid-column: span 2; }
  .lendhand-confirm dd { margin: 0; white-space: pre-wrap; }
  .confirm .choices { clear: both; }
  .lendhand-confirm > button { margin-inline-end: 8px; }
  .lendhand-confirm > :disabled { opacity: 0.5; }
  .lendhand-detail { clear: both; }
  .lendhand-confirm:has(.lendhand-caution) { border-color: light-dark(#b45309, #f7c65c); }
  .lendhand-caution {
    clear: both; margin-bottom: 12px; padding: 8px 10px; border-inline-start: 4px solid light-dark(#b45309, #f7c65c);
    border-radius: 6px; background: light-dark(#fff4d6, #3a3016); color: light-dark(#5f4200, #f7dc97);
  }
  .lendhand-caution strong { font-weight: 500; }
  .made { display: contents; }
  .card {
    display: flex; align-items: center; gap: 12px; padding: 10px 12px;
    border: 1px solid var(--_line); border-radius: var(--_radius); text-align: start;
  }
  .card:hover { border-color: var(--_accent); }
  .card span { display: grid; flex: 1; justify-items: start; line-height: 1.35; }
  .card small { color: var(--_muted); }
  .card strong { font-weight: 600; }
  .card .icon-file { width: 36px; height: 36px; padding: 8px; border-radius: 10px; background: var(--_wash); color: var(--_accent); }

  .prose :is(p, ul, ol, pre, table, blockquote, hr) { margin-block: 0 8px; }
  .prose > :last-child, .prose :is(li, blockquote) > :last-child { margin-bottom: 0; }
  .prose h3 { margin-block: 12px 4px; font-size: 1.05em; font-weight: 650; }
  .prose > :first-child { margin-top: 0; }
  .prose :is(ul, ol) { padding-inline-start: 22px; }
  /* The browser need not look into a long reply's earlier pieces as it grows. */
  .piece { contain: content; contain-intrinsic-height: auto 2000px; }
  .piece:nth-of-type(n + 20):nth-last-of-type(n + 6) { content-visibility: auto; }
  .piece[data-joins="code"] { margin-top: -19px; }
  .piece[data-joins="code"] > pre:first-child { padding-top: 0; border-top: 0; border-radius: 0 0 10px 10px; }
  .prose strong { font-weight: 620; }
  .prose a { color: var(--_accent); text-decoration: underline; text-underline-offset: 2px; cursor: pointer; }
  .prose a:not([href]) { text-decoration-style: dashed; }
  .prose small { color: var(--_muted); unicode-bidi: isolate; }
  .prose code { padding: 1px 5px; border-radius: 5px; background: var(--_soft); font: 0.9em ui-monospace, monospace; }
  .prose pre { overflow-x: auto; padding: 10px 12px; border: 1px solid var(--_line); border-radius: 10px; background: var(--_soft); }
  .prose pre code { padding: 0; }
  .prose blockquote { margin-inline: 0; padding-inline-start: 12px; border-inline-start: 3px solid var(--_line); color: var(--_muted); }
  .prose hr { border: 0; border-top: 1px solid var(--_line); }
  .prose table { display: block; overflow-x: auto; border-collapse: collapse; color: inherit; font: inherit; font-size: 0.93em; }
  .prose :is(th, td) { padding: 5px 10px; border-bottom: 1px solid var(--_line); text-align: start; overflow-wrap: normal; }
  .prose th { background: var(--_soft); font-weight: 600; }
  .prose [data-align="right"] { text-align: right; font-variant-numeric: tabular-nums; }
  .prose [data-align="center"] { text-align: center; }

  .working { display: flex; gap: 4px; padding: 8px 2px; }
  .working i { width: 6px; height: 6px; border-radius: 50%; background: var(--_muted); }
  @media (pointer: coarse) {
    .actions .icon-button { width: 40px; height: 40px; }
    .undo { min-height: 36px; margin-block: -6px; }
  }
  @media (max-height: 480px) {
    .starters[data-compact] { display: none; }
  }
  @media (prefers-reduced-motion: no-preference) {
    .icon-spinner { animation: spin 0.9s linear infinite; }
    .working i { animation: pulse 0.6s infinite alternate; }
    .working i:nth-child(2) { animation-delay: 0.2s; }
    .working i:nth-child(3) { animation-delay: 0.4s; }
  }
  @keyframes spin { to { rotate: 1turn; } }
  @keyframes pulse { to { opacity: 0.25; } }
`;
