import { type CSSResult, css } from "lit";

export const callStyles: CSSResult = css`
  [part="call"] { overflow: hidden; border: 1px solid var(--_border); border-radius: var(--_radius); font-size: 13px; }
  [part="call"] + [part="call"] { margin-top: -4px; }
  [part="call"], [part="script-calls"] li { --_tone: var(--_muted); }
  .problem.edited { color: var(--_muted); }
  .list :is([data-status="running"], [data-status="awaiting-answer"]) { --_tone: var(--_link); }
  .list [data-status="error"] { --_tone: var(--_danger); }
  .list [data-effect="done"] { --_tone: var(--_success); }
  .list [data-status="awaiting-approval"], .list [data-effect="possibly-done"] { --_tone: var(--_warning); }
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
  [part="script-calls"], [part="script-effects"], .details { padding-block: 8px; padding-inline: 15px 14px; border-top: 1px solid var(--_border); }
  [part="script-calls"] li { position: relative; display: flex; align-items: center; gap: 8px; padding-block: 2px; }
  [part="script-calls"] svg { margin-inline-end: 8px; color: var(--_tone); }
  [part="script-calls"] li.hint { padding-inline-start: 31px; }
  [part="script-calls"] bdi.hint { flex: 1; max-width: max-content; }
  [part="script-calls"] .state { margin-inline-start: auto; }
  [part="script-effects"] li { display: flex; flex-wrap: wrap; gap: 0 10px; padding-block: 2px; padding-inline-start: 31px; }
  [part="script-effects"] b { min-width: 0; margin-inline-end: auto; }
  [part="script-effects"] span { color: var(--_tone); font-size: 12.5px; }
  [part="script-effects"] [data-effect="not-done"] { --_tone: var(--_muted); }
  .details { background: var(--_surface); }
  .details .scroll { max-height: 220px; margin-bottom: 6px; }
  .caption { margin-top: 2px; font-size: 11.5px; font-weight: 600; }
  dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); align-items: baseline; gap: 3px 16px; }
  dd dl { padding-inline-start: 10px; border-inline-start: 1px solid var(--_border); }
  dt { color: var(--_muted); }
  .value { white-space: pre-wrap; }
  .json { direction: ltr; }
`;
