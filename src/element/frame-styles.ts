import { type CSSResult, css, unsafeCSS } from "lit";
import { PHONE } from "./page/phone.js";

/** `all: initial` keeps out what the page's elements would pass down, such as `pointer-events`. */
export const frameStyles: CSSResult = css`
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

  @media ${unsafeCSS(PHONE)} {
    dialog[part="panel"] {
      inset: 0; width: 100%; height: 100dvh; border: 0; border-radius: 0; font-size: 15px;
      padding-block: env(safe-area-inset-top) env(safe-area-inset-bottom);
    }
  }
  @keyframes enter { from { opacity: 0; translate: 0 10px; } }
`;
