import { type CSSResult, css } from "lit";

export const errorStyles: CSSResult = css`
  [part="error"] {
    display: flex; align-items: flex-start; gap: 10px; margin: 8px 14px 0; padding: 10px 12px;
    border: 1px solid color-mix(in srgb, var(--_danger) 28%, transparent); border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_danger) 6%, var(--_background)); font-size: 13px;
  }
  [part="error"] svg { margin-top: 1px; color: var(--_danger); }
  [part="error"] div { flex: 1; }
  [part="error"] details { margin-top: 4px; color: var(--_muted); font-size: 12px; }
  [part="error"] summary { width: fit-content; cursor: pointer; }
  [part="error"] details p { max-height: 120px; overflow: auto; white-space: pre-wrap; }
`;
