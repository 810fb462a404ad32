// The most that one request can make the server do, by kind. Each case has a user of its own.
import { randomUUID } from "node:crypto";
import { WHOLE_RESULT_BYTES } from "../../src/protocol/limits.js";
import {
  ALPHABETS,
  awkwardText,
  BACKTRACKING_SCRIPT,
  catalogOf,
  LIMITS,
  longScript,
  objectOf,
  schemaOf,
  times,
  tree,
  withNewKeys,
  words,
} from "./inputs.js";
import { calling, type Reply } from "./mock-model.js";
import type { User } from "./user.js";

type Case = (user: User) => Promise<unknown>;

const VALUES = 0.98 * LIMITS.bodyValues;
const FIELD_VALUES = 0.98 * LIMITS.fieldValues;
/** How many fields at their limit fill a body. */
const FIELDS = Math.floor(LIMITS.bodyValues / LIMITS.fieldValues);
const BODY_BYTES = 0.98 * LIMITS.bodyBytes;
const TOKENS = LIMITS.outputTokens + LIMITS.reasoningTokens;

const READ: [string, object] = ["read", {}];

const fullStep = (name: string, args: (index: number) => object = () => ({})): Reply =>
  calling(...times(LIMITS.callsPerStep, (index): [string, object] => [name, args(index)]));

/** Uploads a catalog with the longest message, and has the model search it and read its docs. */
async function useCatalog(user: User, catalog: object, alphabet?: string[]): Promise<void> {
  const paths = ["/AGENT.md", "/functions/INDEX.md", "/functions/NAMES.md", "/functions/group0/"];
  await user.say({
    text: `invoices ${words(LIMITS.messageCharacters - 10, alphabet)}`,
    page: { catalog },
    replies: [
      fullStep("search_docs", () => ({ query: `invoices ${words(1_000, alphabet)}` })),
      fullStep("read_docs", (index) => ({ path: paths[index] ?? `group0.invoice${40 * index}` })),
    ],
  });
}

const inLanguage = (alphabet: string[]): object =>
  catalogOf(() => ({
    description: words(990, alphabet),
    parameters: schemaOf({ a: { description: words(490, alphabet) } }),
    returns: { description: words(430, alphabet) },
  }));

const withSchema = (schema: object): object => catalogOf(() => ({ parameters: schema }), 1);

const CATALOGS: Record<string, Case> = {
  ...Object.fromEntries(
    Object.entries(ALPHABETS).map(([language, alphabet]): [string, Case] => [
      `Catalog of 4 MB in ${language}`,
      (user) => useCatalog(user, inLanguage(alphabet), alphabet),
    ]),
  ),
  "Catalog of the widest schemas": (user) =>
    useCatalog(user, withSchema(schemaOf(objectOf(4_800, () => ({}))))),
  "Catalog of the widest schemas, with no name twice": (user) =>
    useCatalog(
      user,
      catalogOf(() => ({ parameters: schemaOf(withNewKeys(4_400, {})) }), 1),
    ),
  "Catalog of the deepest schemas": (user) => useCatalog(user, withSchema(tree(10, 2))),
  "Catalog of the longest unions": (user) =>
    useCatalog(user, withSchema(schemaOf({ a: { anyOf: times(3_000, (n) => ({ const: n })) } }))),
  "Catalog of the longest lists of values and names": (user) => {
    const required = times(3_000, (n) => `k${n}`);
    return useCatalog(user, withSchema({ ...schemaOf({ k0: { enum: required } }), required }));
  },
  "Catalog of the widest schemas that changes": async (user) => {
    const catalog = catalogOf(() => ({ parameters: schemaOf(withNewKeys(4_400, {})) }), 1);
    await user.say({ page: { catalogKey: "wide", catalog } });
    const catalogChange = { base: "wide", functions: [[0, 50], flat(0)] };
    await user.say({ page: { catalogKey: "changed", catalogChange } });
  },
  "Catalog of one 4 MB scenario": (user) => {
    const scenarios = [{ file: "a.md", content: words(4_000_000) }];
    const replies = [fullStep("read_docs", (page) => ({ path: `/scenarios/a.md?page=${page}` }))];
    return user.say({ page: { catalog: { functions: [], scenarios } }, replies });
  },
  "Catalog of awkward descriptions": (user) =>
    useCatalog(
      user,
      catalogOf(() => ({ description: awkwardText(1_950) }), LIMITS.catalogFunctions),
    ),
  "Catalog of 2,000 awkward scenarios": (user) => {
    const scenario = (n: number): object => ({
      file: `${n}.md`,
      description: awkwardText(2_000),
      content: "a",
    });
    const catalog = { functions: [], scenarios: times(LIMITS.catalogFunctions, scenario) };
    const replies = [fullStep("read_docs", () => ({ path: "/scenarios/INDEX.md" }))];
    return user.say({ page: { catalog }, replies });
  },
  "Catalog of the largest examples": (user) => {
    const make = (): object => ({ examples: { "": withNewKeys(FIELD_VALUES) } });
    return useCatalog(user, catalogOf(make, 1));
  },
  "Catalog of one 4 MB example, refused": (user) => {
    const examples = { "": objectOf(300_000, () => 1) };
    return refusedPage(user, { catalog: { functions: [{ ...flat(0), examples }] } });
  },
  "Catalog of 250,000 functions, refused": (user) =>
    refusedPage(user, { catalog: { functions: times(VALUES / 2, () => ({ name: "f" })) } }),
  "Catalog that changes in mid-turn": async (user) => {
    const turn = await user.say({ replies: [reads(1)] });
    const page = { catalogKey: "large", catalog: inLanguage(ALPHABETS.English) };
    await user.answer(turn, () => ({}), { page });
    const catalogChange = { base: "large", functions: [[0, 1_900], flat(0)] };
    await user.say({ page: { catalogKey: "changed", catalogChange } });
  },
};

