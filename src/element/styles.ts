import { type CSSResult, css } from "lit";

const light = css`
  color-scheme: light;
  --_accent: var(--rtc-accent, #4f46e5);
  --_background: var(--rtc-background, #fff);
  --_surface: var(--rtc-surface, #f5f5f7);
  --_text: var(--rtc-text, #1b1b21);
  --_muted: var(--rtc-muted, #62626e);
  --_border: var(--rtc-border, #e4e4e9);
  --_link: var(--_accent);
  --_success: #15803d;
  --_danger: #b9261c;
  --_warning: #8f5200;
`;

const dark = css`
  color-scheme: dark;
  --_accent: var(--rtc-accent, #6358ee);
  --_background: var(--rtc-background, #18181c);
  --_surface: var(--rtc-surface, #232329);
  --_text: var(--rtc-text, #ededf1);
  --_muted: var(--rtc-muted, #a3a3b0);
  --_border: var(--rtc-border, #33333b);
  --_link: color-mix(in srgb, var(--_accent) 50%, #fff);
  --_success: #5fd490;
  --_danger: #ff9b92;
  --_warning: #f3be62;
`;

/** The themes, and what every part shares. Names that start with `--_` are private. */
export const baseStyles: CSSResult = css`
  :host {
    display: contents;
    --_on-accent: var(--rtc-on-accent, #fff);
    --_radius: var(--rtc-radius, 12px);
    --_offset: var(--rtc-offset, 20px);
  }
  :host([inline]) { display: block; height: var(--rtc-height, 560px); }
  :host([hidden]), [hidden] { display: none !important; }

  .theme { ${light} }
  :host([theme="dark"]) .theme { ${dark} }
  @media (prefers-color-scheme: dark) {
    :host(:not([theme="light"])) .theme { ${dark} }
  }

  .theme, .chat-part { display: contents; }
  * { box-sizing: border-box; scrollbar-width: thin; }
  :focus-visible { outline: 2px solid var(--_link); outline-offset: 2px; }
  h2, p, ul, dl, dd, pre { margin: 0; padding: 0; }
  button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
  svg {
    flex: none; width: 18px; height: 18px;
    fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round;
  }
  .spinner { animation: spin 0.9s linear infinite; }
  .stop, .spark { fill: currentColor; }
  .back:dir(rtl) { scale: -1 1; }
  b { font-weight: 600; }

  .center {
    display: flex; flex: 1; align-items: center; justify-content: center; gap: 8px;
    padding: 24px; color: var(--_muted); text-align: center;
  }

  @media (prefers-reduced-motion: reduce) { *, ::before, ::after { animation: none !important; transition: none !important; } }
  @media (forced-colors: active) { button { border: 1px solid !important; } }
  @media print { :host(:not([inline])) { display: none; } }
  @keyframes spin { to { rotate: 1turn; } }
`;
