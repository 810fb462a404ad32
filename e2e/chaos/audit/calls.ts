// Each call must run at most once, never unasked, and be stored as what it really was.
import { isDeepStrictEqual } from "node:util";
import { resultOf } from "../result-of.js";
import { checkApproval, checkQuestion } from "./asking.js";
import { effectOf } from "./turn-audit.js";

/** By the function's name. */
const CHECKS = {
  work: checkHandler,
  gated: checkHandler,
  leave: checkHandler,
  export: checkHandler,
  onServer: checkServerTool,
  gatedOnServer: checkServerTool,
  script: checkScript,
  book: checkForm,
  "orders.place": checkApiCall,
  readPage: checkReading,
  actOnPage: checkClick,
  ask_user: checkQuestion,
};

export function auditCalls(audit) {
  const { calls, storedCalls } = audit;
  audit.check(storedCalls.length === calls.length, "call lost or doubled", { storedCalls });
  for (const call of calls.filter(({ stored }) => stored)) {
    const { planned, stored } = call;
    audit.count("calls");
    audit.count(`${planned.name}: ${stored.code === "declined" ? "declined" : effectOf(stored)}`);
    checkStarts(audit, call, planned.key);
    checkApproval(audit, call);
    if (!planned.arguments?.unwanted) CHECKS[planned.name](audit, call);
  }
}

function checkStarts(audit, call, key) {
  const starts = audit.reported("start", key);
  audit.count("starts", starts.length);
  audit.count("starts in twins", starts.filter(({ tab }) => tab === "twin").length);
  const isOnce = starts.length <= 1 && audit.reported("received", key).length <= 1;
  audit.check(isOnce, "ran twice", call, key);
  audit.check(!starts.some(({ tab }) => tab === "copy"), "ran in another tab", call, key);
}

function was(audit, kind, { key }) {
  return audit.reported(kind, key).length > 0;
}

/** Whether a page went away after the first report of this kind. */
function pageWentAfter(audit, kind, { key } = {}) {
  const [first] = audit.reported(kind, key);
  return first !== undefined && audit.reported("pagehide").some(({ at }) => at >= first.at);
}

function checkResult(audit, call) {
  const { planned, stored } = call;
  const { file, ...result } = stored.result ?? {};
  const hasOwnResult = isDeepStrictEqual(result, resultOf(planned.key));
  const hasRun = was(audit, "start", planned) && was(audit, "end", planned);
  audit.check(stored.status === "success" && hasRun && hasOwnResult, "wrong result", call);
}

function checkHandler(audit, call) {
  if (call.stored.status !== "unknown") return checkResult(audit, call);
  audit.check(was(audit, "start", call.planned), "unknown but never started", call);
  audit.check(!was(audit, "end", call.planned), "unknown but finished", call);
}

function checkServerTool(audit, call) {
  if (call.stored.status !== "unknown") return checkResult(audit, call);
  // A kill can fall between a server tool's handler and the write on either side of it.
  const wasKilled = audit.reported("blow").some(({ blow }) => blow === "kill");
  audit.check(wasKilled, "unknown with no kill", call);
}

/** A call of Pagehand's own that didn't succeed must have begun, and then have lost its page. */
function checkInterrupted(audit, call) {
  const { planned, stored } = call;
  const wasCutOff = effectOf(stored) === "possibly-done" && pageWentAfter(audit, "begun", planned);
  audit.check(wasCutOff, "failed, but wasn't interrupted", call);
}

function checkScript(audit, call) {
  const { planned, stored } = call;
  for (const [index, inner] of planned.inner.entries()) {
    checkStarts(audit, call, inner.key);
    // A page that is leaving starts nothing, so a script may make a call that never starts. The
    // script lists that as not done. One that it never came to make, it doesn't list.
    const listed = stored.calls?.[index];
    const said = listed ? effectOf(listed) : "not-done";
    audit.check(said === trueEffect(audit, inner), "misreported by its script", call, inner.key);
  }
  if (stored.status !== "success") return checkInterrupted(audit, call);
  const hasRun =
    was(audit, "start", planned) && planned.inner.every((inner) => was(audit, "end", inner));
  audit.check(hasRun, "wrong result", call);
}

function trueEffect(audit, args) {
  if (was(audit, "end", args)) return "done";
  return was(audit, "start", args) ? "possibly-done" : "not-done";
}

function checkForm(audit, call) {
  const { planned, stored } = call;
  if (stored.status !== "success") return checkInterrupted(audit, call);
  audit.check(stored.result.submitted && was(audit, "start", planned), "wrong result", call);
  if (was(audit, "received", planned)) return;
  // As with a person's click, the browser drops a submit if another navigation follows at once.
  // The result tells the model to check the page that it landed on.
  audit.count("submits that a navigation overtook");
  const moves = ["reload", "navigate", "back"];
  const wasMoved = audit.reported("blow").some(({ blow }) => moves.includes(blow));
  audit.check(wasMoved, "submit lost", call);
}

function checkApiCall(audit, call) {
  const { planned, stored } = call;
  if (stored.status !== "success") return checkInterrupted(audit, call);
  const isRight = stored.result.key === planned.key && was(audit, "received", planned);
  audit.check(isRight, "wrong result", call);
}

/** It only reads, so the next page runs it again if it is interrupted. */
function checkReading(audit, call) {
  const { status, result } = call.stored;
  audit.check(status === "success" && result.includes('button "Count"'), "wrong result", call);
}

function checkClick(audit, call) {
  const { planned, stored } = call;
  const effect = effectOf(stored);
  if (effect === "possibly-done") return checkInterrupted(audit, call);
  audit.check(was(audit, "start", planned) === (effect === "done"), "wrong result", call);
  // A ref is good only in the page that was read.
  const mayBeStale = pageWentAfter(audit, "send");
  audit.check(effect === "done" || mayBeStale, "failed, but wasn't interrupted", call);
}
