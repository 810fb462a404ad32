import { type CSSResult, css } from "lit";

export const transcriptStyles: CSSResult = css`
  code, .json { font: 12.5px/1.55 var(--rtc-mono-font, ui-monospace, Menlo, Consolas, "Liberation Mono", monospace); }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); -webkit-user-select: none; user-select: none; }
  .note, .hint, .state, .caption { color: var(--_muted); font-size: 12.5px; }
  .scroll { overflow: auto; }
  [part="messages"]:focus-visible, .head:focus-visible, pre:focus-visible { outline-offset: -2px; }

  .transcript { position: relative; display: flex; flex: 1; min-height: 0; }
  [part="messages"] { flex: 1; overflow: hidden auto; overscroll-behavior: contain; contain: strict; }
  .list { position: relative; max-width: 760px; margin: auto; padding: 2px 16px 8px; }
  .list > * { margin-top: 16px; contain-intrinsic-height: auto 120px; }
  .list > div:nth-last-child(n + 81) { content-visibility: auto; overflow-clip-margin: 4px; }
  [part="earlier"] { display: block; margin-inline: auto; font-size: 13px; }
  .icon[part="latest"] {
    position: absolute; bottom: 8px; left: 50%; translate: -50%;
    border: 1px solid var(--_border); border-radius: 50%;
    background: var(--_background); box-shadow: 0 2px 10px #0002;
  }
  .mine { display: flex; flex-direction: column; align-items: flex-end; gap: 2px; }
  [part~="user-message"] {
    max-width: 86%; padding: 8px 13px; white-space: pre-wrap;
    border-radius: calc(var(--_radius) * 1.4); border-end-end-radius: calc(var(--_radius) * 0.4);
    background: var(--_accent); color: var(--_on-accent);
  }
  [data-status="QUEUED"] > [part] { background: var(--_surface); color: var(--_text); }
  [part~="assistant-message"] { display: flex; flex-direction: column; gap: 10px; }
  [part~="assistant-message"]:has(> .unseen:only-child) { display: none; }
  [part="asked"] { white-space: pre-wrap; }
  .thinking { display: flex; gap: 4px; padding: 8px 2px; }
  .thinking i { width: 6px; height: 6px; border-radius: 50%; background: var(--_muted); animation: pulse 0.6s infinite alternate; }
  .thinking i:nth-child(2) { animation-delay: 0.2s; }
  .thinking i:nth-child(3) { animation-delay: 0.4s; }
  @keyframes pulse { to { opacity: 0.25; } }
`;
