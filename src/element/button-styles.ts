import { type CSSResult, css } from "lit";

/** A button with a text. An empty chat has none. List this first, since other styles override it. */
export const buttonStyles: CSSResult = css`
  .plain {
    flex: none; padding: 5px 12px; font-weight: 500;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 0.75);
    background: var(--_background);
  }
  .plain:hover { background: var(--_surface); color: var(--_text); }
`;
