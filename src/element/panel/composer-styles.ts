import { type CSSResult, css } from "lit";

/** On a touch screen the field has 16px text, because iOS zooms in on a smaller one. */
export const composerStyles: CSSResult = css`
  [part="composer"] {
    display: flex; flex: none; align-items: flex-end; gap: 6px; margin: 10px 14px 14px; padding: 6px;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.25);
    box-shadow: 0 1px 3px #0000000d;
  }
  [part="composer"]:has(textarea:focus) {
    border-color: var(--_link); outline: 3px solid color-mix(in srgb, var(--_link) 16%, transparent);
  }
  .icon[part="attach"] { margin-inline-end: -8px; }
  .field { display: grid; flex: 1; grid-template-columns: minmax(0, 1fr); }
  .field::after { content: attr(data-copy) " "; overflow: hidden; visibility: hidden; white-space: pre-wrap; }
  .field::after, textarea { grid-area: 1 / 1; box-sizing: border-box; max-height: 166px; padding: 6px 8px; font: inherit; line-height: 22px; }
  textarea { margin: 0; border: 0; background: none; color: inherit; resize: none; }
  textarea:focus-visible { outline: 0; }
  ::placeholder { color: var(--_muted); }
  .icon[part="send"] { background: var(--_accent); color: var(--_on-accent); }
  .icon[part="send"]:disabled { background: var(--_surface); color: var(--_muted); cursor: default; }
  .icon[part="stop"] { background: var(--_text); color: var(--_background); }
  @media (pointer: coarse) { .field::after, textarea { padding-block: 9px; font-size: 16px; } }
`;
