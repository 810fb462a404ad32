import { type CSSResult, css } from "lit";

export const historyStyles: CSSResult = css`
  [part="conversations"] { display: flex; flex: 1; flex-direction: column; padding: 8px; overflow: auto; overscroll-behavior: contain; }
  [part="conversations"] > button { margin: 8px auto; }
  [part="conversation"] { display: flex; align-items: center; gap: 6px; min-height: 58px; margin-bottom: 2px; padding-inline-end: 8px; border-radius: var(--_radius); }
  [part="conversation"]:is(:hover, .deleting, :has([aria-current="true"])) { background: var(--_surface); }
  .open { display: grid; flex: 1; justify-items: start; min-width: 0; padding: 8px 12px; border-radius: inherit; }
  .open bdi { max-width: 100%; overflow: hidden; font-weight: 500; white-space: nowrap; text-overflow: ellipsis; }
  .icon[part="delete"]:hover, .plain.danger { color: var(--_danger); }
  [part="conversation"].renaming { padding: 0; }
  .deleting { font-size: 13px; }
  .deleting span { flex: 1; padding-block: 8px; padding-inline-start: 12px; }
  .activity { color: var(--_link); font-size: 12.5px; font-weight: 500; }
  .activity.awaiting-approval { color: var(--_warning); }
  time { color: var(--_muted); font-size: 12.5px; }
`;
