// What a person should check or fill in before they rely on a saved case.
import { shorten } from "../../base/text.js";
import type { Catalog, FunctionDeclaration } from "../../protocol/catalog.js";
import { messageFiles, type Turn } from "../turn/turn.js";
import {
  lookUpResults,
  neverValid,
  reachedItsFunction,
  type TriedCall,
  triedCalls,
} from "./case-calls.js";

/** Stands in for functions that are no longer stored. */
export const MODULE_TO_FILL_IN = "./functions.js";

export function notesOn(turn: Turn, earlier: Turn[], catalogs: Catalog[] | undefined): string[] {
  const calls = turn.steps.flatMap((step) => step.calls);
  const { error, ratedAnswers = [] } = turn;
  const feedback = [...ratedAnswers, turn].findLast(
    ({ feedback }) => feedback?.rating === "down",
  )?.feedback;
  return [
    "Check calls: it lists what the model did in this turn. Where that was wrong, write what it should have done.",
    error && `The turn failed with ${quote(error.code)}, so calls may lack some.`,
    feedback &&
      `The user gave it a thumb down${feedback.comment ? `: ${quote(feedback.comment)}` : "."}`,
    ...notesOnCalls(
      turn,
      catalogs?.flatMap(({ functions }) => functions),
    ),
    catalogs
      ? "functions is a copy of what the app offered then. Put the path of your module in its place to test today's."
      : `Fill in functions: what the app offered then is no longer stored. Put the path of your module in place of ${MODULE_TO_FILL_IN}.`,
    turn.steps.some(({ update }) => update && update.catalog !== turn.setup.page) &&
      "The page's functions changed during the turn. The calls after that are left out.",
    calls.some(({ outcome }) => outcome?.script?.omitted) &&
      "A script made more calls than are stored. Add the rest to calls.",
    catalogs?.some(({ scenarios }) => scenarios.length > 0) && "The page's scenarios are left out.",
    turn.setup.hasHelp && "The help pages that the model had are left out.",
    [...earlier, turn].some((each) => messageFiles(each).length > 0) &&
      "Attached files are left out. If their content matters, put it in the request.",
    Boolean(turn.standing?.length) &&
      "The request is an edit. What the model was told of the calls in the turns that it replaced is left out.",
    turn.window.first > 0 &&
      `The first ${turn.window.first} turns no longer fitted the model's context. They and their summary are left out.`,
    "This file holds a user's words and data. Read it before you share it.",
  ].filter((note) => typeof note === "string");
}

function notesOnCalls(turn: Turn, functions: FunctionDeclaration[] | undefined): string[] {
  const tried = triedCalls(turn);
  const results = lookUpResults(turn, functions) ?? {};
  const lookUps = new Set(functions?.filter(({ readOnly }) => readOnly).map(({ name }) => name));
  const namesOf = (fits: (call: TriedCall) => boolean): string[] => [
    ...new Set(tried.filter(fits).map(({ name }) => name)),
  ];
  const lacksResult = (call: TriedCall): boolean =>
    call.isInScript &&
    reachedItsFunction(call) &&
    lookUps.has(call.name) &&
    !Object.hasOwn(results, call.name);
  return [
    ...namesOf(({ code }) => code === "unknown_function").map(
      (name) =>
        `The model tried ${quote(name)}, which didn't exist. To expect it, add it to functions and to calls.`,
    ),
    ...neverValid(tried).map(
      (name) =>
        `The model gave ${quote(name)} only invalid arguments. Write the right ones in calls.`,
    ),
    ...namesOf(({ isEdited }) => isEdited).map(
      (name) =>
        `The user changed the arguments of ${quote(name)}, and calls has theirs. Take out any that the model couldn't have known.`,
    ),
    ...namesOf(({ code }) => code === "declined").map(
      (name) =>
        `The user declined ${quote(name)}. If the model shouldn't have called it, take it out of calls.`,
    ),
    ...namesOf(lacksResult).map(
      (name) =>
        `What ${quote(name)} answered in the script isn't stored. Add it to results, or the model can't find the same data.`,
    ),
  ];
}

function quote(text: string): string {
  return JSON.stringify(shorten(text, 300));
}
