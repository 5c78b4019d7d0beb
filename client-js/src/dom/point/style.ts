export const STYLE = `
:host { all: initial !important; display: contents !important; }
[popover] {
  --_accent: var(--lendhand-accent, #4f46e5);
  inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0; overflow: hidden; background: none; pointer-events: none;
}
.ring, .note { position: absolute; box-sizing: border-box; }
.ring { border: 3px solid var(--_accent); border-radius: 10px; box-shadow: 0 0 0 2px #fff, inset 0 0 0 1px #fff; }
.note {
  display: grid; grid-template-columns: 1fr auto; align-items: start; column-gap: 6px; width: max-content;
  max-width: min(320px, 100% - 16px); padding: 8px 6px 8px 12px; border: 1px solid transparent; border-radius: 10px;
  background: var(--_accent); color: var(--lendhand-on-accent, #fff); box-shadow: 0 0 0 1px #fff, 0 6px 24px #0004;
  font: 14px/24px system-ui, sans-serif; overflow-wrap: anywhere; pointer-events: auto;
}
p { margin: 0; line-height: 20px; padding: 2px 0; }
small { display: block; font-size: 12px; }
button { padding: 0; border: 0; border-radius: 6px; background: none; color: inherit; font: inherit; cursor: pointer; }
button:focus-visible { outline: 2px solid; }
.close { grid-area: 1 / 2; width: 24px; font-size: 18px; }
.go { justify-self: start; text-decoration: underline; }
.spoken, .go:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@media (prefers-reduced-motion: no-preference) {
  .ring { animation: pulse 1.2s ease-out 3; }
}
@keyframes pulse {
  from { outline: 0 solid var(--_accent); }
  to { outline: 14px solid transparent; }
}
@media (forced-colors: active) {
  .ring { border-color: Highlight; }
}`;