function flat(index: number, parameters = schemaOf({})): object {
  return { name: `tool${index}`, description: "A tool.", parameters };
}

function refusedPage(user: User, fields: object): Promise<string> {
  const page = { journal: "j", catalogKey: "k", ...fields };
  const start = { conversationId: user.conversationId, turnId: randomUUID() };
  return user.post("/chat/v1/turn", { ...start, message: { text: "a", opens: true }, page }, 413);
}

function unknownTurn(user: User, fields: object, status: number): Promise<string> {
  return user.post(
    "/chat/v1/turn",
    { conversationId: "c", turnId: randomUUID(), ...fields },
    status,
  );
}

const agUi = (user: User, fields: object, status?: number): Promise<string> =>
  user.post("/ag-ui", { threadId: randomUUID(), runId: "r", ...fields }, status);

const question = { id: "m", role: "user", content: "Hello" };

/** Each definition refers to the next one twice, so that inlining doubles it at every level. */
const DOUBLING_SCHEMA = {
  $ref: "#/$defs/k0",
  $defs: objectOf(30, (level) =>
    schemaOf(
      objectOf(level < 29 ? 2 : 0, () => ({ $ref: `#/$defs/k${(level + 1).toString(36)}` })),
    ),
  ),
};

/** `outcome` is asked anew for each call. */
async function returns(user: User, outcome: () => object, reply = reads(1)): Promise<void> {
  await user.answer(await user.say({ replies: [reply] }), outcome);
}

const reads = (count: number): Reply => calling(...times(count, () => READ));

const scripts = (count: number): Reply =>
  calling(...times(count, (): [string, object] => ["script", { code: "1" }]));

function scriptReport(values: number): object {
  const call = (n: number): object => ({ functionName: `f${n}`, arguments: 1, status: "error" });
  return { script: { logs: [], calls: times(values / 4, call) } };
}

const successes = (count: number): object => objectOf(count, () => ({ status: "success" }));

/** A key and its value take about ten bytes. */
const keysIn = (bytes: number): object => withNewKeys(bytes / 10.2);

const RESULTS: Record<string, Case> = {
  "Result of 8 MB of text": (user) => returns(user, () => ({ result: words(BODY_BYTES) })),
  "Result of 8 MB of Chinese": (user) =>
    returns(user, () => ({ result: words(BODY_BYTES, ALPHABETS.Chinese) })),
  "Result of 8 MB of escapes": (user) =>
    returns(user, () => ({ result: '"'.repeat(BODY_BYTES / 2) })),
  "Result of 500,000 keys": (user) => returns(user, () => ({ result: withNewKeys(VALUES) })),
  "Result of 250,000 objects": (user) =>
    returns(user, () => ({ result: times(VALUES / 2, () => ({})) })),
  "Results of 32 calls that fill a body": (user) =>
    returns(user, () => ({ result: withNewKeys(VALUES / 32) }), reads(32)),
  "Results of 32 calls that are kept whole": (user) =>
    returns(user, () => ({ result: keysIn(LIMITS.resultBytes) }), reads(32)),
  "Results of 1 MB that are kept for their cards": (user) =>
    returns(user, () => ({ result: keysIn(WHOLE_RESULT_BYTES), modelOutput: "Done." }), reads(5)),
  "Reports of 16 scripts' 120,000 calls": (user) =>
    returns(user, () => scriptReport(FIELD_VALUES), scripts(FIELDS)),
  "Report of one script's 120,000 calls, refused": (user) =>
    unknownTurn(user, { results: { a: { status: "success", ...scriptReport(VALUES) } } }, 413),
  "Results for 30,000 unknown calls": (user) =>
    unknownTurn(user, { results: successes(FIELD_VALUES) }, 404),
  "Results for 160,000 unknown calls, refused": (user) =>
    unknownTurn(user, { results: successes(VALUES / 3) }, 413),
};

