import { type CSSResult, css } from "lit";

export const dockStyles: CSSResult = css`
  .dock { display: flex; flex-direction: column; max-height: 62%; }

  [part~="notice"] {
    display: flex; flex: none; align-items: center; gap: 10px; margin: 8px 14px 0; padding: 8px 12px;
    border-radius: var(--_radius); background: var(--_surface); font-size: 13px;
  }
  [part~="notice"] p { flex: 1; }
  [part~="notice"] svg { width: 15px; color: var(--_muted); }
`;
