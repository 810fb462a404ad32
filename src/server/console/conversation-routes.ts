import { type Context, Hono } from "hono";
import { notFound } from "../base/errors.js";
import { readChunks } from "../files/read-chunks.js";
import { downloadHeaders } from "../http/download.js";
import { checkId } from "../http/ids.js";
import type { ConversationRecord } from "../turn/records.js";
import type { ConsoleDependencies } from "./dependencies.js";
import type { Guarded } from "./guard.js";
import { readTexts } from "./parameters.js";
import { saveCase } from "./save-case.js";
import { sendDownload } from "./send-download.js";
import { readTranscript } from "./transcript.js";

/** One conversation, below `/conversations`. Another tenant's is answered as one that doesn't exist. */
export function conversationRoutes(dependencies: ConsoleDependencies): Hono<Guarded> {
  const { options, store, limits } = dependencies;
  const { records } = store;

  async function conversationOf(c: Context<Guarded>): Promise<ConversationRecord> {
    const conversation = await records.findConversation(checkId(c.req.param("id")), c.var.access);
    if (!conversation) throw notFound("conversation");
    return conversation;
  }

  return new Hono<Guarded>()
    .get("/:id", async (c) => {
      const { cursor } = readTexts(c, "cursor");
      const transcript = await readTranscript(records, await conversationOf(c), cursor, {
        resultBytes: limits.resultBytes,
        // The instructions that reasoning may quote are the owner's, and not a tenant's.
        showReasoning: dependencies.showReasoning || c.var.access.tenant === undefined,
        prices: options.prices,
      });
      return c.json(transcript);
    })
    .get("/:id/turns/:turnId/case", async (c) => {
      const { id } = await conversationOf(c);
      return c.json(await saveCase(store, id, c.req.param("turnId")));
    })
    .get("/:id/files/:fileId{[\\w-]+}", async (c) => {
      const { user } = await conversationOf(c);
      const found = await records.findFileOf(user.hash, c.var.access, c.req.param("fileId"));
      if (!found) throw notFound("file");
      const { file } = found;
      return sendDownload(c, readChunks(store, user.hash, file), downloadHeaders(file), limits);
    });
}
