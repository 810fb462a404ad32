import type { Figures, Overview, Scope } from "../../../protocol/console.js";
import type { Connection } from "./connection.js";
import { countUsers } from "./count-users.js";
import { addCounts, type Counts, countsOf, durationsOf } from "./counts.js";
import { dayName, daysIn, rangeOf } from "./periods.js";
import { readTallies, scopeOf } from "./tallies.js";

export async function readOverview(connection: Connection, asked: Scope): Promise<Overview> {
  const [scope, range] = [scopeOf(asked.tenant), rangeOf(asked)];
  const days = daysIn(range);
  const tallies = await readTallies(connection, { scope, kind: "figures", periods: days });
  const byDay = new Map(tallies.map(({ period, counts }) => [period, counts]));
  const sum = tallies.reduce<Counts>((total, { counts }) => addCounts(total, counts), {});
  return {
    totals: { ...toFigures(sum), users: await countUsers(connection, scope, range) },
    days: days.map((day) => ({ day: dayName(day), ...toFigures(byDay.get(day) ?? {}) })),
    errors: countsOf(sum, "error").map(([code, count]) => ({ code, count })),
  };
}

function toFigures(counts: Counts): Figures {
  const { turns = 0, users = 0, DONE = 0, CANCELED = 0, ERROR = 0, up = 0, down = 0 } = counts;
  const used = [...countsOf(counts, "input"), ...countsOf(counts, "output")];
  const models = Array.from(new Set(used.map(([model]) => model)), (model) => ({
    model,
    inputTokens: counts[`input:${model}`] ?? 0,
    cachedInputTokens: counts[`cached:${model}`] ?? 0,
    outputTokens: counts[`output:${model}`] ?? 0,
  }));
  const total = (name: "inputTokens" | "cachedInputTokens" | "outputTokens"): number =>
    models.reduce((sum, model) => sum + model[name], 0);
  return {
    turns,
    users,
    endings: { DONE, CANCELED, ERROR },
    feedback: { up, down },
    timeToFirstText: durationsOf(counts, "text"),
    timeToAnswer: durationsOf(counts, "answer"),
    inputTokens: total("inputTokens"),
    cachedInputTokens: total("cachedInputTokens"),
    outputTokens: total("outputTokens"),
    models,
  };
}
