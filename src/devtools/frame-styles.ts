import { css } from "lit";

const lightColors = css`
  --scheme: light;
  --background: #fff;
  --surface: #f7f7f9;
  --raised: #ececf1;
  --border: #e3e3e9;
  --text: #1b1b21;
  --muted: #5c5c69;
  --accent: #4f46e5;
  --link: #4338ca;
  --tint: #ebeafd;
  --good: #146c3b;
  --bad: #b3241a;
  --warn: #854b00;
  --warn-tint: #fff6e3;
  --field-border: #cdcdd7;
  --call-bar: #6d66ee;
  --turn-bar: #cfcfda;
`;

const darkColors = css`
  --scheme: dark;
  --background: #17171b;
  --surface: #1e1e24;
  --raised: #2b2b33;
  --border: #303039;
  --text: #ededf1;
  --muted: #a6a6b3;
  --accent: #6358ee;
  --link: #b4afff;
  --tint: #2b2950;
  --good: #74dba0;
  --bad: #ff9b92;
  --warn: #f3be62;
  --warn-tint: #2f2615;
  --field-border: #45454f;
  --call-bar: #8279f7;
  --turn-bar: #4a4a57;
`;

export const frameStyles = css`
  :host {
    display: contents !important;
    --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
    ${lightColors}
  }
  :host([theme="dark"]) { ${darkColors} }
  @media (prefers-color-scheme: dark) {
    :host(:not([theme="light"])) { ${darkColors} }
  }
  * { box-sizing: border-box; scrollbar-width: thin; }
  [hidden] { display: none !important; }
  :focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
  h2, h3, h4, p, ul, pre { margin: 0; padding: 0; font-size: inherit; }
  button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
  svg {
    flex: none; width: 15px; height: 15px;
    fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round;
  }
  code, pre, .name { font: 12px/1.55 var(--mono); }
  pre {
    max-height: 240px; overflow: auto; padding: 9px 11px; white-space: pre-wrap;
    border: 1px solid var(--border); border-radius: 7px; background: var(--surface);
  }
  .muted { color: var(--muted); }

  .panel, aside {
    all: initial; direction: ltr; box-sizing: border-box; color-scheme: var(--scheme);
    position: fixed; z-index: 9998; left: 16px; bottom: 16px;
    color: var(--text); font: 13px/1.5 Inter, system-ui, sans-serif;
  }
  .launcher {
    display: flex; align-items: center; gap: 7px; padding: 8px 14px 8px 12px; font-weight: 600;
    border: 1px solid var(--border); border-radius: 20px; background: var(--background);
    box-shadow: 0 4px 16px #0002;
  }
  .launcher svg { color: var(--link); }
  .panel {
    container-type: inline-size; display: flex; flex-direction: column; overflow: hidden;
    /* Leaves room for the chat where there is any. */
    width: clamp(min(720px, 100vw - 32px), 100vw - 460px, 1120px);
    height: min(600px, 100dvh - 32px);
    border: 1px solid var(--border); border-radius: 14px; background: var(--background);
    box-shadow: 0 2px 8px #0000000d, 0 20px 56px #00000030; overflow-wrap: anywhere;
  }
  .panel[data-large] { z-index: 10000; width: calc(100vw - 32px); height: calc(100dvh - 32px); }
  :host([inline]) .panel { position: static; width: 100%; height: 100%; box-shadow: none; }

  .header, .footer, h2, [role="tablist"], [role="tab"] { display: flex; align-items: center; }
  .header { gap: 2px; padding: 0 10px 0 14px; border-bottom: 1px solid var(--border); }
  h2 { flex: none; gap: 9px; margin-right: 14px; font-weight: 650; }
  .logo { display: flex; padding: 5px; border-radius: 7px; background: var(--accent); color: #fff; }
  [role="tablist"] { flex: 1; overflow-x: auto; scrollbar-width: none; }
  [role="tab"] { flex: none; gap: 6px; height: 46px; padding: 0 12px; color: var(--muted); font-weight: 550; }
  [role="tab"]:hover { color: var(--text); }
  [role="tab"][aria-selected="true"] { color: var(--text); box-shadow: inset 0 -2px var(--accent); }
  .count { padding: 0 6px; border-radius: 9px; background: var(--raised); font-size: 11px; line-height: 18px; }
  #Warnings .count { background: var(--warn-tint); color: var(--warn); }
  [role="tabpanel"] { flex: 1; min-height: 0; overflow: auto; }
  .footer {
    justify-content: space-between; flex-wrap: wrap; gap: 0 16px; padding: 7px 14px; font-size: 12px;
    border-top: 1px solid var(--border); background: var(--surface); color: var(--muted);
  }
  .footer b { color: var(--text); font-weight: 600; }

  .tool { flex: none; display: grid; place-items: center; width: 28px; height: 28px; border-radius: 7px; color: var(--muted); }
  .button {
    display: inline-flex; align-items: center; gap: 6px; min-height: 30px; padding: 0 12px;
    border: 1px solid var(--border); border-radius: 7px; background: var(--background); font-weight: 550;
  }
  .tool:hover, .button:hover { background: var(--raised); color: var(--text); }
  .button:focus-visible { outline-offset: 2px; }
  .button svg { width: 11px; height: 11px; fill: currentColor; }
  .button.primary { border-color: transparent; background: var(--accent); color: #fff; }
  .button.primary:hover { filter: brightness(0.92); }
  .button.quiet { margin-left: auto; padding: 0 8px; border-color: transparent; color: var(--muted); }
  .chip {
    flex: none; padding: 1px 8px; border-radius: 10px; font-size: 11px; font-weight: 550; white-space: nowrap;
    color: var(--muted); background: color-mix(in srgb, currentColor 10%, var(--background));
  }
  [data-status="success"] { color: var(--good); }
  [data-status="error"] { color: var(--bad); }
  [data-status="running"] { color: var(--link); }
  [data-status="awaiting-approval"], [data-status="unknown"] { color: var(--warn); }
  .caption { display: flex; align-items: baseline; flex-wrap: wrap; gap: 0 10px; margin-bottom: 10px; font-size: 12px; font-weight: 650; }
  .caption span { color: var(--muted); font-weight: 400; }
  .empty { display: grid; place-content: center; gap: 2px; height: 100%; padding: 24px; text-align: center; }
  .empty p { color: var(--muted); }

  .approval {
    display: flex; align-items: center; flex-wrap: wrap; gap: 8px; padding: 10px 14px;
    border-top: 1px solid color-mix(in srgb, var(--warn) 30%, transparent); background: var(--warn-tint);
  }
  /* A click that was aimed at whatever stood here before must not answer a new question. */
  .approval .button { animation: arriving 0.5s; }
  @keyframes arriving { from, to { pointer-events: none; } }
  .approval > div { flex: 1 1 240px; display: grid; }
  .approval strong { font-weight: 600; }
  /* Half a line shows that there is more to scroll to. */
  .approval code { max-height: 5.5lh; overflow: auto; overflow-wrap: anywhere; color: var(--muted); }

  @container (max-width: 560px) {
    .header { padding-left: 6px; }
    h2 { position: absolute; opacity: 0; pointer-events: none; }
    [role="tab"] { padding: 0 7px; }
    [role="tab"]:not(#Warnings) .count { display: none; }
    .tool[aria-pressed] { display: none; }
  }
  @container (max-width: 340px) {
    .header { padding-right: 4px; }
    [role="tab"] { gap: 3px; padding: 0 4px; font-size: 11px; }
    #Warnings .count { display: none; }
  }
  @media (forced-colors: active) {
    [aria-selected="true"] { text-decoration: underline; }
    .bar { forced-color-adjust: none; }
  }
`;
