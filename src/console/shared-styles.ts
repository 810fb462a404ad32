import { type CSSResultGroup, css } from "lit";
import { baseStyles } from "../element/styles.js";

const text = css`
  h1, h3, ol, figure { margin: 0; padding: 0; }
  h1 { font-size: 22px; font-weight: 600; line-height: 1.3; letter-spacing: -0.02em; }
  [tabindex="-1"]:focus-visible { outline: none; }
  h2, h3 { font-size: 14px; font-weight: 600; }
  a { color: var(--_link); text-decoration: none; text-underline-offset: 2px; }
  a:hover { text-decoration: underline; }
  code, .mono { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
  svg { width: 16px; height: 16px; }
  .muted { color: var(--_muted); font-size: 13px; }
  .clip { display: block; max-width: 100%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
  [data-tone] { --_tone: var(--_muted); }
  [data-tone="good"] { --_tone: var(--_success); }
  [data-tone="bad"] { --_tone: var(--_danger); }
  [data-tone="warning"] { --_tone: var(--_warning); }
  [data-tone="active"] { --_tone: var(--_link); }
  .pill {
    display: inline-flex; align-items: center; gap: 5px; max-width: 100%; padding: 1px 8px; border-radius: 11px;
    background: color-mix(in srgb, var(--_tone, var(--_muted)) 8%, var(--_background));
    color: var(--_tone, var(--_muted)); font-size: 12px; font-weight: 500; line-height: 20px;
  }
  .pill svg { width: 13px; height: 13px; stroke-width: 2.2; }
  .pills { display: flex; flex-wrap: wrap; gap: 4px; list-style: none; }
`;

const layout = css`
  :host, :host(:not([inline])) { display: block; }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; }
  .stack[aria-busy="true"] { opacity: 0.55; transition: opacity 0.2s 0.3s; }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); gap: 16px; }
  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
  .page-head { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 12px 24px; margin-bottom: 20px; }
  .page-head > :first-child { flex: 1 1 260px; min-width: 0; }
  .card { min-width: 0; border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.2); background: var(--_background); }
  .card-head { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 4px 16px; padding: 14px 18px; }
  .card-foot { display: flex; align-items: center; justify-content: space-between; gap: 8px; padding: 10px 18px; border-top: 1px solid var(--_border); }
  .bars { display: grid; gap: 14px; padding: 0 18px 18px; list-style: none; font-size: 13px; }
  .bars li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 5px 12px; }
  .bars b { color: var(--_text); }
  .bars .meter { grid-column: 1 / -1; }
  .meter { height: 6px; overflow: hidden; border-radius: 3px; background: var(--_surface); }
  .meter > div { height: 100%; border-radius: inherit; background: var(--_series-main); forced-color-adjust: none; }
  .meter[data-tone="bad"] > div { background: var(--_series-bad); }
`;

const controls = css`
  .button, input, select {
    height: 34px; padding: 0 11px; border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 0.75);
    background: var(--_background); color: var(--_text); font: inherit; font-size: 13px;
  }
  input, select { min-width: 0; max-width: 100%; }
  :is(input, select):focus-visible { outline-offset: -1px; }
  ::placeholder { color: var(--_muted); }
  .button { display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 7px; font-weight: 500; white-space: nowrap; }
  .button:hover { background: var(--_surface); text-decoration: none; }
  .button.quiet { padding-inline: 8px; border-color: transparent; color: var(--_muted); }
  .button.primary { border-color: transparent; background: var(--_accent); color: var(--_on-accent); }
  .button.danger { color: var(--_danger); }
  .button.primary.danger { background: #b9261c; color: #fff; }
  .button[aria-disabled="true"] { opacity: 0.55; cursor: default; }
  summary { width: fit-content; padding-block: 3px; border-radius: 6px; color: var(--_muted); font-size: 12.5px; cursor: pointer; }
  summary:hover { color: var(--_text); }
  @media (pointer: coarse) {
    .button, input, select { height: 40px; }
    /* Safari on a phone zooms in on a field with smaller text. */
    input, select { font-size: 16px; }
  }

  dialog {
    width: min(100vw - 28px, 460px); max-width: none; padding: 22px; color: inherit;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.5);
    background: var(--_background); box-shadow: 0 20px 56px #0000002b;
  }
  dialog::backdrop { background: #0008; }
  dialog h2 { font-size: 17px; }
  dialog .row { justify-content: flex-end; }
`;

const tables = css`
  .table-scroll { position: relative; overflow: auto; }
  .table-scroll:focus-visible { outline-offset: -2px; }
  table.data { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
  .data :is(th, td) { padding: 10px; border-top: 1px solid var(--_border); font-weight: 400; text-align: start; }
  .data :is(th, td):first-child { padding-left: 18px; }
  .data :is(th, td):last-child { padding-right: 18px; }
  .data thead th { padding-block: 7px; background: var(--_surface); color: var(--_muted); font-size: 12px; font-weight: 500; white-space: nowrap; }
  .data .number { text-align: end; white-space: nowrap; }
`;

const states = css`
  .notice { display: grid; justify-items: center; gap: 6px; padding: 56px 24px; text-align: center; }
  .notice h2 { font-size: 16px; }
  .notice p { max-width: 52ch; color: var(--_muted); }
  .notice .button { margin-top: 10px; }
  .mark {
    display: grid; flex: none; place-items: center; width: 34px; height: 34px; border-radius: 30%;
    background: color-mix(in srgb, var(--_tone, var(--_link)) 13%, transparent); color: var(--_tone, var(--_link));
  }
  .notice .mark { width: 52px; height: 52px; margin-bottom: 8px; }
  .notice .mark svg { width: 24px; height: 24px; }
  .skeleton { display: grid; gap: 18px; padding: 26px 18px; }
  .skeleton i { height: 14px; border-radius: 7px; background: var(--_surface); animation: fade 0.9s infinite alternate; }
  .skeleton i:nth-child(even) { width: 62%; }
  @keyframes fade { to { opacity: 0.4; } }
`;

/** What every part of the console has: the chat's base and themes, and the console's own kit. */
export const sharedStyles: CSSResultGroup = [baseStyles, text, layout, controls, tables, states];
