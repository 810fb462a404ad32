import { html, nothing, type TemplateResult } from "lit";
import type { Figures } from "../../protocol/console.js";
import {
  formatChange,
  formatCompact,
  formatCost,
  formatCount,
  formatDuration,
  formatPercent,
  formatShare,
  formatSigned,
  NONE,
} from "../format.js";
import { pill, type Tone } from "../parts/labels.js";

/** A change below this would be shown as none. */
const SMALLEST_CHANGE = 0.005;

interface Tile {
  label: string;
  figure(figures: Figures): number | undefined;
  format(value: number): string;
  note: string;
  /** Which way is good news, if either is. */
  better?: "higher" | "lower";
  /** Its change is then given in percentage points. */
  isShare?: boolean;
}

/** The headline figures. `before` is of as many days just before, where that is a fair comparison. */
export function tiles(
  totals: Figures,
  before: Figures | undefined,
  currency: string | undefined,
): TemplateResult {
  const items = tilesOf(totals, currency).map((tile) => {
    const value = tile.figure(totals);
    return html`<div>
      <dt>${tile.label}</dt>
      <dd class="figure">
        <b>${value === undefined ? NONE : tile.format(value)}</b>
        ${change(tile, value, before && tile.figure(before))}
      </dd>
      <dd class="muted">${tile.note}</dd>
    </div>`;
  });
  return html`<dl class="card tiles">${items}</dl>`;
}

function tilesOf(totals: Figures, currency: string | undefined): Tile[] {
  const { endings, feedback } = totals;
  const time = (label: string, name: "timeToFirstText" | "timeToAnswer"): Tile => ({
    label,
    figure: (figures) => figures[name]?.median,
    format: formatDuration,
    note: totals[name] ? `Median · 95% within ${formatDuration(totals[name].p95)}` : "Not recorded",
    better: "lower",
  });
  return [
    {
      label: "Turns",
      figure: (figures) => figures.turns,
      format: formatCount,
      note: "Messages from users",
    },
    {
      label: "Users",
      figure: (figures) => figures.users,
      format: formatCount,
      note: "With stored conversations",
    },
    {
      label: "Answered",
      figure: ({ endings: { DONE, CANCELED, ERROR } }) => share(DONE, CANCELED + ERROR),
      format: formatPercent,
      note: `${formatCount(endings.ERROR)} failed · ${formatCount(endings.CANCELED)} stopped`,
      better: "higher",
      isShare: true,
    },
    {
      label: "Thumbs up",
      figure: (figures) => share(figures.feedback.up, figures.feedback.down),
      format: formatPercent,
      note: `${formatCount(feedback.up)} up · ${formatCount(feedback.down)} down`,
      better: "higher",
      isShare: true,
    },
    time("Time to first text", "timeToFirstText"),
    time("Time to the answer", "timeToAnswer"),
    {
      label: "Tokens",
      figure: (figures) => figures.inputTokens + figures.outputTokens,
      format: formatCompact,
      note: `${formatShare(totals.cachedInputTokens, totals.inputTokens)} of input was cached`,
    },
    {
      label: "Cost",
      figure: (figures) => figures.cost,
      format: (cost) => formatCost(cost, currency),
      note: costNote(totals, currency),
    },
  ];
}

function costNote({ cost, turns, models }: Figures, currency: string | undefined): string {
  if (cost === undefined) return "Give the console prices to see it";
  if (models.some((model) => model.cost === undefined)) return "Without models that have no price";
  return `${formatCost(cost / turns, currency)} a turn`;
}

function share(part: number, rest: number): number | undefined {
  return part + rest > 0 ? part / (part + rest) : undefined;
}

function change(tile: Tile, now: number | undefined, before: number | undefined): unknown {
  if (now === undefined || before === undefined) return nothing;
  // Growth from nothing has no percentage.
  if (before === 0 && !tile.isShare) return nothing;
  const growth = tile.isShare ? now - before : now / before - 1;
  if (Math.abs(growth) < SMALLEST_CHANGE) return nothing;
  const direction = growth > 0 ? "higher" : "lower";
  const verdict: Tone = tile.better === direction ? "good" : "bad";
  const amount = tile.isShare ? `${formatSigned(growth * 100)} pts` : formatChange(growth);
  const comparison = `from ${tile.format(before)} in the period before`;
  return html`<span title="Changed ${comparison}">
    ${pill(tile.better ? verdict : "neutral", amount)}<span class="unseen">${comparison}</span>
  </span>`;
}
