import { type CSSResult, css } from "lit";

/** A field's layout. Its host gives `.form-copy` the same font, padding and border as the controls. */
export const fieldLayout: CSSResult = css`
  .form-label { display: flex; align-items: baseline; justify-content: space-between; gap: 8px; }
  .form-label span { flex: none; }
  .form-text { position: relative; }
  .form-copy { opacity: 0; }
  .form-copy::after { content: " "; }
  .form-copy, .form-text textarea { white-space: pre-wrap; overflow-wrap: anywhere; }
  .form-text :is(textarea, input) { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; resize: none; }
`;
