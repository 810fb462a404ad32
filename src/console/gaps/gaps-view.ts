import { type CSSResultGroup, css, html, nothing, type TemplateResult } from "lit";
import { GAP_KINDS, type Gap, type GapKind, type GapList } from "../../protocol/console.js";
import { go } from "../address.js";
import { apiUrl, fetchJson } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { counted } from "../format.js";
import { icon } from "../parts/icons.js";
import { meter } from "../parts/labels.js";
import { pageHead, pageHeadStyles } from "../parts/page-head.js";
import { nothingYet } from "../parts/states.js";
import { sharedStyles } from "../shared-styles.js";
import { GAP_TEXTS } from "./gap-texts.js";

/** How many gaps of a kind are shown until the reader asks for all. */
const FIRST_GAPS = 5;

const gapStyles = css`
  .card-head { flex-wrap: nowrap; justify-content: start; gap: 12px; }
  .card { display: flex; flex-direction: column; }
  .card-foot { padding: 6px 10px; }
  .gaps { flex: 1; list-style: none; }
  .gaps > li { display: grid; grid-template-columns: 20px minmax(0, 1fr) auto; align-items: baseline; gap: 4px 12px; padding: 11px 18px; border-top: 1px solid var(--_border); }
  .gaps > li > :is(.meter, .examples) { grid-column: 2 / -1; }
  .gaps .meter { height: 4px; }
  .label { color: var(--_text); font-weight: 600; }
  .label.mono { font-size: 13px; }
  .examples { list-style: none; }
  .examples a { color: var(--_muted); font-size: 13px; line-height: 24px; }
  .examples em { color: var(--_text); }
  .none { padding: 28px 18px; border-top: 1px solid var(--_border); text-align: center; }
`;

export class GapsView extends ConsoleView<GapList> {
  static override styles: CSSResultGroup = [sharedStyles, pageHeadStyles, gapStyles];

  protected get url(): string {
    return apiUrl(["gaps"], this.scope);
  }

  protected load(signal: AbortSignal): Promise<GapList> {
    return fetchJson(this.url, { signal });
  }

  protected override render(): TemplateResult {
    const head = {
      title: "Gaps",
      about: "What to build next, the most wanted first.",
      csv: apiUrl(["gaps.csv"], this.scope),
    };
    return html`${pageHead(head, this.address, this.session)}${this.whenLoaded(({ gaps }) => this.#kinds(gaps))}`;
  }

  #kinds(gaps: Gap[]): TemplateResult {
    const { address, session } = this;
    if (!session.firstDay) return nothingYet({ icon: "bulb", title: "No gaps" }, address, session);
    // All bars share one scale, so that the kinds can be compared.
    const largest = Math.max(...gaps.map(({ count }) => count));
    const cards = GAP_KINDS.map((kind) =>
      this.#card(
        kind,
        gaps.filter((gap) => gap.kind === kind),
        largest,
      ),
    );
    return html`<div class="columns">${cards}</div>`;
  }

  #card(kind: GapKind, gaps: Gap[], largest: number): TemplateResult {
    const { title, about, none, icon: name } = GAP_TEXTS[kind];
    const showsAll = this.address.query.all === kind;
    const shown = showsAll ? gaps : gaps.slice(0, FIRST_GAPS);
    const list = html`<ol class="gaps">${shown.map((gap, index) => this.#gap(gap, index + 1, largest))}</ol>`;
    const toggle = html`<div class="card-foot">
      <button class="button quiet" aria-expanded=${showsAll} @click=${() => go(this.address.with({ all: showsAll ? "" : kind }))}>
        ${showsAll ? "Show fewer" : `Show ${gaps.length - FIRST_GAPS} more`}
      </button>
    </div>`;
    return html`<section class="card" aria-label=${title}>
      <div class="card-head">
        <span class="mark">${icon(name)}</span>
        <div><h2>${title}</h2><p class="muted">${about}</p></div>
      </div>
      ${gaps.length > 0 ? list : html`<p class="muted none">${none}</p>`}
      ${gaps.length > FIRST_GAPS ? toggle : nothing}
    </section>`;
  }

  #gap({ kind, key, label, count, examples }: Gap, rank: number, largest: number): TemplateResult {
    const link = this.address.to(["conversations"], {
      gapKind: kind,
      gapKey: key,
      gapLabel: label === key ? undefined : label,
    });
    return html`<li>
      <span class="muted" aria-hidden="true">${rank}</span>
      <a class="clip label ${kind === "unknown-function" ? "mono" : ""}" href=${link} title=${label}><bdi>${label}</bdi></a>
      <span class="muted">${counted(count, "turn")}</span>
      ${meter(count / largest)}
      <ul class="examples">${withoutRepeats(examples).map((example) => this.#example(example))}</ul>
    </li>`;
  }

  #example({ conversationId, turnId, text, comment }: Gap["examples"][number]): TemplateResult {
    const link = this.address.to(["conversations", conversationId], { turn: turnId });
    return html`<li><a class="clip" href=${link}>
      “<bdi>${text}</bdi>”${comment ? html` <em><bdi>${comment}</bdi></em>` : nothing}
    </a></li>`;
  }
}

/** Users often ask in the very same words. The latest of those stands for them. */
function withoutRepeats(examples: Gap["examples"]): Gap["examples"] {
  return examples.filter(
    (one) =>
      one === examples.find(({ text, comment }) => text === one.text && comment === one.comment),
  );
}
