import { invalidRequest } from "../../protocol/errors.js";
import { editProblems } from "../../schema/check-answer.js";
import { canonical, findProblems } from "../../schema/find-problems.js";
import type { Approval } from "../snapshot.js";
import type { Decision } from "./waitlist.js";

/**
 * A decision with its edited arguments, or with none if they are the same as those shown.
 * Throws if the declared schema rules them out. The function's own checks may be async, and follow.
 */
export function acceptEdit(decision: Decision, approval: Approval): Decision {
  const { arguments: edit, ...unedited } = decision;
  if (edit === undefined || !decision.approved) return unedited;
  refuseIfAny(editProblems(edit), approval);
  if (canonical(edit) === canonical(approval.arguments)) return unedited;

  // The arguments shown have passed the function's own checks, which may be more lenient.
  const { parameters = true } = approval;
  const tolerated = new Set(findProblems(approval.arguments, parameters));
  const problems = findProblems(edit, parameters).filter((problem) => !tolerated.has(problem));
  refuseIfAny(problems, approval);
  return decision;
}

function refuseIfAny(problems: string[], { functionName }: Approval): void {
  if (problems.length === 0) return;
  const list = problems.slice(0, 20).join("; ");
  throw invalidRequest("invalid_arguments", `Invalid arguments for "${functionName}": ${list}`);
}
