import { type CSSResult, css } from "lit";

/** The frame, and the colours that the console adds to the chat's. */
export const appStyles: CSSResult = css`
  .app {
    --_series-main: #4f46e5; --_series-soft: #b4b0f7; --_series-other: #0d9488;
    --_series-neutral: #b0b0bb; --_series-bad: #e0483d;
    color: var(--_text); font: 14px/1.55 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
  }
  @media (prefers-color-scheme: dark) {
    .app {
      --_series-main: #7d74f2; --_series-soft: #5650a6; --_series-other: #2dd4bf;
      --_series-neutral: #686875; --_series-bad: #f4776c;
    }
  }

  header { border-bottom: 1px solid var(--_border); background: var(--_background); }
  .bar, main { max-width: 1240px; margin: auto; padding-inline: 28px; }
  .bar { display: flex; align-items: center; gap: 0 12px; min-height: 56px; }
  main { padding-block: 26px 64px; }
  .brand { display: flex; flex: none; align-items: center; gap: 6px; color: var(--_muted); font-size: 15px; }
  .brand b { color: var(--_text); }
  .logo {
    display: grid; place-items: center; width: 28px; height: 28px; margin-right: 4px;
    border-radius: 50%; background: var(--_accent); color: var(--_on-accent);
  }
  .tenant { max-width: 30vw; }

  nav { display: flex; flex: 1; align-self: stretch; gap: 4px; margin-left: 20px; }
  nav a {
    display: flex; align-items: center; gap: 7px; margin-bottom: -1px; padding: 2px 12px 0;
    border-bottom: 2px solid transparent; color: var(--_muted); font-weight: 500; white-space: nowrap;
  }
  nav a:hover { color: var(--_text); text-decoration: none; }
  nav a:focus-visible { outline-offset: -4px; border-radius: 8px; }
  nav a[aria-current] { border-color: var(--_link); color: var(--_text); }
  nav a[aria-current] svg { color: var(--_link); }
  @media (forced-colors: active) { nav a:not([aria-current]) { border-color: Canvas; } }

  .banner {
    display: flex; align-items: center; gap: 10px; margin-bottom: 20px; padding: 10px 14px;
    border-radius: var(--_radius); color: var(--_warning); font-size: 13px;
    background: color-mix(in srgb, #f59e0b 14%, var(--_background));
  }

  .banner b { flex: none; margin-left: auto; }

  @media (max-width: 860px) {
    .bar, main { padding-inline: 14px; }
    .bar { flex-wrap: wrap; }
    main { padding-top: 18px; }
    .brand { flex: 1; height: 52px; white-space: nowrap; }
    nav { order: 1; flex-basis: 100%; justify-content: space-between; gap: 0; height: 42px; margin: 0; }
    nav a { flex: auto; justify-content: center; padding-inline: 2px; }
  }
  @media (max-width: 520px) { nav svg { display: none; } }
`;
