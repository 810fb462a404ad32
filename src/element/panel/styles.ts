import { type CSSResult, css } from "lit";

export const panelStyles: CSSResult = css`
  .icon {
    position: relative; display: grid; flex: none; place-items: center; width: 34px; height: 34px;
    border-radius: calc(var(--_radius) * 0.75); color: var(--_muted);
  }
  .icon:hover { background: var(--_surface); color: var(--_text); }
  button[aria-disabled="true"] { opacity: 0.55; cursor: default; }
  .icon[data-activity]::after { top: 3px; inset-inline-end: 3px; width: 8px; height: 8px; }
  .icon[data-activity="working"]::after { background: var(--_link); }
  @media (pointer: coarse) { .icon { width: 40px; height: 40px; } }

  .chat { position: relative; display: flex; flex: 1; flex-direction: column; min-height: 0; }

  [part="header"] {
    display: flex; flex: none; align-items: center; gap: 2px;
    height: 56px; padding-inline: 14px 10px; border-bottom: 1px solid var(--_border);
  }
  [part="title"] {
    flex: 1; margin-inline: 8px; overflow: hidden;
    font-size: 15px; font-weight: 600; white-space: nowrap; text-overflow: ellipsis;
  }
  [part="avatar"], .mark { display: grid; flex: none; place-items: center; }
  [part="avatar"] {
    width: 28px; height: 28px; border-radius: 50%;
    background: var(--_accent); color: var(--_on-accent);
  }
  [part="avatar"] svg { width: 15px; }

  [part="welcome"] { display: flex; flex: 1; flex-direction: column; overflow: auto; padding: 20px 14px 4px; }
  [part="welcome"]::before, [part="suggestions"] { content: ""; margin-top: auto; }
  [part="welcome"] p {
    padding: 0 12px 20px; font-size: 19px; font-weight: 600; line-height: 1.35;
    letter-spacing: -0.01em; text-align: center; text-wrap: balance;
  }
  .mark {
    width: 52px; height: 52px; margin: 0 auto 16px; border-radius: 16px;
    background: color-mix(in srgb, var(--_accent) 14%, transparent); color: var(--_link);
  }
  .mark svg { width: 26px; height: 26px; }
  [part="suggestions"] { display: grid; gap: 6px; }
  [part="suggestion"] {
    display: flex; align-items: center; justify-content: space-between; gap: 12px; padding: 9px 14px;
    border: 1px solid var(--_border); border-radius: var(--_radius); text-align: start;
  }
  [part="suggestion"] svg { width: 15px; color: var(--_muted); }
  [part="suggestion"]:hover { background: var(--_surface); }

  [part="offline"] {
    display: flex; align-items: center; justify-content: center; gap: 8px; padding: 7px 14px;
    background: color-mix(in srgb, #f59e0b 14%, var(--_background)); color: var(--_warning); font-size: 13px;
  }
  [part="offline"] svg { width: 14px; }
`;
