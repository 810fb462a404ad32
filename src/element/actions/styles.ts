import { type CSSResult, css } from "lit";

/** A row keeps its room while it is unseen or empty, so nothing moves when its buttons appear. */
export const actionStyles: CSSResult = css`
  .list > .message-actions { display: grid; gap: 4px; margin: 2px 0 -12px; contain-intrinsic-height: auto 28px; }
  .list > .message-actions:last-child { margin-bottom: 0; }
  [part="actions"] { display: flex; height: 28px; margin-inline: -6px 0; }
  [part="actions"].of-user { justify-content: flex-end; margin-inline: 0; }
  [part="actions"] .icon { width: 28px; height: 28px; }
  [part="actions"] .icon:focus-visible { outline-offset: -2px; }
  [part="actions"] svg { width: 15px; height: 15px; }
  [part="actions"] [aria-pressed="true"] { color: var(--_link); }
  [part="actions"] [aria-pressed="true"] svg { fill: color-mix(in srgb, currentColor 30%, transparent); }
  [part="actions"] .thumbDown { rotate: 0.5turn; }
  .message-actions > :last-child:not([part="actions"]) { margin-bottom: 12px; }
  .saved-comment { white-space: pre-wrap; padding-inline-start: 8px; border-inline-start: 2px solid var(--_border); }
  @media (hover: hover) {
    [part="actions"]:not(.stays) { opacity: 0; transition: opacity 0.1s; }
    :is(.list > :hover + .message-actions, .message-actions:hover, .message-actions:focus-within) > [part="actions"] { opacity: 1; }
  }
  @media (pointer: coarse) {
    [part="actions"] { height: 36px; margin-inline-start: -12px; }
    [part="actions"] .icon { width: 40px; height: 36px; }
  }
`;
