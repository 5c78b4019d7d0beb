// How the conversation looks.

import { type CSSResult, css } from "lit";

export const contentStyles: CSSResult = css`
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
  .confirm {
    width: 100%; min-width: 0; padding: 12px 14px; border: 1px solid var(--_accent); border-radius: var(--_radius);
    background: var(--_ground);
  }
  .confirm legend { float: inline-start; width: 100%; margin-bottom: 10px; padding: 0; font-weight: 500; white-space: pre-line; }
  .confirm dl {
    display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 14px; clear: both;
    margin: 0 0 12px; padding: 8px 10px; border-radius: 9px; background: var(--_soft);
  }
  .confirm dt { color: var(--_muted); }
  .confirm dd { margin: 0; white-space: pre-wrap; }
  .confirm .choices { clear: both; }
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
  .prose :is(h1, h2, h3, h4, h5, h6) { margin-block: 12px 4px; font-size: 1.05em; font-weight: 650; }
  .prose > :first-child { margin-top: 0; }
  .prose :is(ul, ol) { padding-inline-start: 22px; }
  .prose strong { font-weight: 620; }
  .prose a { color: var(--_accent); text-underline-offset: 2px; }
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
  @media (prefers-reduced-motion: no-preference) {
    .icon-spinner { animation: spin 0.9s linear infinite; }
    .working i { animation: pulse 0.6s infinite alternate; }
    .working i:nth-child(2) { animation-delay: 0.2s; }
    .working i:nth-child(3) { animation-delay: 0.4s; }
  }
  @keyframes spin { to { rotate: 1turn; } }
  @keyframes pulse { to { opacity: 0.25; } }
`;
