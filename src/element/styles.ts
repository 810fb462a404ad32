// On a phone the panel covers the page, so `.wrap` sends Tab round it. Its field has 16px text,
// because iOS zooms in on a smaller one.
export const styles = `
  :host {
    display: contents;
    --_accent: var(--rtc-accent, light-dark(#4f46e5, #6358ee));
    --_on-accent: var(--rtc-on-accent, #fff);
    --_background: var(--rtc-background, light-dark(#fff, #18181c));
    --_surface: var(--rtc-surface, light-dark(#f5f5f7, #232329));
    --_text: var(--rtc-text, light-dark(#1b1b21, #ededf1));
    --_muted: var(--rtc-muted, light-dark(#62626e, #a3a3b0));
    --_border: var(--rtc-border, light-dark(#e4e4e9, #33333b));
    --_link: light-dark(var(--_accent), color-mix(in srgb, var(--_accent) 50%, #fff));
    --_danger: light-dark(#b9261c, #ff9b92);
    --_warning: light-dark(#8f5200, #f3be62);
    --_radius: var(--rtc-radius, 12px);
    --_offset: var(--rtc-offset, 20px);
    --_scheme: light dark;
  }
  :host([theme="light"]) { --_scheme: light; }
  :host([theme="dark"]) { --_scheme: dark; }
  :host([inline]) { display: block; height: var(--rtc-height, 560px); }
  :host([hidden]), [hidden] { display: none !important; }
  * { box-sizing: border-box; scrollbar-width: thin; }
  :focus-visible { outline: 2px solid var(--_link); outline-offset: 2px; }
  h2, p, ul, dl, dd, pre { margin: 0; padding: 0; }
  button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
  svg {
    flex: none; width: 18px; height: 18px;
    fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round;
  }
  .spinner { animation: spin 0.9s linear infinite; }
  .stop, .spark { fill: currentColor; }
  .back:dir(rtl) { scale: -1 1; }

  [part="launcher"], [part="panel"] {
    all: initial;
    box-sizing: border-box;
    position: fixed;
    z-index: var(--rtc-z-index, 9999);
    bottom: var(--_offset);
    inset-inline-end: var(--_offset);
    display: flex;
    color-scheme: var(--_scheme);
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
  [part="launcher"]:is([data-status="working"], [data-status="awaiting-approval"])::after {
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
  :host([inline]) [part="panel"] {
    position: relative; inset: 0; z-index: 0; width: 100%; height: 100%;
    box-shadow: none; animation: none;
  }
  .chat { display: flex; flex: 1; flex-direction: column; min-height: 0; }
  .wrap { display: none; }

  [part="header"] {
    display: flex; flex: none; align-items: center; gap: 2px;
    height: 56px; padding-inline: 14px 10px; border-bottom: 1px solid var(--_border);
  }
  [part="title"] {
    flex: 1; margin-inline: 8px; overflow: hidden;
    font-size: 15px; font-weight: 600; white-space: nowrap; text-overflow: ellipsis;
  }
  [part="avatar"], .mark, .icon { display: grid; flex: none; place-items: center; }
  [part="avatar"] {
    width: 28px; height: 28px; border-radius: 50%;
    background: var(--_accent); color: var(--_on-accent);
  }
  [part="avatar"] svg { width: 15px; }
  .icon { width: 34px; height: 34px; border-radius: calc(var(--_radius) * 0.75); color: var(--_muted); }
  .icon:hover, .plain:hover, [part="suggestion"]:hover { background: var(--_surface); color: var(--_text); }
  .plain {
    flex: none; padding: 5px 12px; font-weight: 500;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 0.75);
    background: var(--_background);
  }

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
  .center {
    display: flex; flex: 1; align-items: center; justify-content: center; gap: 8px;
    padding: 24px; color: var(--_muted); text-align: center;
  }

  [part="offline"] {
    display: flex; align-items: center; justify-content: center; gap: 8px; padding: 7px 14px;
    background: color-mix(in srgb, #f59e0b 14%, var(--_background)); color: var(--_warning); font-size: 13px;
  }
  [part="offline"] svg { width: 14px; }
  [part="error"] {
    display: flex; align-items: flex-start; gap: 10px; margin: 8px 14px 0; padding: 10px 12px;
    border: 1px solid color-mix(in srgb, var(--_danger) 28%, transparent); border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_danger) 6%, var(--_background)); font-size: 13px;
  }
  [part="error"] svg { margin-top: 1px; color: var(--_danger); }
  [part="error"] div { flex: 1; }
  b { font-weight: 600; }

  [part="composer"] {
    display: flex; flex: none; align-items: flex-end; gap: 6px; margin: 10px 14px 14px; padding: 6px;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.25);
    box-shadow: 0 1px 3px #0000000d;
  }
  [part="composer"]:has(textarea:focus) {
    border-color: var(--_link); outline: 3px solid color-mix(in srgb, var(--_link) 16%, transparent);
  }
  .field { display: grid; flex: 1; grid-template-columns: minmax(0, 1fr); }
  .field::after { content: attr(data-copy) " "; overflow: hidden; visibility: hidden; white-space: pre-wrap; }
  .field::after, textarea { grid-area: 1 / 1; box-sizing: border-box; max-height: 166px; padding: 6px 8px; font: inherit; line-height: 22px; }
  textarea { margin: 0; border: 0; background: none; color: inherit; resize: none; }
  textarea:focus-visible { outline: 0; }
  ::placeholder { color: var(--_muted); }
  .icon[part="send"] { background: var(--_accent); color: var(--_on-accent); }
  .icon[part="send"]:disabled { background: var(--_surface); color: var(--_muted); cursor: default; }
  .icon[part="stop"] { background: var(--_text); color: var(--_background); }

  @media (max-width: 520px), (max-height: 460px) and (pointer: coarse) {
    :host(:not([inline])) [part="panel"] {
      inset: 0; width: 100%; height: 100dvh; border: 0; border-radius: 0; font-size: 15px;
      padding-block: env(safe-area-inset-top) env(safe-area-inset-bottom);
    }
    :host(:not([inline])) .wrap { display: block; }
  }
  @media (pointer: coarse) {
    .icon { width: 40px; height: 40px; }
    .field::after, textarea { padding-block: 9px; font-size: 16px; }
  }
  @media (prefers-reduced-motion: reduce) { *, ::before, ::after { animation: none !important; transition: none !important; } }
  @media (forced-colors: active) { button { border: 1px solid !important; } }
  @media print { :host(:not([inline])) { display: none; } }
  @keyframes spin { to { rotate: 1turn; } }
  @keyframes enter { from { opacity: 0; translate: 0 10px; } }
`;
