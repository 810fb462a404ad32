export const CALL_ID = "abcDEF123";

const QUESTION = { role: "user", context: "Page: /", parts: [{ type: "text", text: "Hi" }] };

const TOOLS = [{ name: "add", description: "Adds.", parameters: { type: "object" } }];

/** Makes one request of an adapter, without the agent loop. */
export function ask(model, request = {}) {
  return model.generate({
    system: "Be brief.",
    messages: [QUESTION],
    tools: TOOLS,
    maxOutputTokens: 1000,
    signal: new AbortController().signal,
    onText() {},
    onActivity() {},
    ...request,
  });
}

/** The history after a reply with one call, as it would come out of the database. */
export function continueWith(reply, stale = false) {
  const parts = JSON.parse(JSON.stringify(reply.parts)).map((part) =>
    part.type === "call" ? { ...part, id: CALL_ID, arguments: {} } : part,
  );
  return [
    QUESTION,
    { role: "assistant", parts, stale },
    { role: "tool", results: [{ callId: CALL_ID, name: "add", content: "3", isError: false }] },
  ];
}
