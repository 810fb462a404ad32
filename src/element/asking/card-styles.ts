import { type CSSResult, css } from "lit";

export const cardStyles: CSSResult = css`
  [part="approval"], [part="question"] {
    display: flex; flex-direction: column; gap: 10px; min-height: 0; margin: 8px 14px 0; padding: 12px 14px 14px;
    border: 1px solid color-mix(in srgb, #f59e0b 55%, var(--_border)); border-radius: calc(var(--_radius) * 1.25);
    box-shadow: 0 0 0 3px #f59e0b1c;
  }
  [part="question"] {
    border-color: color-mix(in srgb, var(--_link) 45%, var(--_border));
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--_accent) 10%, transparent);
  }
  [part="question"] .eyebrow { color: var(--_link); }
  /* What is to be approved matters more just now than the conversation above it. */
  .dock:has([part="approval"]) { max-height: 78%; min-height: 0; }
  /* Room for the focus rings of the controls, which a scrolling box would cut off. */
  .dock .scroll { margin: -4px; padding: 4px; }
  .eyebrow { display: flex; align-items: center; gap: 6px; color: var(--_warning); font-size: 12.5px; white-space: nowrap; }
  .eyebrow svg { width: 16px; height: 16px; }
  .eyebrow code { margin-inline-start: auto; overflow: hidden; color: var(--_muted); font-size: 11.5px; text-overflow: ellipsis; }
  .question { font-size: 15px; font-weight: 600; line-height: 1.4; }
  .arguments { margin-top: 10px; padding: 8px 12px; border-radius: calc(var(--_radius) * 0.75); background: var(--_surface); font-size: 13px; }
  .page-actions { display: grid; gap: 4px; margin: 8px 0 0; padding-inline-start: 24px; }
  .page-actions ::marker { color: var(--_muted); }
  .for-script, .for-turn { display: flex; align-items: center; gap: 8px; font-size: 13px; cursor: pointer; }
  .dock input[type="checkbox"] { flex: none; width: 16px; height: 16px; margin: 0; accent-color: var(--_accent); }
  .answers { display: flex; gap: 8px; }
  .answers button { flex: 1; padding: 7px; }
  .plain.primary { border-color: transparent; background: var(--_accent); color: var(--_on-accent); }
  .primary:hover { filter: brightness(0.92); }
  .choices { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 10px; }
  .choices .plain { flex: 1 1 auto; max-width: 100%; padding: 8px 14px; }
  .choices .plain:hover { border-color: var(--_link); }
  .revert { margin-top: 8px; padding-block: 3px; color: var(--_link); font-size: 13px; }
  .refusal { color: var(--_danger); font-size: 13px; }
  [part="question"] .question { white-space: pre-wrap; }
  .changed { color: var(--_warning); font-size: 13px; font-weight: 600; }
`;
