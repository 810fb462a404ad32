import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { invalidRequest } from "../../../protocol/errors.js";
import { type Conversation, hasEnded } from "../../../protocol/wire.js";
import { conflict, notFound } from "../../base/errors.js";
import { uploaderOf } from "../../files/files.js";
import { type Caller, isReady, type Turn, turnIdOfCall } from "../../turn/turn.js";
import type { Change } from "../../turn/turn-writer.js";
import { checkShape } from "../check-shape.js";
import { followTurn } from "../follow-turn.js";
import type { HttpServices } from "../http-services.js";
import { lacksSecret, secretRequired } from "../identity.js";
import { checkId } from "../ids.js";
import { isForm } from "../read-form.js";
import { dataFrame } from "../replies.js";
import {
  continueRequest,
  feedbackRequest,
  fromForm,
  listQuery,
  type MessageRequest,
  messageRequest,
  submitRequest,
  toOutcome,
  toPage,
} from "./requests.js";
import { toFrames } from "./to-frames.js";
import { MESSAGE_STATUS, toMessages } from "./to-messages.js";

/** What the SDK makes on plain HTTP, which has no `crypto.randomUUID`: the time and 51 random bits. */
const GENERATED_ID = /^ago-[\da-z]{8,9}-[\da-z]{7,10}$/;

interface SentMessage extends MessageRequest {
  /** Stores the message's files, and keeps them only if `start` succeeds. */
  withFiles(start: (fileIds: string[]) => Promise<Change>): Promise<Change>;
}

/** The protocol of `@useago/sdk`, as `docs/migrating.md` describes it. An answer's id is its turn's. */
export function agoRoutes(services: HttpServices): Hono {
  const { engine, conversations, replies } = services;

  async function callerOf(c: Context): Promise<Caller> {
    const id = c.req.header("x-user-anon-id") ?? "";
    try {
      // The SDK's own ids are random enough, though shorter than any other secret may be.
      return await services.caller(c, GENERATED_ID.test(id) ? id.padEnd(32, ".") : id);
    } catch (error) {
      if (!lacksSecret(error)) throw error;
      throw secretRequired(
        "The widgetId is the key to a visitor's conversations, and this one is too short to be secret. Leave the option out, or give each visitor a UUID.",
      );
    }
  }

  async function readMessage(c: Context, caller: Caller): Promise<SentMessage> {
    if (!isForm(c.req.raw))
      return {
        ...(await services.body(c, caller, messageRequest)),
        withFiles: (start) => start([]),
      };
    const { files, rules } = await engine.filesFor(caller);
    const form = await services.form(c, caller, rules);
    return {
      ...(await fromForm(form, services.limits, engine.meter(caller).run)),
      withFiles: (start) => files.withSaved(uploaderOf(caller), form.attachments, start),
    };
  }

  function stream(c: Context, turn: Turn, title?: string): Response {
    return replies.events(c, turn, { until: "waiting" }, async function* (events) {
      const updates = followTurn(events, turn, turn.steps.length);
      for await (const frame of toFrames(turn, updates, title)) yield dataFrame(frame);
    });
  }

  return new Hono()
    .post("/messages", async (c) => {
      const caller = await callerOf(c);
      const request = await readMessage(c, caller);
      const { content, conversation_id: given, hidden } = request;
      const page = toPage(request);
      if (page.catalog && !request.client_functions_mode) {
        throw invalidRequest(
          "placeholder_mode",
          'Functions need the SDK\'s default mode. Remove clientFunctionsMode: "placeholder".',
        );
      }
      if (hidden && !given)
        throw invalidRequest("hidden_first_message", "A hidden message can't open a conversation.");
      const conversationId = given ? checkId(given) : randomUUID();
      const { turn } = await request.withFiles((fileIds) =>
        engine.start(caller, {
          conversationId,
          turnId: randomUUID(),
          opens: !given,
          text: content,
          fileIds,
          page,
          extra: hidden ? { hidden } : undefined,
        }),
      );
      if (given) return stream(c, turn);
      const opened = await conversations.getConversation(caller.owner, conversationId);
      return stream(c, turn, opened?.title);
    })
    .post("/tool-calls/:id/submit", async (c) => {
      const caller = await callerOf(c);
      const outcome = toOutcome(await services.body(c, caller, submitRequest));
      const id = checkId(c.req.param("id"));
      const turn = await engine.record(caller, turnIdOfCall(id), { results: { [id]: outcome } });
      if (!turn.steps.some(({ calls }) => calls.some((call) => call.id === id)))
        throw notFound("conversation");
      const resume = { message_id: turn.id, ready: isReady(turn) };
      return c.json({ status: "completed", ...(!hasEnded(turn.status) && { resume }) });
    })
    .post("/messages/:id/continue", async (c) => {
      const caller = await callerOf(c);
      const page = toPage(await services.body(c, caller, continueRequest));
      const turn = await engine.getTurn(caller, checkId(c.req.param("id")));
      const change = isReady(turn) ? await engine.advance(caller, turn.id, { page }) : undefined;
      // A spent budget ends the turn instead, which the person must be shown.
      if (change?.leased || change?.turn.status === "ERROR") return stream(c, change.turn);
      throw conflict("not_resumable", "This answer isn't paused, or still waits for a result.");
    })
    .post("/messages/:id/stop", async (c) => {
      const caller = await callerOf(c);
      const { id, status } = await engine.getTurn(caller, checkId(c.req.param("id")));
      await engine.stop(caller, id);
      return c.json({
        status: hasEnded(status) ? "not_running" : "stopping",
        message_status: MESSAGE_STATUS[status],
      });
    })
    .post("/messages/:id/feedback", async (c) => {
      const caller = await callerOf(c);
      const { rating, ...details } = await services.body(c, caller, feedbackRequest);
      const feedback = { rating: rating === "positive" ? "up" : "down", ...details } as const;
      await engine.setFeedback(caller, checkId(c.req.param("id")), feedback);
      return c.body(null, 204);
    })
    .get("/conversations", async (c) => {
      const { owner } = await callerOf(c);
      const { page, page_size: limit } = checkShape(c.req.query(), listQuery);
      const [found, total] = await Promise.all([
        conversations.listConversations(owner, { limit, offset: (page - 1) * limit }),
        conversations.countConversations(owner),
      ]);
      return c.json({ data: found.map(toSummary), has_more: page * limit < total, total });
    })
    .get("/conversations/:id", async (c) => {
      const caller = await callerOf(c);
      const found = await conversations.getConversation(caller.owner, checkId(c.req.param("id")));
      if (!found) throw notFound("conversation");
      return replies.conversation(c, caller, found.id, {
        from: 0,
        otherFields: toSummary(found),
        listField: "messages",
        toItems: toMessages,
      });
    })
    .get("/config", (c) => c.json({ proactive: { enabled: false } }));
}

function toSummary({ id, title, createdAt, updatedAt }: Conversation): object {
  return { id, title, created_at: createdAt, last_message_at: updatedAt };
}
