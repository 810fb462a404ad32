import { type CSSResult, css, unsafeCSS } from "lit";
import { PHONE } from "../page/phone.js";

/** `all: initial` keeps out what the page's elements would pass down, such as `pointer-events`. */
export const panelStyles: CSSResult = css`
  .layer { all: initial; display: contents; color-scheme: inherit; }
  .layer:popover-open { display: block; }
  ::backdrop { background: none; }

  [part="launcher"], [part="panel"] {
    all: initial;
    box-sizing: border-box;
    position: fixed;
    z-index: var(--rtc-z-index, 9999);
    bottom: var(--_offset);
    inset-inline-end: var(--_offset);
    display: flex;
    color-scheme: inherit;
    font: 14px/1.55 var(--rtc-font, Inter, system-ui, sans-serif);
  }
  [part="launcher"] {
    align-items: center; justify-content: center;
    min-width: 56px; height: 56px; border-radius: 28px;
    background: var(--_accent); color: var(--_on-accent);
    box-shadow: 0 2px 6px #0002, 0 10px 28px #0003;
    cursor: pointer; transition: scale 0.15s;
  }
  [part="launcher"]:hover { scale: 1.06; }
  [part="launcher"]:focus-visible { outline: 2px solid var(--_link); outline-offset: 3px; }
  [part="launcher"] svg { width: 26px; height: 26px; }
  [data-activity]::after {
    content: ""; position: absolute; top: 0; inset-inline-end: 0;
    width: 11px; height: 11px; border: 2px solid var(--_background); border-radius: 50%;
    background: #f59e0b;
  }
  .icon[data-activity]::after { top: 3px; inset-inline-end: 3px; width: 8px; height: 8px; }
  .icon[data-activity="working"]::after { background: var(--_link); }
  [part="panel"] {
    flex-direction: column; overflow: hidden;
    width: min(var(--rtc-width, 408px), 100vw - 2 * var(--_offset));
    height: min(var(--rtc-height, 680px), 100dvh - 2 * var(--_offset));
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.5);
    background: var(--_background); color: var(--_text);
    box-shadow: 0 2px 8px #0000000d, 0 20px 56px #0000002b;
    overflow-wrap: anywhere;
    animation: enter 0.18s ease-out;
  }
  section[part="panel"] {
    position: relative; inset: 0; z-index: 0; width: 100%; height: 100%;
    box-shadow: none; animation: none;
  }
  .chat { display: flex; flex: 1; flex-direction: column; min-height: 0; }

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

  @media ${unsafeCSS(PHONE)} {
    dialog[part="panel"] {
      inset: 0; width: 100%; height: 100dvh; border: 0; border-radius: 0; font-size: 15px;
      padding-block: env(safe-area-inset-top) env(safe-area-inset-bottom);
    }
  }
  @keyframes enter { from { opacity: 0; translate: 0 10px; } }
`;
