import type { DayFigures, Overview } from "../../protocol/console.js";
import { formatCompact, formatCost, formatCount, formatDuration } from "../format.js";
import { STATUSES } from "../parts/labels.js";
import type { ChartData, Series } from "./draw-chart.js";

/** What the overview draws. Cost is among it only where there are prices. */
export function chartsOf(overview: Overview, currency: string | undefined): ChartData[] {
  const days = overview.days.map(({ day }) => day);
  const counts = { type: "bar", days, format: formatCount, formatTick: formatCompact } as const;
  const series = (
    label: string,
    color: Series["color"],
    valueOn: (day: DayFigures) => number | undefined,
  ): Series => ({ label, color, values: overview.days.map(valueOn) });
  const times = (title: string, figure: "timeToFirstText" | "timeToAnswer"): ChartData => ({
    title,
    type: "line",
    days,
    format: formatDuration,
    formatTick: (ms) => (ms === 0 ? "0" : formatDuration(ms)),
    series: [
      series("Median", "main", (day) => day[figure]?.median),
      { ...series("95th percentile", "other", (day) => day[figure]?.p95), isDashed: true },
    ],
  });

  const charts: ChartData[] = [
    {
      ...counts,
      title: "Turns by ending",
      series: [
        series(STATUSES.DONE.label, "main", ({ endings }) => endings.DONE),
        series(STATUSES.CANCELED.label, "neutral", ({ endings }) => endings.CANCELED),
        series(STATUSES.ERROR.label, "bad", ({ endings }) => endings.ERROR),
      ],
    },
    {
      ...counts,
      title: "Users",
      series: [series("With a stored message of that day", "main", ({ users }) => users)],
    },
    {
      ...counts,
      title: "Feedback",
      series: [
        series("Thumbs up", "main", ({ feedback }) => feedback.up),
        series("Thumbs down", "bad", ({ feedback }) => feedback.down),
      ],
    },
    times("Time to first text", "timeToFirstText"),
    times("Time to the answer", "timeToAnswer"),
    {
      ...counts,
      title: "Tokens",
      series: [
        series("Cached input", "soft", (day) => day.cachedInputTokens),
        series("Other input", "main", (day) => day.inputTokens - day.cachedInputTokens),
        series("Output", "other", (day) => day.outputTokens),
      ],
    },
  ];
  if (overview.totals.cost === undefined) return charts;
  const cost: ChartData = {
    title: "Cost",
    type: "bar",
    days,
    hasFractions: true,
    format: (amount) => formatCost(amount, currency),
    series: [series("At your prices", "main", (day) => day.cost)],
  };
  return [...charts, cost];
}
