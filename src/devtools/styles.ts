import { css } from "lit";

export const frameStyles = css`
  :host {
    display: contents !important;
    --background: light-dark(#fff, #17171b);
    --surface: light-dark(#f7f7f9, #1e1e24);
    --raised: light-dark(#ececf1, #2b2b33);
    --border: light-dark(#e3e3e9, #303039);
    --text: light-dark(#1b1b21, #ededf1);
    --muted: light-dark(#5c5c69, #a6a6b3);
    --accent: light-dark(#4f46e5, #6358ee);
    --link: light-dark(#4338ca, #b4afff);
    --tint: light-dark(#ebeafd, #2b2950);
    --good: light-dark(#146c3b, #74dba0);
    --bad: light-dark(#b3241a, #ff9b92);
    --warn: light-dark(#854b00, #f3be62);
    --warn-tint: light-dark(#fff6e3, #2f2615);
    --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
    --scheme: light dark;
  }
  :host([theme="light"]) { --scheme: light; }
  :host([theme="dark"]) { --scheme: dark; }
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
  .approval > div { flex: 1 1 240px; display: grid; }
  .approval strong { font-weight: 600; }
  .approval code { color: var(--muted); }

  @container (max-width: 560px) {
    .header { padding-left: 6px; }
    h2 { position: absolute; opacity: 0; pointer-events: none; }
    [role="tab"] { padding: 0 7px; }
    [role="tab"]:not(#Warnings) .count { display: none; }
    .tool[aria-pressed] { display: none; }
  }
  @media (forced-colors: active) {
    [aria-selected="true"] { text-decoration: underline; }
    .bar { forced-color-adjust: none; }
  }
`;

