import { type CSSResult, css } from "lit";

export const fileStyles: CSSResult = css`
  [part="attachments"], [part="files"] { display: flex; flex-wrap: wrap; gap: 6px; list-style: none; }
  /* Where there is too little room, it gives way before a waiting card does. */
  .draft-files { flex: 0 100 auto; min-height: 52px; max-height: min(168px, 28vh); margin: 10px 14px -2px; overflow: auto; }
  .draft-files:has([data-status="failed"]) { max-height: min(280px, 34vh); }
  .refused-files { display: flex; flex: none; align-items: center; gap: 10px; margin: 10px 14px -2px; font-size: 13px; }
  .refused-files p { flex: 1; color: var(--_danger); }
  .refused-files button { flex: none; }
  [part="attachments"] li { flex: 1 1 150px; min-width: 0; max-width: 320px; }
  [part="attachments"] li:has([role="alert"]) { flex-basis: 100%; max-width: none; }
  [part="files"] { max-width: 100%; }
  [part="files"] li { min-width: 0; max-width: 100%; }
  .mine [part="files"] { justify-content: flex-end; margin-bottom: 4px; }
  .mine [part="files"] li { display: flex; flex-direction: column; align-items: flex-end; }

  .file-chip {
    display: flex; align-items: center; gap: 9px; max-width: 100%; padding: 6px; text-align: start;
    border: 1px solid var(--_border); border-radius: var(--_radius); background: var(--_background);
  }
  [part="file"] { min-width: min(200px, 100%); padding-inline-end: 12px; }
  button.file-chip:hover { background: var(--_surface); }
  .file-chip > svg { color: var(--_muted); }
  .thumbnail {
    display: grid; flex: none; place-items: center; width: 36px; height: 36px; overflow: hidden;
    border-radius: calc(var(--_radius) * 0.6); background: var(--_surface); color: var(--_link);
  }
  .thumbnail img { width: 36px; height: 36px; object-fit: cover; }
  .file-label { display: grid; flex: 1; min-width: 0; font-size: 13px; line-height: 1.35; }
  .file-label b { overflow: hidden; font-weight: 500; white-space: nowrap; text-overflow: ellipsis; }
  .file-label small, .caution { color: var(--_muted); font-size: 12px; }
  small.caution { display: block; color: var(--_warning); }
  .file-chip[data-status="failed"] :is(small, .thumbnail) { color: var(--_danger); }
  .file-chip progress, .upload progress { width: 100%; height: 12px; margin: 2px 0; accent-color: var(--_link); }
  .upload { flex-basis: 100%; }
  .upload progress { max-width: 200px; }

  .picture { display: block; max-width: 100%; overflow: hidden; border: 1px solid var(--_border); border-radius: var(--_radius); }
  .picture img { display: block; min-width: 40px; max-width: 100%; min-height: 40px; max-height: 280px; object-fit: contain; }
  /* What is transparent was mostly drawn for a white page. */
  .picture img, .thumbnail img { background: #fff; }
  .mine .picture { max-width: 220px; }
  .mine .picture img { max-height: 160px; }
`;

/** What covers the chat while files are dragged over it. */
export const dropStyles = css`
  [data-dropping] .chat::after {
    content: attr(data-drop-hint); position: absolute; inset: 8px; display: grid; place-items: center;
    border: 2px dashed var(--_link); border-radius: var(--_radius); color: var(--_link); font-weight: 600;
    background: color-mix(in srgb, var(--_background) 94%, transparent); pointer-events: none;
  }
`;
