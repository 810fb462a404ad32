import { type CSSResultGroup, css } from "lit";
import { callStyles } from "../../element/conversation/call-styles.js";
import { markdownStyles } from "../../element/conversation/markdown-styles.js";
import { reasoningStyles } from "../../element/conversation/reasoning.js";
import { transcriptStyles } from "../../element/conversation/styles.js";

const turnStyles = css`
  .crumb { display: inline-flex; align-items: center; gap: 2px; margin: -8px 0 6px -4px; padding-block: 2px; color: var(--_muted); font-size: 13px; }
  h1 { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
  .about { gap: 0 16px; margin-top: 2px; }
  .about .user { max-width: 280px; line-height: 24px; }

  .turn { display: grid; grid-template-columns: minmax(0, 1fr) 260px; scroll-margin: 16px; }
  .turn[aria-current] { border-color: var(--_link); box-shadow: 0 0 0 3px color-mix(in srgb, var(--_accent) 16%, transparent); }
  .turn > .card-head { grid-column: 1 / -1; padding-block: 9px; padding-right: 10px; border-bottom: 1px solid var(--_border); }
  .turn h2 a { color: inherit; }
  .list { max-width: none; margin: 0; padding: 4px 18px 20px; }
  .list > * { margin-top: 12px; }
  .list > .mine { margin-top: 16px; }
  .markdown a[href] { text-decoration: underline; }

  .figures { display: flex; flex-direction: column; gap: 6px; padding: 18px; border-left: 1px solid var(--_border); font-size: 12.5px; font-variant-numeric: tabular-nums; }
  .figures > div { display: flex; justify-content: space-between; gap: 6px; width: 100%; }
  .figures dt { flex: none; }
  .figures dd { text-align: end; }

  .facts { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 8px; padding: 5px 12px 0; color: var(--_muted); font-size: 12px; }
  .facts code { font-size: 11.5px; }
  .block { margin-top: 6px; padding: 7px 14px 9px; border-radius: var(--_radius); background: var(--_surface); font-size: 13px; }
  .block .scroll { max-height: 220px; }
  .block ol { padding-left: 4ch; }
  .block li .note { margin-left: 6px; }
  .context > .note { margin-top: 6px; }
  .remark {
    display: grid; grid-template-columns: auto minmax(0, 1fr); align-items: center; gap: 2px 10px; padding: 9px 14px;
    border-radius: var(--_radius); background: color-mix(in srgb, var(--_tone) 8%, var(--_background)); font-size: 13px;
  }
  .remark :is(svg, b) { color: var(--_tone); }
  .remark p { grid-column: 2; white-space: pre-wrap; }
  .pages { justify-content: center; }

  @media (max-width: 860px) {
    .turn { grid-template-columns: minmax(0, 1fr); }
    .list { padding-inline: 12px; }
    .figures { flex-flow: row wrap; gap: 2px 16px; padding: 10px 14px; border-top: 1px solid var(--_border); border-left: 0; }
    .figures > div { width: auto; }
  }
`;

/** The chat's own, and what the console puts around them. */
export const styles: CSSResultGroup = [
  transcriptStyles,
  markdownStyles,
  callStyles,
  reasoningStyles,
  turnStyles,
];
