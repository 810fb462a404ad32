import type { FunctionFigures } from "../../protocol/console.js";
import { formatCount, formatDuration, formatPercent } from "../format.js";

export interface Column {
  /** Its name in the address. */
  key: string;
  label: string;
  figure(row: FunctionFigures): number | undefined;
  format(value: number): string;
}

/** Those with figures. The first column, `name`, is sorted as text. */
export const COLUMNS: Column[] = [
  { key: "calls", label: "Calls", figure: (row) => row.calls, format: formatCount },
  { key: "failures", label: "Failures", figure: (row) => row.failures, format: formatCount },
  {
    key: "rate",
    label: "Fail rate",
    figure: (row) => row.failures / row.calls,
    format: formatPercent,
  },
  { key: "declines", label: "Declines", figure: (row) => row.declines, format: formatCount },
  { key: "undos", label: "Undos", figure: (row) => row.undos, format: formatCount },
  {
    key: "median",
    label: "Median time",
    figure: (row) => row.time?.median,
    format: formatDuration,
  },
  { key: "p95", label: "95% within", figure: (row) => row.time?.p95, format: formatDuration },
];

export type Order = "ascending" | "descending";

/** Rows without the figure come last in either order. */
export function sortRows(rows: FunctionFigures[], key: string, order: Order): FunctionFigures[] {
  const sign = order === "ascending" ? 1 : -1;
  const column = COLUMNS.find((one) => one.key === key);
  if (!column) return rows.toSorted((a, b) => sign * a.name.localeCompare(b.name));
  const rank = (row: FunctionFigures): number => {
    const value = column.figure(row);
    return value === undefined ? Number.MAX_SAFE_INTEGER : sign * value;
  };
  return rows.toSorted((a, b) => rank(a) - rank(b));
}
