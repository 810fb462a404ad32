import { randomUUID } from "node:crypto";
import {
  BODY_BYTES,
  FIELD_VALUES,
  FIELDS,
  flat,
  LIMITS,
  objectOf,
  schemaOf,
  times,
  VALUES,
  withNewKeys,
  words,
} from "../inputs.js";
import { agUi, type Case, question, refusedPage, unknownTurn } from "./requests.js";

/** Each definition refers to the next one twice, so that inlining doubles it at every level. */
const DOUBLING_SCHEMA = {
  $ref: "#/$defs/k0",
  $defs: objectOf(30, (level) =>
    schemaOf(
      objectOf(level < 29 ? 2 : 0, () => ({ $ref: `#/$defs/k${(level + 1).toString(36)}` })),
    ),
  ),
};

export const BODIES: Record<string, Case> = {
  "Context at its limit": (user) => user.say({ page: { context: objectOf(3_000, () => ({})) } }),
  "Context of 15,000 entries, refused": (user) =>
    refusedPage(user, { context: withNewKeys(FIELD_VALUES / 2, {}) }),
  "Context of 250,000 entries, refused": (user) =>
    refusedPage(user, { context: withNewKeys(VALUES / 2, {}) }),
  "Field of 30,000 wrong values, refused": (user) =>
    unknownTurn(user, { answers: withNewKeys(FIELD_VALUES) }, 400),
  "Message of 8 MB of emoji, refused": (user) =>
    unknownTurn(user, { message: { text: "😀".repeat(BODY_BYTES / 4), opens: true } }, 413),
  "Title of 8 MB, refused": (user) =>
    user.post("/chat/v1/conversations/c/title", { title: "a\t".repeat(BODY_BYTES / 3) }, 413),
  "AG-UI thread of 120,000 messages": (user) => {
    const earlier = times(VALUES / 4, (id) => ({ id: `${id}`, role: "assistant", content: "a" }));
    return agUi(user, { messages: [...earlier, question] });
  },
  "AG-UI thread of 250,000 calls": (user) => {
    const toolCalls = (): object[] => times(FIELD_VALUES / 2, () => ({ id: words(8) }));
    const earlier = times(FIELDS, (n) => ({
      id: `${n}`,
      role: "assistant",
      toolCalls: toolCalls(),
    }));
    return agUi(user, { messages: [...earlier, question] });
  },
  "AG-UI snapshot of 500,000 keys": async (user) => {
    const threadId = randomUUID();
    const events = await agUi(user, { threadId, messages: [question] });
    // A part of the answer, as a run that was cut leaves it, which only a snapshot can take back.
    const fragment = {
      id: /"messageId":"(.*?)"/.exec(events)?.[1],
      role: "assistant",
      content: "D",
    };
    const earlier = times(FIELDS, (n) => ({
      id: `${n}`,
      role: "activity",
      content: withNewKeys(FIELD_VALUES),
    }));
    const again = await agUi(user, { threadId, messages: [...earlier, question, fragment] });
    if (!again.includes("MESSAGES_SNAPSHOT")) throw new Error("The run had no snapshot.");
  },
  "AG-UI state of 500,000 keys": (user) =>
    agUi(user, { messages: [question], state: withNewKeys(VALUES) }),
  "AG-UI messages of 10,000 parts": (user) => {
    const content = times(FIELD_VALUES / 3, () => ({ type: "text", text: "" }));
    const earlier = times(FIELDS - 1, (n) => ({ id: `${n}`, role: "user", content }));
    return agUi(user, { messages: [...earlier, question] });
  },
  "AG-UI message of 30,000 wrong parts, refused": (user) =>
    agUi(user, { messages: [{ ...question, content: times(FIELD_VALUES, () => 0) }] }, 400),
  "AG-UI message of 160,000 parts, refused": (user) => {
    const content = times(VALUES / 3, () => ({ type: "text", text: "a" }));
    return agUi(user, { messages: [{ ...question, content }] }, 413);
  },
  "AG-UI tools whose references multiply, refused": (user) =>
    agUi(user, { messages: [question], tools: times(30, (n) => flat(n, DOUBLING_SCHEMA)) }, 413),
  "AG-UI tool whose wide references multiply, refused": (user) => {
    const wide = schemaOf(objectOf(2_400, () => ({})));
    const references = schemaOf(objectOf(1_000, () => ({ $ref: "#/wide" })));
    return agUi(user, { messages: [question], tools: [flat(0, { ...references, wide })] }, 400);
  },
  "AG-UI tool whose records multiply, refused": (user) => {
    const propertyNames = { enum: [..."abcdefghij"] };
    let parameters = {};
    for (let level = 0; level < 30; level++)
      parameters = { propertyNames, additionalProperties: parameters };
    return agUi(user, { messages: [question], tools: [flat(0, parameters)] }, 400);
  },
  "AG-UI file of 6 MB": (user) => {
    const data = Buffer.from(words(0.74 * BODY_BYTES)).toString("base64");
    const content = [{ type: "binary", mimeType: "text/plain", data }];
    return agUi(user, { messages: [{ ...question, content }] });
  },
  "AGO context of 250,000 entries, refused": (user) => {
    const client_context = { entries: objectOf(VALUES / 2, () => ({})) };
    return user.post("/api/sdk/v1/messages", { content: "Hello", client_context }, 413);
  },
  "AGO form with ten files of 10 MB": (user) => {
    const body = new FormData();
    body.set("content", "Hello");
    for (let n = 0; n < LIMITS.filesPerMessage; n++)
      body.append("files", new File(["a".repeat(LIMITS.fileBytes)], "a.txt"));
    const headers = { "x-user-anon-id": randomUUID() };
    return user.request("/api/sdk/v1/messages", { method: "POST", headers, body });
  },
};
