import { scriptedModel } from "pagehand/testing";

const PIECE_MS = 15;

/** Plays the plan that is the user's message, and reports what each request has told it. */
export function planPlayingModel(report, wantsSecondAnswer) {
  function playStep({ messages, userText, step, results }) {
    model.requests.length = 0;
    model.summaryRequests.length = 0;
    const { name, steps, secondAnswer } = JSON.parse(userText);
    report("asked-model", {
      scene: name,
      step,
      isPaired: isPaired(messages),
      summarized: turnsIn(/<summary>.*<\/summary>/s.exec(messages[0].context)?.[0] ?? ""),
      shown: messages.filter(({ role }) => role === "user").map(planNameOf),
      statuses: results.map(({ status }) => status),
    });
    const text = wantsSecondAnswer(name) ? secondAnswer : steps[step].text;
    const calls = steps[step].calls.map((call) =>
      call.name === "actOnPage" ? { ...call, arguments: clickOnCounter(results.at(-1)) } : call,
    );
    return { text, calls, delayMs: PIECE_MS };
  }

  /** A summary is the names of the turns that it stands for. */
  function summarize({ userText }) {
    const lines = userText.split("\n").map((line) => JSON.parse(line));
    const names = lines.flatMap(({ earlierSummary = "", user }) =>
      user ? JSON.parse(user).name : turnsIn(earlierSummary),
    );
    return { text: names.map((name) => `${name} `), delayMs: 4 * PIECE_MS };
  }

  const model = scriptedModel(playStep, { summarize });
  return model;
}

const turnsIn = (text) => text.match(/turn\d+/g) ?? [];

const planNameOf = ({ parts }) => JSON.parse(parts[0].text).name;

function clickOnCounter({ result: reading }) {
  const ref = /button "Count".*?\[ref=(e\d+)\]/.exec(reading)?.[1];
  return { actions: [{ action: "click", ref }] };
}

/** As a provider demands: each call is answered in the very next message, and nothing else is. */
function isPaired(messages) {
  return [...messages, {}].every(({ results = [] }, index) => {
    const calls = messages[index - 1]?.parts?.filter(({ type }) => type === "call") ?? [];
    return String(calls.map(({ id }) => id)) === String(results.map(({ callId }) => callId));
  });
}