const BODIES: Record<string, Case> = {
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
const LONG_TEXTS: Record<string, Case> = {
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

const filling = (piece: string): string =>
  piece.repeat((LIMITS.fileBytes - 10) / Buffer.byteLength(piece));

async function attach(user: User, name: string, content: string | Buffer): Promise<void> {
  const id = await user.upload(name, content);
  await user.say({ files: [id] });
  await user.request(`/chat/v1/files/${id}`);
}

/** One character beyond Latin-1 makes the whole request a text of two bytes a character. */
async function sendLargestPdfs(user: User): Promise<void> {
  const upload = (): Promise<string> => user.upload("a.pdf", `%PDF-1.4\n${"a".repeat(6_990_000)}`);
  await user.say({ text: "你好", files: [await upload(), await upload()] });
}

const FILES: Record<string, Case> = {
  "File of 10 MB of line ends": (user) => attach(user, "a.txt", `a${filling("\r")}`),
  "File of 10 MB in UTF-16": (user) =>
    attach(user, "a.csv", Buffer.from(`\uFEFF${"名,前\r\n".repeat(1_040_000)}`, "utf16le")),
  "Image of 10 MB whose size comes last": (user) => {
    const [start, size] = ["ffd8ffe00002", "ffc0000b080001000101011100"];
    const padding = "ff".repeat(LIMITS.fileBytes - 100);
    return attach(user, "a.jpg", Buffer.from(start + padding + size, "hex"));
  },
  "PDF of 10 MB of pages": (user) => attach(user, "a.pdf", `%PDF-1.4\n${filling("/Type/Page ")}`),
  "PDF of 10 MB that the model is sent": (user) =>
    attach(user, "a.pdf", `%PDF-1.4\n${filling("a")}`),
  "PDFs of 14 MB that the model is sent with Chinese": sendLargestPdfs,
  "PDFs of 14 MB that Anthropic is sent with Chinese": (user) =>
    sendLargestPdfs(user.withAnthropic()),
};

const streaming =
  (reply: Reply): Case =>
  (user) =>
    user.say({ replies: [reply] });

const callPiece = (text: string, name?: string): object => ({
  tool_calls: [{ index: 0, function: { name, arguments: text } }],
});

const REPLIES: Record<string, Case> = {
  "Script of 100,000 characters": streaming(calling(["script", { code: longScript() }])),
  "Scripts that backtrack": streaming(fullStep("script", () => ({ code: BACKTRACKING_SCRIPT }))),
  "Answer of 32,000 deltas": streaming(times(TOKENS, () => ({ content: "word " }))),
  "Answer of 32,000 deltas from Anthropic": (user) =>
    user.withAnthropic().say({ replies: [times(TOKENS, () => ({ content: "word " }))] }),
  "Answer of 32,000 blanks": streaming(times(TOKENS, () => ({ content: "    " }))),
  "Call in 32,000 deltas": streaming([
    callPiece('{"a":[', "read"),
    ...times(TOKENS, () => callPiece("{},", "read")),
    callPiece("1]}"),
  ]),
  "Answer of 4,000 calls": streaming(reads(TOKENS / 8)),
  "Answer of 4,000 calls of unknown functions, among 2,000": (user) =>
    user.say({
      page: { catalog: catalogOf(() => ({})) },
      replies: [calling(...times(TOKENS / 8, (): [string, object] => [words(56), {}]))],
    }),
  "Server tool with 4,000 values to check": streaming(
    calling(["book", { items: times(4_000, (n) => (n % 2 ? "code3999" : 19.99)) }]),
  ),
};

async function reopenAndDelete(user: User): Promise<void> {
  await user.request(`/api/sdk/v1/conversations/${user.conversationId}`);
  await user.request(`/chat/v1/conversations/${user.conversationId}`);
  await user.request(`/chat/v1/conversations/${user.conversationId}`, { method: "DELETE" });
}

const CONVERSATIONS: Record<string, Case> = {
  "Conversation of 100 long messages": async (user) => {
    for (let n = 0; n < 100; n++) await user.say({ text: words(LIMITS.messageCharacters) });
    await reopenAndDelete(user);
  },
  "Editing the first of 1,000 messages": async (user) => {
    const first = await user.say({});
    for (let n = 1; n < 1_000; n++) await user.say({ text: words(2_000) });
    await user.say({ replaces: first.id });
  },
  "Deleting a conversation with 100 MB of files": async (user) => {
    await user.say({ files: await uploadTen(user) });
    await reopenAndDelete(user);
  },
  "Deleting a user with 200 MB of files": async (user) => {
    await user.say({ files: await uploadTen(user) });
    await uploadTen(user);
    await user.request("/delete-user");
  },
  // Last, since it takes minutes.
  "Turn of 24 steps of 32 full results": async (user) => {
    const result = times(1_500, (id) => ({ id, name: words(8) }));
    let turn = await user.say({ replies: [fullStep("read")] });
    for (let left = LIMITS.steps - 2; left >= 0; left--)
      turn = await user.answer(turn, () => ({ result }), {
        replies: left > 0 ? [fullStep("read")] : [],
      });
    await user.say({});
    await reopenAndDelete(user);
  },
};

async function uploadTen(user: User): Promise<string[]> {
  const ids: string[] = [];
  for (let n = 0; n < 10; n++) ids.push(await user.upload("a.txt", filling("a")));
  return ids;
}

export const CASES = {
  ...CATALOGS,
  ...RESULTS,
  ...BODIES,
  ...LONG_TEXTS,
  ...FILES,
  ...REPLIES,
  ...CONVERSATIONS,
};
