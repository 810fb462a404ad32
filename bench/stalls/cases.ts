// The most that one request can make the server do, by kind. Each case has a user of its own.
import { randomUUID } from "node:crypto";
import {
  ALPHABETS,
  BACKTRACKING_SCRIPT,
  catalogOf,
  LIMITS,
  longScript,
  objectOf,
  schemaOf,
  times,
  tree,
  words,
} from "./inputs.js";
import { calling, type Reply } from "./mock-model.js";
import type { User } from "./user.js";

type Case = (user: User) => Promise<unknown>;

const VALUES = 0.98 * LIMITS.bodyValues;
const BODY_BYTES = 0.98 * LIMITS.bodyBytes;
const TOKENS = LIMITS.outputTokens + LIMITS.reasoningTokens;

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
  "Catalog of the deepest schemas": (user) => useCatalog(user, withSchema(tree(10, 2))),
  "Catalog of the longest unions": (user) =>
    useCatalog(user, withSchema(schemaOf({ a: { anyOf: times(3_000, (n) => ({ const: n })) } }))),
  "Catalog of one 4 MB scenario": (user) => {
    const scenarios = [{ file: "a.md", content: words(4_000_000) }];
    const replies = [fullStep("read_docs", (page) => ({ path: `/scenarios/a.md?page=${page}` }))];
    return user.say({ page: { catalog: { functions: [], scenarios } }, replies });
  },
  "Catalog of one 4 MB example": (user) => {
    const examples = { "": objectOf(300_000, () => 1) };
    return useCatalog(user, { functions: [{ ...flat(0), name: "group0.invoice0", examples }] });
  },
  "Catalog that changes in mid-turn": async (user) => {
    const turn = await user.say({ replies: [calling(["read", {}])] });
    const page = { catalogKey: "large", catalog: inLanguage(ALPHABETS.English) };
    await user.answer(turn, {}, { page });
    const catalogChange = { base: "large", functions: [[0, 1_900], flat(0)] };
    await user.say({ page: { catalogKey: "changed", catalogChange } });
  },
};

function flat(index: number, parameters = schemaOf({})): object {
  return { name: `tool${index}`, description: "A tool.", parameters };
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

async function returns(user: User, outcome: object, reply = calling(["read", {}])): Promise<void> {
  await user.answer(await user.say({ replies: [reply] }), outcome);
}

const BODIES: Record<string, Case> = {
  "Result of 8 MB of text": (user) => returns(user, { result: words(BODY_BYTES) }),
  "Result of 500,000 keys": (user) => returns(user, { result: objectOf(VALUES, () => 1) }),
  "Result of 250,000 objects": (user) => returns(user, { result: times(VALUES / 2, () => ({})) }),
  "Report of a script's 120,000 calls": (user) => {
    const calls = times(VALUES / 4, () => ({ functionName: "f", arguments: 1, status: "error" }));
    return returns(user, { script: { logs: [], calls } }, calling(["script", { code: "1" }]));
  },
  "Results for 160,000 unknown calls": (user) => {
    const results = objectOf(VALUES / 3, () => ({ status: "success" }));
    return user.post("/chat/v1/turn", { conversationId: "c", turnId: randomUUID(), results }, 404);
  },
  "Context at its limit": (user) => user.say({ page: { context: objectOf(3_000, () => ({})) } }),
  "Context of 250,000 entries, refused": (user) => {
    const page = { journal: "j", catalogKey: "k", context: objectOf(VALUES / 2, () => ({})) };
    const start = { conversationId: user.conversationId, turnId: randomUUID() };
    return user.post("/chat/v1/turn", { ...start, message: { text: "a", opens: true }, page }, 413);
  },
  "AG-UI thread of 120,000 messages": (user) => {
    const earlier = times(VALUES / 4, (id) => ({ id: `${id}`, role: "assistant", content: "a" }));
    return agUi(user, { messages: [...earlier, question] });
  },
  "AG-UI message of 160,000 parts, refused": (user) => {
    const content = times(VALUES / 3, () => ({ type: "text", text: "a" }));
    return agUi(user, { messages: [{ ...question, content }] }, 413);
  },
  "AG-UI tools whose references multiply, refused": (user) =>
    agUi(user, { messages: [question], tools: times(30, (n) => flat(n, DOUBLING_SCHEMA)) }, 413),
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

const filling = (piece: string): string =>
  piece.repeat((LIMITS.fileBytes - 10) / Buffer.byteLength(piece));

async function attach(user: User, name: string, content: string | Buffer): Promise<void> {
  const id = await user.upload(name, content);
  await user.say({ files: [id] });
  await user.request(`/chat/v1/files/${id}`);
}

const FILES: Record<string, Case> = {
  "File of 10 MB of line ends": (user) => attach(user, "a.txt", `a${filling("\r")}`),
  "File of 10 MB in UTF-16": (user) =>
    attach(user, "a.csv", Buffer.from(`\uFEFF${"名,前\r\n".repeat(1_040_000)}`, "utf16le")),
  "PDF of 10 MB of pages": (user) => attach(user, "a.pdf", `%PDF-1.4\n${filling("/Type/Page ")}`),
  "PDF of 10 MB that the model is sent": (user) =>
    attach(user, "a.pdf", `%PDF-1.4\n${filling("a")}`),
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
  "Answer of 32,000 blanks": streaming(times(TOKENS, () => ({ content: "    " }))),
  "Call in 32,000 deltas": streaming([
    callPiece('{"a":[', "read"),
    ...times(TOKENS, () => callPiece("{},", "read")),
    callPiece("1]}"),
  ]),
  "Answer of 4,000 calls": streaming(
    calling(...times(TOKENS / 8, (): [string, object] => ["read", {}])),
  ),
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
      turn = await user.answer(turn, { result }, { replies: left > 0 ? [fullStep("read")] : [] });
    await user.say({});
    await reopenAndDelete(user);
  },
};

async function uploadTen(user: User): Promise<string[]> {
  const ids: string[] = [];
  for (let n = 0; n < 10; n++) ids.push(await user.upload("a.txt", filling("a")));
  return ids;
}

export const CASES = { ...CATALOGS, ...BODIES, ...FILES, ...REPLIES, ...CONVERSATIONS };