export const paneStyles = css`
  .split { display: grid; grid-template: 100% / minmax(180px, 24%) minmax(0, 1fr); height: 100%; }
  .sidebar { display: flex; flex-direction: column; min-height: 0; border-right: 1px solid var(--border); background: var(--surface); }
  .sidebar input { flex: none; width: auto; margin: 10px 10px 6px; font: inherit; }
  [role="listbox"] { flex: 1; overflow: auto; padding: 2px 10px 10px; }
  [role="option"] { display: flex; align-items: center; gap: 6px; height: 30px; padding: 0 9px; border-radius: 7px; cursor: pointer; }
  [role="option"]:hover { background: var(--raised); }
  [role="option"][aria-selected="true"] { background: var(--tint); color: var(--link); }
  [role="listbox"]:focus-visible { outline: 0; }
  [role="listbox"]:focus-visible [aria-selected="true"] { outline: 2px solid var(--link); outline-offset: -2px; }
  .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .flag { display: flex; color: var(--warn); }
  .flag svg { width: 13px; height: 13px; }
  .cost, .time { margin-left: auto; color: var(--muted); font-size: 11px; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .pager { display: flex; align-items: center; padding: 3px 8px 3px 19px; border-top: 1px solid var(--border); color: var(--muted); font-size: 12px; }
  .pager span { flex: 1; }
  .pager .tool { font-size: 17px; }

  .detail { container-type: inline-size; overflow: auto; padding: 16px 20px 20px; }
  .heading { display: flex; align-items: center; flex-wrap: wrap; gap: 6px 8px; }
  .heading h3 { margin-right: 4px; font: 600 15px/1.5 var(--mono); }
  .notice { display: flex; gap: 8px; margin-top: 10px; padding: 8px 11px; border-radius: 7px; background: var(--warn-tint); color: var(--warn); }
  .notice svg, .warnings svg { margin-top: 2px; color: var(--warn); }
  .columns { display: grid; grid-template-columns: minmax(0, 1fr); gap: 22px; margin-top: 16px; }
  @container (min-width: 640px) {
    .columns { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); }
    .columns > :last-child { padding-left: 22px; border-left: 1px solid var(--border); }
  }

  form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 11px; }
  .label { display: flex; align-items: baseline; justify-content: space-between; gap: 8px; margin-bottom: 4px; }
  label { font: 600 12px/1.5 var(--mono); }
  .label span, .field p { color: var(--muted); font-size: 11.5px; }
  .label span { flex: none; }
  .field p { margin-top: 3px; }
  input, select, textarea {
    display: block; width: 100%; min-height: 31px; padding: 5px 9px; font: 12px/1.55 var(--mono); color: inherit;
    border: 1px solid light-dark(#cdcdd7, #45454f); border-radius: 7px; background: var(--background);
  }
  textarea { resize: vertical; }
  ::placeholder { color: var(--muted); }
  .actions, .summary { display: flex; align-items: center; gap: 8px; }
  .outcome { scroll-margin: 16px; }
  .summary { margin-bottom: 7px; color: var(--muted); font-size: 12px; }

  .doc { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  .doc h4 { margin-top: 6px; font-size: 12px; font-weight: 650; }
  .doc p { white-space: pre-line; }
  .doc ul { padding-left: 18px; }
  .doc pre { max-height: none; }
  .table { overflow-x: auto; border: 1px solid var(--border); border-radius: 7px; }
  table { width: 100%; border-collapse: collapse; font-size: 12px; overflow-wrap: break-word; }
  th, td { padding: 5px 8px; text-align: left; vertical-align: baseline; }
  th { background: var(--surface); color: var(--muted); font-size: 11px; font-weight: 550; }
  td { border-top: 1px solid var(--border); }
  td code { color: var(--link); font-size: 11.5px; }
  .guide { max-width: 760px; padding: 16px 20px 20px; }

  .legend { display: flex; align-items: center; flex-wrap: wrap; gap: 0 16px; padding: 6px 10px 6px 16px; color: var(--muted); font-size: 12px; }
  .legend .bar { position: static; display: inline-block; width: 8px; margin-right: 6px; }
  .group { padding: 4px 0; border-top: 1px solid var(--border); }
  .row {
    display: grid; grid-template-columns: minmax(0, 32%) 104px minmax(0, 1fr) 56px; align-items: center; gap: 12px;
    width: 100%; height: 30px; padding: 0 16px; text-align: left;
  }
  .row:hover, .row[aria-expanded="true"] { background: var(--surface); }
  .row .chip { justify-self: start; }
  .row[data-kind="turn"] .name { font: inherit; font-weight: 600; }
  .row[data-depth="1"] .name { padding-left: 14px; }
  .row[data-depth="2"] .name { padding-left: 30px; }
  .track { position: relative; height: 8px; margin-right: 3px; }
  .bar { position: absolute; min-width: 3px; height: 8px; border-radius: 3px; background: light-dark(#6d66ee, #8279f7); }
  .bar[data-kind="turn"] { background: light-dark(#cfcfda, #4a4a57); }
  .bar.held { background: #efb040; }
  .row-details { display: flex; flex-wrap: wrap; gap: 8px 12px; padding: 2px 16px 12px 30px; background: var(--surface); font-size: 12px; }
  .row-details p { width: 100%; }
  .row-details > div { flex: 1 1 240px; min-width: 0; }
  .row-details .caption { margin-bottom: 4px; }
  .row-details pre { background: var(--background); }

  .warnings li { display: flex; align-items: start; flex-wrap: wrap; gap: 8px 10px; padding: 12px 16px; border-bottom: 1px solid var(--border); }
  .warnings div { flex: 1 1 260px; }
  .warnings h3 { font-weight: 600; }
  .warnings p { color: var(--muted); }
  .warnings .button { display: block; align-self: center; max-width: 220px; }

  @container (max-width: 560px) {
    .split { grid-template: 150px minmax(0, 1fr) / 100%; }
    .sidebar { border-right: 0; border-bottom: 1px solid var(--border); }
    .row { grid-template-columns: minmax(0, 1fr) auto 52px; }
    .track, .legend span { display: none; }
  }
`;
