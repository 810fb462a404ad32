import { type CSSResult, css } from "lit";

export const formStyles: CSSResult = css`
  .form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; margin-top: 10px; }
  .form-label { margin-bottom: 3px; color: var(--_muted); font-size: 12.5px; }
  .form-label .name { font-weight: 500; }
  .form-field :is(.form-copy, textarea, select, input:not([type="checkbox"])) {
    display: block; width: 100%; padding: 7px 10px; font: inherit; font-size: 14px; line-height: 1.4; color: inherit;
    border: 1px solid color-mix(in srgb, var(--_muted) 65%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75); background: var(--_background);
  }
  .form-field[data-kind="json"] :is(.form-copy, textarea) { font-family: var(--rtc-mono-font, Menlo, Consolas, monospace); font-size: 12.5px; }
  .form-field :is(textarea, select, input:not([type="checkbox"])):focus-visible { outline-offset: -1px; }
  .form .form-field :is(textarea, select, input)[aria-invalid="true"] { border-color: var(--_danger); outline-color: var(--_danger); }
  .form-help p { margin-top: 3px; color: var(--_muted); font-size: 12px; white-space: pre-wrap; }
  .form-help .form-problem { color: var(--_danger); font-weight: 600; }
  .form-boxes { display: grid; gap: 6px; }
  .form-boxes label {
    display: flex; align-items: center; gap: 10px; padding: 8px 11px; cursor: pointer;
    border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 0.75);
  }
  .form-boxes label:has(:checked) { border-color: var(--_link); background: color-mix(in srgb, var(--_accent) 8%, transparent); }
  .form summary { width: fit-content; color: var(--_link); font-size: 13px; cursor: pointer; }
  /* Safari on a phone zooms in on a field with smaller text. */
  @media (pointer: coarse) {
    .form .form-field[data-kind] :is(.form-copy, textarea, select, input) { font-size: 16px; }
  }
`;
