import { randomUUID } from "node:crypto";
import { awkwardText, BODY_BYTES, flat, LIMITS } from "../inputs.js";
import { fullStep, scripts } from "../mock-model.js";
import { agUi, type Case, question, refusedPage, returns } from "./requests.js";

const inCatalog =
  (fields: (text: string) => object): Case =>
  (user) => {
    const catalog = { functions: [], ...fields(awkwardText(0.99 * LIMITS.catalogBytes)) };
    const paths = ["/AGENT.md", "/scenarios/INDEX.md", "/scenarios/a.md", "tool0"];
    const replies = [fullStep("read_docs", (index) => ({ path: paths[index % paths.length] }))];
    return user.say({ page: { catalog }, replies });
  };

const inOutcome =
  (fields: (text: string) => object): Case =>
  (user) =>
    returns(user, () => fields(awkwardText(BODY_BYTES)), scripts(1));

const inScriptCall = (field: string): Case =>
  inOutcome((text) => {
    const call = { functionName: "f", arguments: 1, status: "error", [field]: text };
    return { script: { logs: [], calls: [call] } };
  });

const inScenario = (field: string): Case =>
  inCatalog((text) => ({ scenarios: [{ file: "a.md", content: "a", [field]: text }] }));

const inAgUiPart =
  (part: (text: string) => object, status: number): Case =>
  (user) =>
    agUi(user, { messages: [{ ...question, content: [part(awkwardText(BODY_BYTES))] }] }, status);

/** The places where nothing but the size of a catalog or a body limits one text. */
export const LONG_TEXTS: Record<string, Case> = {
  "Longest text as an app's name": inCatalog((name) => ({ apps: [{ name }] })),
  "Longest text as an app's description": inCatalog((description) => ({ apps: [{ description }] })),
  "Longest text as a scenario's name": inScenario("name"),
  "Longest text as a scenario's description": inScenario("description"),
  "Longest text as a scenario's content": inScenario("content"),
  "Longest text as an example": inCatalog((text) => ({
    functions: [{ ...flat(0), examples: { "": text } }],
  })),
  "Longest text as a result": inOutcome((result) => ({ result })),
  "Longest text as an error": inOutcome((error) => ({ status: "error", error })),
  "Longest text as a script's log": inOutcome((log) => ({ script: { logs: [log], calls: [] } })),
  "Longest text as a script call's name": inScriptCall("functionName"),
  "Longest text as a script call's arguments": inScriptCall("arguments"),
  "Longest text as a script call's error": inScriptCall("error"),
  "Longest text as the context, refused": (user) =>
    refusedPage(user, { context: { a: { data: awkwardText(BODY_BYTES) } } }),
  "Longest text as an AG-UI message, refused": inAgUiPart((text) => ({ type: "text", text }), 413),
  "Longest text as an AG-UI file's name": inAgUiPart(
    (filename) => ({ type: "binary", mimeType: "text/plain", data: "YQ==", filename }),
    200,
  ),
  "Longest text as an AG-UI file's address, refused": inAgUiPart(
    () => ({ type: "binary", mimeType: "text/plain", url: `data:${"a".repeat(BODY_BYTES)}` }),
    400,
  ),
  "Longest text in an AGO form, refused": (user) => {
    const body = new FormData();
    body.set("content", "a\n".repeat(BODY_BYTES / 3));
    const headers = { "x-user-anon-id": randomUUID() };
    return user.request("/api/sdk/v1/messages", { method: "POST", headers, body }, 413);
  },
};
