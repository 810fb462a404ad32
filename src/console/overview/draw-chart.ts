import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartDataset,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { formatDay, formatShortDay } from "../format.js";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

/** With more, the gaps between bars would be thinner than a pixel, and only pale the chart. */
const MOST_SPACED_BARS = 100;
const TOUCHING_BARS = { barPercentage: 1, categoryPercentage: 1 };

export interface Series {
  label: string;
  /** Names a `--_series-` colour. */
  color: "main" | "soft" | "other" | "neutral" | "bad";
  /** One for each day. */
  values: (number | undefined)[];
  isDashed?: boolean;
}

export interface ChartData {
  title: string;
  /** Bars are stacked. */
  type: "bar" | "line";
  days: string[];
  series: Series[];
  format(value: number): string;
  /** For the axis, if it has a shorter form. */
  formatTick?(value: number): string;
  /** Set if the axis may have ticks between whole numbers. */
  hasFractions?: boolean;
}

/** Draws in the colours that the canvas inherits at this moment. */
export function drawChart(canvas: HTMLCanvasElement, data: ChartData): Chart {
  const { type, days, series, format, formatTick = format } = data;
  const style = getComputedStyle(canvas);
  const color = (name: string): string => style.getPropertyValue(`--_${name}`);
  const font = { family: style.fontFamily, size: 11 };
  const ticks = { color: color("muted"), font };
  const stacked = type === "bar";

  return new Chart(canvas, {
    type,
    data: {
      labels: days.map(days.length > 365 ? formatDay : formatShortDay),
      datasets: series.map((one) => toDataset(one, type, color(`series-${one.color}`))),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          stacked,
          offset: true,
          grid: { display: false },
          border: { color: color("border") },
          ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 28 },
        },
        y: {
          stacked,
          beginAtZero: true,
          grid: { color: color("border"), drawTicks: false },
          border: { display: false, dash: [3, 3] },
          ticks: {
            ...ticks,
            padding: 8,
            maxTicksLimit: 5,
            precision: data.hasFractions ? undefined : 0,
            callback: (value) => formatTick(Number(value)),
          },
        },
      },
      plugins: {
        tooltip: {
          backgroundColor: color("text"),
          titleColor: color("background"),
          bodyColor: color("background"),
          titleFont: { ...font, size: 12 },
          bodyFont: { ...font, size: 12 },
          padding: 10,
          boxPadding: 4,
          usePointStyle: true,
          filter: ({ raw }) => raw !== null,
          callbacks: {
            title: (items) =>
              items.slice(0, 1).map(({ dataIndex }) => formatDay(days[dataIndex] as string)),
            label: ({ dataset, raw }) => `${dataset.label}: ${format(Number(raw))}`,
          },
        },
      },
    },
  });
}

function toDataset(series: Series, type: ChartData["type"], color: string): ChartDataset {
  const { label, values, isDashed } = series;
  const shared = { label, data: values.map((value) => value ?? null), backgroundColor: color };
  if (type === "bar") {
    const shape =
      values.length > MOST_SPACED_BARS ? TOUCHING_BARS : { borderRadius: 3, maxBarThickness: 28 };
    return { ...shared, ...shape, type };
  }
  // A day between two without a figure has no line, so it gets a dot.
  const isAlone = (index: number): boolean =>
    values[index - 1] === undefined && values[index + 1] === undefined;
  return {
    ...shared,
    type,
    borderColor: color,
    borderWidth: isDashed ? 1.5 : 2,
    borderDash: isDashed ? [4, 4] : [],
    cubicInterpolationMode: "monotone",
    pointRadius: values.map((_, index) => (isAlone(index) ? 3 : 0)),
  };
}
