// The views' tables as CSV.
import { stringify } from "csv-stringify/sync";
import type {
  ConversationSummary,
  DayFigures,
  FunctionFigures,
  Gap,
} from "../../protocol/console.js";

type Cell = string | number | undefined;

/** By each column's heading, how its cell is read from a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

export const DAY_COLUMNS: Columns<DayFigures> = {
  day: (row) => row.day,
  turns: (row) => row.turns,
  users: (row) => row.users,
  done: (row) => row.endings.DONE,
  canceled: (row) => row.endings.CANCELED,
  failed: (row) => row.endings.ERROR,
  thumbs_up: (row) => row.feedback.up,
  thumbs_down: (row) => row.feedback.down,
  first_text_median_ms: (row) => row.timeToFirstText?.median,
  first_text_p95_ms: (row) => row.timeToFirstText?.p95,
  answer_median_ms: (row) => row.timeToAnswer?.median,
  answer_p95_ms: (row) => row.timeToAnswer?.p95,
  input_tokens: (row) => row.inputTokens,
  cached_input_tokens: (row) => row.cachedInputTokens,
  output_tokens: (row) => row.outputTokens,
  cost: (row) => row.cost,
};

export const CONVERSATION_COLUMNS: Columns<ConversationSummary> = {
  id: (row) => row.id,
  title: (row) => row.title,
  user_id: (row) => row.user.id,
  user_hash: (row) => row.user.hash,
  tenant: (row) => row.tenant,
  created_at: (row) => row.createdAt,
  updated_at: (row) => row.updatedAt,
  turns: (row) => row.turns,
  status: (row) => row.status,
  failures: (row) => row.failures,
  thumbs_up: (row) => row.feedback.up,
  thumbs_down: (row) => row.feedback.down,
};

export const FUNCTION_COLUMNS: Columns<FunctionFigures> = {
  name: (row) => row.name,
  calls: (row) => row.calls,
  failures: (row) => row.failures,
  failures_by_code: (row) =>
    row.failuresByCode.map(({ code, count }) => `${code}: ${count}`).join(", "),
  invalid_fields: (row) =>
    row.invalidFields.map(({ field, count }) => `${field}: ${count}`).join(", "),
  declines: (row) => row.declines,
  undos: (row) => row.undos,
  median_ms: (row) => row.time?.median,
  p95_ms: (row) => row.time?.p95,
};

export const GAP_COLUMNS: Columns<Gap> = {
  kind: (row) => row.kind,
  label: (row) => row.label,
  count: (row) => row.count,
  latest_message: (row) => row.examples[0]?.text,
  latest_conversation: (row) => row.examples[0]?.conversationId,
};

const CSV_OPTIONS = {
  escape_formulas: true,
  // Where a spreadsheet splits at semicolons, `a;=1+1` would otherwise give a formula.
  quoted_string: true,
  record_delimiter: "windows",
  // Some spreadsheets trim a cell before they look at it, and the library checks only the first character.
  cast: { string: (text: string) => (/^\s+[=+\-@]/.test(text) ? `'${text}` : text) },
} as const;

/** The byte order mark tells Excel that the text is UTF-8. */
export async function* toCsv<Row>(
  columns: Columns<Row>,
  pages: Iterable<Row[]> | AsyncIterable<Row[]>,
): AsyncGenerator<string, void> {
  yield stringify([Object.keys(columns)], { ...CSV_OPTIONS, bom: true });
  for await (const rows of pages) {
    const cells = rows.map((row) => Object.values(columns).map((read) => read(row)));
    yield stringify(cells, CSV_OPTIONS);
  }
}
