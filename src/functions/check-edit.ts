import type { Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { canonical } from "../schema/find-problems.js";
import { type CallSite, MOST_PROBLEMS, type Review, reviewCall } from "./run-call.js";
import { validateArguments } from "./validate-arguments.js";

/** A program that answers with the same bad edit each time must not go on for ever. */
export const MOST_REFUSED_EDITS = 20;

/** What a person is asked to approve. `review` is always that of these very `arguments`. */
export interface Proposal {
  arguments: Json;
  review: Review;
  /** They have approved the call before, and what they were shown then no longer holds. */
  changed?: boolean;
  /** Why the function refused their last edit. */
  problems?: string[];
}

export interface Edit {
  arguments: Json;
  /** They approve only once they have seen the function's question about these arguments. */
  confirm?: boolean;
}

type Site = Pick<CallSite, "find" | "context">;

export function isSameJson(one: Json, other: Json): boolean {
  return canonical(one) === canonical(other);
}

export function isSameReview(one: Review, other: Review): boolean {
  const shown = ({ question, description, onPage }: Review): string =>
    JSON.stringify([question, description, onPage]);
  return shown(one) === shown(other);
}

/** Whether the approval of one review is good for the review that is made now. */
export function stillHolds(approved: Review, now: Review): boolean {
  return isSameReview(approved, now) && (approved.required || !now.required);
}

/**
 * What comes of approving `shown` with an edit: the proposal as it then stands, and whether the
 * person must see it before it may run.
 */
export async function checkEdit(
  name: string,
  shown: Proposal,
  edit: Edit,
  site: Site,
): Promise<{ proposal: Proposal; mustAsk: boolean }> {
  const isNew = !isSameJson(edit.arguments, shown.arguments);
  const ofShown = await reviewArguments(name, shown.arguments, site);
  const review = isNew ? await reviewArguments(name, edit.arguments, site) : ofShown;
  if ("problems" in review) {
    const current = "problems" in ofShown ? shown.review : ofShown;
    const proposal = { arguments: shown.arguments, review: current, problems: review.problems };
    return { proposal, mustAsk: true };
  }

  const changed = "problems" in ofShown || !stillHolds(shown.review, ofShown);
  const hasQuestion = Boolean(review.question ?? shown.review.question);
  return {
    proposal: { arguments: edit.arguments, review, changed },
    mustAsk: changed || (isNew && hasQuestion && edit.confirm === true),
  };
}

/** A person's arguments pass the same checks as the model's: the schema, and `confirm`, which may throw. */
async function reviewArguments(
  name: string,
  args: Json,
  site: Site,
): Promise<Review | { problems: string[] }> {
  try {
    const fn = site.find(name);
    if (!fn) return { problems: [`"${name}" is no longer registered.`] };
    const validation = await validateArguments(fn, args);
    if ("problems" in validation) return { problems: validation.problems.slice(0, MOST_PROBLEMS) };
    return await reviewCall({ fn, args, params: validation.params }, site);
  } catch (error) {
    return { problems: [toError(error).message] };
  }
}
