export const POINTER_STYLES = `
  :host {
    all: initial !important;
    position: fixed !important; inset: 0 !important; z-index: 2147483647 !important;
    pointer-events: none !important;
  }
  .ring, .bubble { position: absolute; box-sizing: border-box; --accent: var(--rtc-accent, #4f46e5); }
  /* The white edge keeps it visible on a dark page, and on one in the accent's own colour. */
  .ring {
    border: 2.5px solid var(--accent); border-radius: 8px;
    box-shadow: 0 0 0 1.5px #fff, 0 0 0 7px color-mix(in srgb, var(--accent) 30%, transparent);
  }
  .bubble {
    display: flex; align-items: center; gap: 10px; width: max-content; max-width: min(320px, 100vw - 16px);
    border: 1px solid #fff6; border-radius: 10px; background: var(--accent); color: var(--rtc-on-accent, #fff);
    font: 500 14px/1.4 var(--rtc-font, Inter, system-ui, sans-serif); box-shadow: 0 4px 16px #0004;
  }
  p { margin: 0; padding-block: 8px; padding-inline-start: 12px; overflow-wrap: anywhere; }
  button {
    all: unset; flex: none; padding: 8px 12px; border-radius: 10px; cursor: pointer; pointer-events: auto;
  }
  button:hover { background: #fff2; }
  button:focus-visible { outline: 2px solid; outline-offset: -4px; }
  /* Stop keeps its place, so that it can be hit while the ring moves on. */
  .stop { inset-block-start: 12px; left: 50%; translate: -50%; }
  .stop button::before {
    content: ""; display: inline-block; width: 10px; height: 10px; margin-inline-end: 8px;
    border-radius: 2px; background: currentColor;
  }
  [hidden], p:empty { display: none; }
`;
