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
  NONE,
} from "../format.js";
import { pill, type Tone } from "../parts/labels.js";

interface Tile {
  label: string;
  figure(figures: Figures): number | undefined;
  format(value: number): string;
  note: string;
  /** Which way is good news, if either is. */
  better?: "higher" | "lower";
}

/** The headline figures. `before` is of as many days just before, if all of those have passed with data. */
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
  const { turns, users, endings, feedback } = totals;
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
      note: "A message and its answer",
    },
    {
      label: "Users",
      figure: (figures) => figures.users,
      format: formatCount,
      note: `Turns for each: ${formatCompact(turns / Math.max(users, 1))}`,
    },
    {
      label: "Answered",
      figure: ({ endings: { DONE, CANCELED, ERROR } }) => share(DONE, CANCELED + ERROR),
      format: formatPercent,
      note: `${formatCount(endings.ERROR)} failed · ${formatCount(endings.CANCELED)} stopped`,
      better: "higher",
    },
    {
      label: "Thumbs up",
      figure: (figures) => share(figures.feedback.up, figures.feedback.down),
      format: formatPercent,
      note: `${formatCount(feedback.up)} up · ${formatCount(feedback.down)} down`,
      better: "higher",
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

function change(
  { better, format }: Tile,
  now: number | undefined,
  before: number | undefined,
): unknown {
  if (now === undefined || !before) return nothing;
  const growth = Math.round((now / before - 1) * 100) / 100;
  if (growth === 0) return nothing;
  const isGood = growth > 0 === (better === "higher");
  const verdict: Tone = isGood ? "good" : "bad";
  const comparison = `from ${format(before)} in the period before`;
  return html`<span title="Changed ${comparison}">
    ${pill(better ? verdict : "neutral", formatChange(growth))}<span class="unseen">${comparison}</span>
  </span>`;
}
