export const conversationStyles = `
  code, .json { font: 12.5px/1.55 var(--rtc-mono-font, ui-monospace, Menlo, Consolas, "Liberation Mono", monospace); }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); user-select: none; }
  .note, .hint, .state, .caption { color: var(--_muted); font-size: 12.5px; }
  .scroll { overflow: auto; }
  [part="messages"]:focus-visible, .head:focus-visible, pre:focus-visible { outline-offset: -2px; }

  .transcript { position: relative; display: flex; flex: 1; min-height: 0; }
  [part="messages"] { flex: 1; overflow: hidden auto; overscroll-behavior: contain; contain: strict; }
  .list { position: relative; max-width: 760px; margin: auto; padding: 2px 16px 8px; }
  .list > * { margin-top: 16px; contain-intrinsic-height: auto 120px; }
  .list > div:nth-last-child(n + 41) { content-visibility: auto; overflow-clip-margin: 4px; }
  [part="earlier"] { display: block; margin-inline: auto; font-size: 13px; }
  .icon[part="latest"] {
    position: absolute; bottom: 8px; left: 50%; translate: -50%;
    border: 1px solid var(--_border); border-radius: 50%;
    background: var(--_background); box-shadow: 0 2px 10px #0002;
  }
  .mine { display: flex; flex-direction: column; align-items: flex-end; gap: 2px; }
  [part~="user-message"] {
    max-width: 86%; padding: 8px 13px; white-space: pre-wrap;
    border-radius: calc(var(--_radius) * 1.4); border-end-end-radius: calc(var(--_radius) * 0.4);
    background: var(--_accent); color: var(--_on-accent);
  }
  [data-status="QUEUED"] [part] { background: var(--_surface); color: var(--_text); }
  [part~="assistant-message"] { display: flex; flex-direction: column; gap: 10px; }
  [part~="assistant-message"]:has(> .unseen:only-child) { display: none; }
  .thinking { display: flex; gap: 4px; padding: 8px 2px; }
  .thinking i { width: 6px; height: 6px; border-radius: 50%; background: var(--_muted); animation: pulse 0.6s infinite alternate; }
  .thinking i:nth-child(2) { animation-delay: 0.2s; }
  .thinking i:nth-child(3) { animation-delay: 0.4s; }

  .markdown > * + *, .markdown blockquote > * + * { margin-top: 10px !important; }
  .markdown h3 { margin: 0; font-size: 1em; font-weight: 600; }
  .markdown h3.large { font-size: 1.14em; }
  .markdown strong, th { font-weight: 600; }
  .markdown ul, .markdown ol { margin: 0; padding-inline-start: 22px; }
  .markdown li { margin-top: 3px; }
  .markdown ::marker { color: var(--_muted); }
  .markdown a[href] { color: var(--_link); text-underline-offset: 2px; }
  .markdown hr { margin: 0; border: 0; border-top: 1px solid var(--_border); }
  .markdown blockquote { margin: 0; padding-inline-start: 12px; border-inline-start: 3px solid var(--_border); color: var(--_muted); }
  .markdown :not(pre) > code { padding: 1px 5px; border-radius: 5px; background: var(--_surface); unicode-bidi: plaintext; }
  .code, .table, [part="call"] { border: 1px solid var(--_border); border-radius: var(--_radius); overflow: hidden; }
  .code { direction: ltr; background: var(--_surface); }
  .code > div { display: flex; justify-content: space-between; padding: 4px 6px 0 12px; color: var(--_muted); font-size: 12px; line-height: 24px; }
  .code button { flex: none; padding: 0 6px; border-radius: 6px; }
  .code button:hover { color: var(--_text); }
  .code pre { padding: 2px 12px 10px; overflow-x: auto; }
  .table { overflow-x: auto; }
  table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
  th, td { padding: 7px 12px; text-align: start; vertical-align: top; }
  th { background: var(--_surface); }
  td { border-top: 1px solid var(--_border); }

  [part="call"] { font-size: 13px; }
  [part="call"] + [part="call"] { margin-top: -4px; }
  [part="call"], [part="script-calls"] li { --_tone: var(--_muted); }
  .list [data-status="running"] { --_tone: var(--_link); }
  .list [data-status="success"] { --_tone: light-dark(#15803d, #5fd490); }
  .list [data-status="error"] { --_tone: var(--_danger); }
  .list [data-status="awaiting-approval"], .list [data-status="unknown"] { --_tone: var(--_warning); }
  .head { display: flex; align-items: center; gap: 10px; width: 100%; padding: 8px 10px; border-radius: inherit; text-align: start; }
  .head:hover .chevron { color: var(--_text); }
  .badge {
    display: grid; flex: none; place-items: center; width: 26px; height: 26px; border-radius: 50%;
    background: color-mix(in srgb, var(--_tone) 13%, transparent); color: var(--_tone);
  }
  [part="call"] svg { width: 15px; height: 15px; stroke-width: 2.2; }
  .label { display: grid; flex: 1; justify-items: start; min-width: 0; line-height: 1.35; }
  .label > *, .hint, li > bdi { max-width: 100%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .state { flex: none; }
  .chevron { margin-inline-start: -4px; color: var(--_muted); }
  [aria-expanded="true"] .chevron { rotate: 180deg; }
  progress { display: block; width: calc(100% - 20px); height: 4px; margin: 0 10px 10px; overflow: hidden; border: 0; border-radius: 2px; appearance: none; background: var(--_border); }
  ::-webkit-progress-bar { background: none; }
  ::-webkit-progress-value { background: var(--_link); transition: width 0.2s; }
  ::-moz-progress-bar { background: var(--_link); }
  .problem { margin: 0 10px 9px; margin-inline-start: 46px; color: var(--_tone); font-size: 12.5px; white-space: pre-wrap; }
  .short { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
  [part="script-calls"], .details { padding: 8px 14px 8px 15px; border-top: 1px solid var(--_border); }
  [part="script-calls"] li { position: relative; display: flex; align-items: center; gap: 8px; padding-block: 2px; }
  [part="script-calls"] svg { margin-inline-end: 8px; color: var(--_tone); }
  [part="script-calls"] li.hint { padding-inline-start: 31px; }
  [part="script-calls"] bdi.hint { flex: 1; }
  .details { background: var(--_surface); }
  .details .scroll { max-height: 220px; margin-bottom: 6px; }
  .caption { margin-top: 2px; font-size: 11.5px; font-weight: 600; }
  dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); align-items: baseline; gap: 3px 16px; }
  dd dl { padding-inline-start: 10px; border-inline-start: 1px solid var(--_border); }
  dt { color: var(--_muted); }
  .value { white-space: pre-wrap; }
  .json { direction: ltr; }

  .dock { display: flex; flex-direction: column; max-height: 62%; }
  [part="approval"] {
    display: flex; flex-direction: column; gap: 10px; min-height: 0; margin: 8px 14px 0; padding: 12px 14px 14px;
    border: 1px solid color-mix(in srgb, #f59e0b 55%, var(--_border)); border-radius: calc(var(--_radius) * 1.25);
    box-shadow: 0 0 0 3px #f59e0b1c;
  }
  .eyebrow { display: flex; align-items: center; gap: 6px; color: var(--_warning); font-size: 12.5px; white-space: nowrap; }
  .eyebrow svg { width: 16px; height: 16px; }
  .eyebrow code { margin-inline-start: auto; overflow: hidden; color: var(--_muted); font-size: 11.5px; text-overflow: ellipsis; }
  .question { font-size: 15px; font-weight: 600; line-height: 1.4; }
  .arguments { margin-top: 10px; padding: 8px 12px; border-radius: calc(var(--_radius) * 0.75); background: var(--_surface); font-size: 13px; }
  label { display: flex; align-items: center; gap: 8px; font-size: 13px; cursor: pointer; }
  input { flex: none; width: 16px; height: 16px; margin: 0; accent-color: var(--_accent); }
  .answers { display: flex; gap: 8px; }
  .answers button { flex: 1; padding: 7px; }
  .plain.primary { border-color: transparent; background: var(--_accent); color: var(--_on-accent); }
  .primary:hover { filter: brightness(0.92); }
  @keyframes pulse { to { opacity: 0.25; } }
`;
