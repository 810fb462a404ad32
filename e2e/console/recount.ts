// The console's figures for the generated shop, counted the slow way from every stored turn.
// It shares no code with the ledger.

const dayOf = ({ createdAt }) => new Date(createdAt).toISOString().slice(0, 10);
const callsOf = ({ steps }) => steps.flatMap(({ calls }) => calls);
const sum = (values) => values.reduce((total, value) => total + value, 0);

export function turnsIn(turns, { from, to, tenant }) {
  return turns.filter(
    (turn) => dayOf(turn) >= from && dayOf(turn) <= to && (!tenant || turn.tenant === tenant),
  );
}

export function recountFigures(turns) {
  const count = (test) => turns.filter(test).length;
  const ended = (ending) => count(({ status }) => status === ending);
  const rated = (rating) => count(({ feedback }) => feedback?.rating === rating);
  const tokens = (name) => sum(turns.map(({ usage }) => usage[name]));
  return {
    turns: turns.length,
    users: new Set(turns.map(({ owner }) => owner)).size,
    endings: { DONE: ended("DONE"), CANCELED: ended("CANCELED"), ERROR: ended("ERROR") },
    feedback: { up: rated("up"), down: rated("down") },
    inputTokens: tokens("inputTokens"),
    cachedInputTokens: tokens("cachedInputTokens"),
    outputTokens: tokens("outputTokens"),
  };
}

export function answerTime(turns, percent) {
  const times = turns
    .filter(({ status }) => status === "DONE")
    .map(({ createdAt, endedAt }) => endedAt - createdAt)
    .sort((a, b) => a - b);
  return times[Math.ceil((times.length * percent) / 100) - 1];
}

function functionCalls(turn) {
  return callsOf(turn)
    .flatMap(({ name, outcome, undo }) => [
      { name, ...outcome, undo },
      ...(outcome.script?.calls ?? []).map((call) => ({ ...call, name: call.functionName })),
    ])
    .filter(({ name, code }) => name !== "search_docs" && code !== "unknown_function");
}

export function recountFunctions(turns) {
  const functions = {};
  for (const { name, status, code, undo } of turns.flatMap(functionCalls)) {
    functions[name] ??= { calls: 0, failures: 0, declines: 0, undos: 0 };
    functions[name].calls++;
    if (status === "error") functions[name].failures++;
    if (code === "declined") functions[name].declines++;
    if (undo) functions[name].undos++;
  }
  return functions;
}

/** How many turns are in each kind of gap. The shop's turns are in one gap of a kind at most. */
export function recountGaps(turns) {
  const count = (test) =>
    turns.filter((turn) => callsOf(turn).some((call) => test(call, turn))).length;
  return {
    "unknown-function": count(({ outcome }) => outcome.code === "unknown_function"),
    "fruitless-search": count(
      ({ name }, { status }) => name === "search_docs" && status === "DONE",
    ),
    "page-control": count(({ name }) => name === "readPage"),
    "thumbs-down": recountFigures(turns).feedback.down,
  };
}

/** The ids, the latest first. */
export function findNaively(turns, filter) {
  const has = (turn, word) => {
    const parts = [...turn.message, ...turn.steps.flatMap(({ parts }) => parts)];
    return parts.some(({ text = "" }) => text.toLowerCase().includes(word));
  };
  const tests = [
    ...(filter.q?.split(" ") ?? []).map((word) => (turn) => has(turn, word)),
    ({ status }) => !filter.ending || status === filter.ending,
    ({ feedback }) => !filter.feedback || feedback?.rating === filter.feedback,
    (turn) => !filter.function || functionCalls(turn).some(({ name }) => name === filter.function),
  ];
  const latestFirst = turns.toSorted((a, b) => b.createdAt - a.createdAt);
  return [...new Set(latestFirst.map(({ conversationId }) => conversationId))].filter((id) => {
    const own = turns.filter(({ conversationId }) => conversationId === id);
    return turnsIn(own, filter).length > 0 && tests.every((test) => own.some(test));
  });
}
