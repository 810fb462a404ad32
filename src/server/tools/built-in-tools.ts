import { NAME_INDEX_PATH } from "../../catalog/doc-path.js";
import type { ModelTool } from "../models/model.js";

export const CALL_FUNCTION: ModelTool = {
  name: "call_function",
  description: "Calls one of the app's functions that is not among your tools.",
  parameters: {
    type: "object",
    properties: {
      name: { type: "string", description: "Its full name, such as order.create" },
      arguments: { type: "object", additionalProperties: true },
    },
    required: ["name"],
  },
};

export const SEARCH_DOCS: ModelTool = {
  name: "search_docs",
  description: "Searches the documentation of the app's functions and workflows by keywords.",
  parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};

/** The same tool, for a user who has help pages. */
export const SEARCH_DOCS_AND_HELP: ModelTool = {
  ...SEARCH_DOCS,
  description:
    "Searches the app's help pages, and the documentation of its functions and workflows, by keywords.",
};

export const READ_DOCS: ModelTool = {
  name: "read_docs",
  description: `Reads a page of that documentation. ${NAME_INDEX_PATH} names every function, and /functions/INDEX.md also says what each does.`,
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

/** How to write a script. A page update says it too, when scripts come on in mid-turn. */
export const SCRIPT_USAGE =
  "A script calls the app's functions as `await rtcAgent.group.name({ ... })` or " +
  '`await rtcAgent.callFunction("group.name", { ... })`. ' +
  "A call gives the bare result, with no status around it, and throws an error with a `code` if it fails. " +
  "You get the script's `return` value, its console output and a tally of its calls. " +
  "It has no DOM, network or imports. A page load ends it, so navigate outside scripts.";

export const SCRIPT: ModelTool = {
  name: "script",
  description: `Runs JavaScript, for loops, many calls, or filtering a large result. For one or two calls, call the functions directly. ${SCRIPT_USAGE}`,
  parameters: { type: "object", properties: { code: { type: "string" } }, required: ["code"] },
};

export const BUILT_IN_NAMES = [CALL_FUNCTION, SEARCH_DOCS, READ_DOCS, SCRIPT].map(
  ({ name }) => name,
);
