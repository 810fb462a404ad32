import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { isObject } from "../base/json.js";
import { oneLine } from "../catalog/markdown.js";
import { duration, emptyState, jsonBlock, statusChip, textBlock } from "./fragments.js";
import type { Row, Timeline } from "./timeline.js";

/** So that a quick call looks quick. */
const LEAST_SPAN_MS = 1_000;

/** The newest turn or lone call first. A turn's calls are drawn on the turn's own time scale. */
export class TimelinePane {
  readonly #timeline: Timeline;
  readonly #update: () => void;
  readonly #expanded = new WeakSet<Row>();

  constructor(timeline: Timeline, update: () => void) {
    this.#timeline = timeline;
    this.#update = update;
  }

  render(): TemplateResult {
    const groups = new Map<string, Row[]>();
    for (const row of this.#timeline.rows.values()) {
      const id = row.turnId ?? row.id;
      groups.set(id, [...(groups.get(id) ?? []), row]);
    }
    if (groups.size === 0)
      return emptyState(
        "Nothing has run yet",
        "Send the agent a message, or run a function by hand.",
      );
    const clear = (): void => {
      this.#timeline.rows.clear();
      this.#update();
    };
    return html`<div class="timeline">
      <div class="legend">
        <span><i class="bar" data-kind="turn"></i>Turn</span><span><i class="bar"></i>Call</span>
        <span><i class="bar held"></i>Waiting for approval</span>
        <button class="button quiet" @click=${clear}>Clear</button>
      </div>
      ${repeat(
        [...groups].reverse(),
        ([id]) => id,
        ([, rows]) => this.#renderGroup(rows),
      )}
    </div>`;
  }

  #renderGroup(rows: Row[]): TemplateResult {
    const now = performance.now();
    const start = Math.min(...rows.map(({ startedAt }) => startedAt));
    const span = Math.max(...rows.map(({ endedAt = now }) => endedAt - start), LEAST_SPAN_MS);
    // Set as a property, which a CSP allows where it forbids the attribute.
    const place = (from: number, until = now): string =>
      `left:${((from - start) / span) * 100}%;width:${((until - from) / span) * 100}%`;
    return html`<div class="group">${repeat(
      this.#inOrder(rows),
      ({ id }) => id,
      (row) => this.#renderRow(row, place),
    )}</div>`;
  }

  /** The turn, then its calls as the model wrote them, with a script's calls under the script. */
  #inOrder(rows: Row[]): Row[] {
    const positionOf = (row: Row): number =>
      row.kind === "turn" ? -1 : ((this.#scriptOf(row) ?? row).position ?? Number.MAX_SAFE_INTEGER);
    return rows.toSorted((a, b) => positionOf(a) - positionOf(b));
  }

  /** The id of a script's call is the script's id, a dot and a number. */
  #scriptOf({ id }: Row): Row | undefined {
    const parent = this.#timeline.rows.get(id.slice(0, id.lastIndexOf(".")));
    return parent?.kind === "call" && parent.label === "script" ? parent : undefined;
  }

  #renderRow(row: Row, place: (from: number, until?: number) => string): TemplateResult {
    const { kind, label, status, startedAt, endedAt, held } = row;
    const isOpen = this.#expanded.has(row);
    const toggle = (): void => {
      if (!this.#expanded.delete(row)) this.#expanded.add(row);
      this.#update();
    };
    const depth = (row.turnId ? 1 : 0) + (row.turnId && this.#scriptOf(row) ? 1 : 0);
    return html`<button class="row" data-kind=${kind} data-depth=${depth}
        aria-expanded=${isOpen} @click=${toggle}>
        <span class="name">${oneLine(label, 200)}</span>${statusChip(status)}
        <span class="track" ?data-idle=${status === "pending" || Boolean(row.untimed)}>
          <i class="bar" data-kind=${kind} .style=${place(startedAt, endedAt)}></i>
          ${held ? html`<i class="bar held" .style=${place(held.from, held.until)}></i>` : nothing}
        </span>
        <span class="time">${timeLabel(row)}</span>
      </button>${isOpen ? details(row) : nothing}`;
  }
}

function timeLabel({ startedAt, endedAt, progress, untimed }: Row): string {
  if (endedAt === undefined) return progress === undefined ? "…" : `at ${progress}`;
  return untimed ? "–" : duration(endedAt - startedAt);
}

function details(row: Row): TemplateResult {
  const { held } = row;
  const facts = [
    `Started at ${new Date(performance.timeOrigin + row.startedAt).toLocaleTimeString()}`,
    held?.until && `waited ${duration(held.until - held.from)} for approval`,
    row.untimed && "this page didn't see it run, so it has no timing",
    row.code,
  ];
  const code = row.label === "script" && isObject(row.arguments) ? row.arguments.code : undefined;
  const blocks = Object.entries({
    Message: textBlock(row.kind === "turn" ? row.label : undefined),
    Arguments: typeof code === "string" ? textBlock(code) : jsonBlock(row.arguments),
    Result: jsonBlock(row.result),
    Error: textBlock(row.error),
    Console: textBlock(row.logs?.join("\n") || undefined),
  }).filter(([, block]) => block !== nothing);
  return html`<div class="row-details">
    <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
    ${blocks.map(([title, block]) => html`<div><div class="caption">${title}</div>${block}</div>`)}
  </div>`;
}
