import { makeZip } from "client-zip";
import type { ConsoleUser } from "../../protocol/console.js";
import { toFilePart } from "../files/file-store.js";
import { readChunks } from "../files/read-chunks.js";
import type { WireOptions } from "../http/native/to-wire.js";
import type { Access, ConversationRecord } from "../turn/records.js";
import type { Store } from "../turn/store.js";
import { toTranscriptTurn } from "./transcript.js";

export interface ExportDependencies extends WireOptions {
  store: Store;
}

interface Entry {
  name: string;
  input: AsyncIterable<string | Uint8Array>;
}

/** A name keeps its end, with the extension, within the 255 bytes that file systems allow. */
const NAME_CHARACTERS = 60;

/** A ZIP of all that is stored of a user. It is read from the database only as fast as it is taken. */
export function exportUser(
  user: ConsoleUser,
  access: Access,
  dependencies: ExportDependencies,
): ReadableStream<Uint8Array> {
  return makeZip(entries(user, access, dependencies));
}

async function* entries(
  user: ConsoleUser,
  access: Access,
  dependencies: ExportDependencies,
): AsyncGenerator<Entry | { name: string; input: string }> {
  const { store } = dependencies;
  const { records } = store;
  const owner = user.hash;

  const conversations = inPages(
    (afterId) => records.listConversationsOf(owner, access, afterId),
    ({ id }) => id,
  );
  for await (const conversation of conversations) {
    const input = conversationJson(conversation, dependencies);
    yield { name: `conversations/${conversation.id}.json`, input };
  }

  const files: object[] = [];
  const stored = inPages(
    (afterId) => records.listFilesOf(owner, access, afterId),
    ({ file }) => file.id,
  );
  for await (const { file, conversationId } of stored) {
    const path = `files/${file.id}/${safeName(file.name)}`;
    files.push({ ...toFilePart(file), conversationId, path });
    yield { name: path, input: readChunks(store, owner, file) };
  }

  // What the user's pages offered can name their own things. It is kept by user, in no tenant.
  for (const hash of access.tenant === undefined ? await records.listCatalogsOf(owner) : []) {
    const input = await store.readCatalog(hash);
    if (input) yield { name: `catalogs/${hash}.json`, input };
  }

  const summary = { user, tenant: access.tenant, exportedAt: new Date().toISOString(), files };
  yield { name: "user.json", input: JSON.stringify(summary, null, 2) };
}

/** A transcript with all its turns, of which one is held at a time. */
async function* conversationJson(
  conversation: ConversationRecord,
  { store, resultBytes, showReasoning }: ExportDependencies,
): AsyncGenerator<string> {
  yield `{"conversation": ${JSON.stringify(conversation, null, 2)}, "turns": [`;
  let separator = "";
  for (const outline of await store.records.outlineTurns(conversation.id)) {
    const turn = await store.records.readTurn(outline.id);
    if (!turn) continue;
    const described = toTranscriptTurn(turn, outline, { resultBytes, showReasoning });
    yield separator + JSON.stringify({ ...described, feedback: turn.feedback }, null, 2);
    separator = ", ";
  }
  yield "]}\n";
}

async function* inPages<Item>(
  readPage: (afterId: string) => Promise<Item[]>,
  idOf: (item: Item) => string,
): AsyncGenerator<Item> {
  for (let page = await readPage(""); page.length > 0; ) {
    yield* page;
    page = await readPage(idOf(page.at(-1) as Item));
  }
}

/** The user chose the name, and it must not lead out of its folder when the ZIP is unpacked. */
function safeName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{M}\p{N} ._()-]/gu, "_").replace(/^[. ]+|[. ]+$/g, "");
  return Array.from(plain).slice(-NAME_CHARACTERS).join("") || "file";
}
