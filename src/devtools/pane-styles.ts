import { css } from "lit";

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
  .form-label { margin-bottom: 4px; }
  label { font: 600 12px/1.5 var(--mono); }
  .form-label span, .form-help p { color: var(--muted); font-size: 11.5px; }
  .form-help p { margin-top: 3px; }
  [data-kind="json"] .form-copy { min-height: 68px; }
  input, select, textarea, .form-copy {
    display: block; width: 100%; min-height: 31px; padding: 5px 9px; font: 12px/1.55 var(--mono); color: inherit;
    border: 1px solid var(--field-border); border-radius: 7px; background: var(--background);
  }
  textarea { resize: vertical; }
  ::placeholder { color: var(--muted); }
  .actions, .summary { display: flex; align-items: center; gap: 8px; }
  .outcome { scroll-margin: 16px; outline-offset: 4px; border-radius: 7px; }
  .outcome:not(:has(*)) { outline: 0; }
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
  .track[data-idle] { visibility: hidden; }
  .bar { position: absolute; min-width: 3px; height: 8px; border-radius: 3px; background: var(--call-bar); }
  .bar[data-kind="turn"] { background: var(--turn-bar); }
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
