import { css } from "lit";

export const markdownStyles = css`
  .markdown > * + *, .markdown :is(blockquote, li) > * + :not(ul, ol, a, code, em, strong, s, br, input + *) { margin-top: 10px !important; }
  .markdown :is(p, li, h3) { white-space: pre-line; }
  .markdown :is(p, pre, h3, hr, ul, ol, blockquote) { margin: 0; }
  .markdown h3 { font-size: 1em; font-weight: 600; }
  .markdown h3:is([data-level="1"], [data-level="2"]) { font-size: 1.14em; }
  .markdown :is(strong, th) { font-weight: 600; }
  .markdown :is(ul, ol[data-digits="1"]) { padding-inline-start: 22px; }
  .markdown ol { padding-inline-start: 12ch; }
  .markdown ol[data-digits="2"] { padding-inline-start: 4ch; }
  .markdown ol:is([data-digits="3"], [data-digits="4"]) { padding-inline-start: 6ch; }
  .markdown li { margin-top: 3px; }
  .markdown ::marker { color: var(--_muted); }
  .markdown ul > .task { list-style: none; }
  .markdown .task > input { width: 14px; height: 14px; margin: 0; margin-inline-end: 6px; vertical-align: -2px; }
  .markdown ul > .task > input { margin-inline-start: -20px; }
  .markdown .task > input + p { display: inline; }
  .markdown a[href] { color: var(--_link); text-underline-offset: 2px; }
  .markdown hr { border: 0; border-top: 1px solid var(--_border); }
  .markdown blockquote { padding-inline-start: 12px; border-inline-start: 3px solid var(--_border); color: var(--_muted); }
  .markdown :not(pre) > code { padding: 1px 5px; border-radius: 5px; background: var(--_surface); white-space: pre-wrap; unicode-bidi: plaintext; }

  .markdown :is(.code, .table) { border: 1px solid var(--_border); border-radius: var(--_radius); }
  .markdown .code { overflow: hidden; direction: ltr; background: var(--_surface); }
  .markdown .code > div { display: flex; justify-content: space-between; padding: 4px 6px 0 12px; color: var(--_muted); font-size: 12px; line-height: 24px; }
  .markdown .code button { flex: none; padding: 0 6px; border-radius: 6px; }
  .markdown .code button:hover { color: var(--_text); }
  .markdown pre { padding: 2px 12px 10px; overflow-x: auto; white-space: pre; }

  .markdown .table { overflow: auto hidden; }
  /* A shadow at each edge that has more beyond it. Two covers scroll along, and hide it at the ends. */
  .markdown :is(.table, pre) {
    --_cover: linear-gradient(var(--_behind) 0 0);
    --_shadow: color-mix(in srgb, var(--_text) 28%, transparent), transparent;
    background:
      var(--_cover) left / 18px 100% no-repeat local,
      var(--_cover) right / 18px 100% no-repeat local,
      linear-gradient(to right, var(--_shadow)) left / 16px 100% no-repeat,
      linear-gradient(to left, var(--_shadow)) right / 16px 100% no-repeat;
  }
  .markdown .table { --_behind: var(--_background); }
  .markdown pre { --_behind: var(--_surface); }
  .markdown table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
  .markdown :is(th, td) { padding: 7px 12px; text-align: start; vertical-align: top; }
  .markdown th { background: var(--_surface); }
  .markdown td { border-top: 1px solid var(--_border); }
  .markdown .align-left { text-align: left; }
  .markdown .align-center { text-align: center; }
  .markdown .align-right { text-align: right; }

  .markdown .as-written { white-space: pre-wrap; }
  .markdown .as-written + .as-written { margin-top: 0 !important; content-visibility: auto; contain-intrinsic-height: auto 1500px; }
`;
