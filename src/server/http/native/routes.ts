import { type Context, Hono } from "hono";
import type { z } from "zod";
import { fingerprint } from "../../../protocol/message-actions.js";
import {
  OWNER_HEADER,
  type TurnEvent,
  type UndoReply,
  VISITOR_HEADER,
} from "../../../protocol/wire.js";
import { conflict, notFound } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import type { PageInput } from "../../engine/accept-page.js";
import type { StartInput } from "../../engine/start-turn.js";
import type { WatchOptions } from "../../runner/watch-turn.js";
import { type Caller, openCalls, type Turn, turnIdOfCall } from "../../turn/turn.js";
import { findCall } from "../../turn/undo-state.js";
import { checkShape } from "../check-shape.js";
import type { HttpServices } from "../http-services.js";
import { checkId } from "../ids.js";
import { dataFrame } from "../replies.js";
import { fileRoutes } from "./file-routes.js";
import {
  feedbackRequest,
  listQuery,
  titleRequest,
  turnRequest,
  turnsQuery,
  watchRequest,
} from "./requests.js";
import { toWire } from "./to-wire.js";
import { undoRequest } from "./undo-request.js";

type TurnRequest = z.infer<typeof turnRequest>;

/** The protocol of Pagehand's own client, as `docs/protocol.md` describes it. */
export function nativeRoutes(services: HttpServices): Hono {
  const { engine, conversations, replies, limits, showReasoning } = services;
  const wireOptions = { resultBytes: limits.resultBytes, showReasoning };

  /** Refuses a page that still holds the last user's messages, before it can send them as this one. */
  async function callerOf(c: Context): Promise<Caller> {
    const caller = await services.caller(c, c.req.header(VISITOR_HEADER));
    const tag = sha256(caller.owner).slice(0, 16);
    if ((c.req.header(OWNER_HEADER) ?? tag) !== tag)
      throw conflict("user_changed", "Another user has signed in.");
    c.header(OWNER_HEADER, tag);
    return caller;
  }

  /** Starts the turn, retries it, writes its answer again or carries it on: the first of these that applies. */
  async function takeRequest(caller: Caller, request: TurnRequest): Promise<Turn> {
    const { turnId, message, retry, regenerate, results, answers, approved, progress } = request;
    const page = toPage(request);
    if (message) {
      const started = await engine.start(caller, toStart(request, message));
      if (started.leased) return started.turn;
    }
    if (retry !== undefined) {
      const locale = request.page?.locale;
      const retried = await engine.retry(caller, turnId, { revision: retry, page, locale });
      if (retried.leased) return retried.turn;
    }
    if (regenerate !== undefined)
      return (await engine.regenerate(caller, turnId, { revision: regenerate, page })).turn;
    const report = { results, answers, approved, progress, page };
    return (await engine.advance(caller, turnId, report)).turn;
  }

  function stream(
    c: Context,
    caller: Caller,
    watched: Turn,
    request: { from: number; previews: boolean },
    until: WatchOptions["until"],
  ): Response {
    const previews = request.previews ? { calls: true, reasoning: showReasoning } : undefined;
    return replies.events(c, watched, { until, previews }, async function* (events) {
      /** The first step that the client doesn't have in its final form. */
      let next = request.from;
      let revision = 0;
      for await (const event of events) {
        if (event.type === "text") {
          yield `id: ${revision}.${event.offset + event.text.length}\n${dataFrame(event)}`;
          continue;
        }
        if (event.type !== "turn") {
          yield dataFrame(event);
          continue;
        }
        const { turn } = event;
        const sent: TurnEvent = { type: "turn", turn: toWire(turn, next, wireOptions) };
        next = turn.steps.length - (openCalls(turn).length > 0 ? 1 : 0);
        revision = turn.revision;
        yield await replies.turnFrame(caller, turn, `${revision}.0`, sent);
      }
    });
  }

  return new Hono()
    .route("/files", fileRoutes(services, callerOf))
    .post("/turn", async (c) => {
      const caller = await callerOf(c);
      const request = await services.body(c, caller, turnRequest);
      const turn = await takeRequest(caller, request);
      // A retry drops the failed try's text, which the page has counted as its last step.
      const from = request.retry === undefined ? request.from : Math.max(0, request.from - 1);
      return stream(c, caller, turn, { ...request, from }, "waiting");
    })
    .post("/progress", async (c) => {
      const caller = await callerOf(c);
      const request = await services.body(c, caller, turnRequest);
      const { turnId, results, answers, progress, from } = request;
      const turn = await engine.record(caller, turnId, { results, answers, progress });
      return replies.json(c, caller, { turn: toWire(turn, from, wireOptions) });
    })
    .post("/stop", async (c) => {
      const caller = await callerOf(c);
      const request = await services.body(c, caller, turnRequest);
      const { turnId, message, failure, from } = request;
      if (message)
        await engine.start(caller, { ...toStart(request, message), stopped: { failure } });
      const { results, answers, progress, sealed, retry, regenerate } = request;
      const stop = { results, answers, progress, failure, sealed, retry, regenerate };
      const turn = await engine.stop(caller, turnId, stop);
      return replies.json(c, caller, { turn: toWire(turn, from, wireOptions) });
    })
    .post("/undo", async (c) => {
      const caller = await callerOf(c);
      const request = await services.body(c, caller, undoRequest);
      const turnId = checkId(turnIdOfCall(request.callId));
      // A tool's undo may be slow, and mustn't keep the caller's other requests waiting.
      if (request.runOnServer) services.leave(c);
      const { turn, refusal, edited } = await engine.undo(caller, turnId, request);
      const report = findCall(turn, request.callId)?.undo;
      const reply: UndoReply = {
        turn: toWire(turn, 0, wireOptions),
        report,
        refusal,
        edited: edited && toWire(edited, 0, wireOptions),
      };
      return replies.json(c, caller, reply);
    })
    .post("/watch", async (c) => {
      const caller = await callerOf(c);
      const request = await services.body(c, caller, watchRequest);
      return stream(c, caller, await engine.getTurn(caller, request.turnId), request, "ended");
    })
    .get("/conversations", async (c) => {
      const caller = await callerOf(c);
      const page = checkShape(c.req.query(), listQuery);
      const found = await conversations.listConversations(caller.owner, page);
      return replies.json(c, caller, { conversations: found });
    })
    .get("/conversations/:id", async (c) => {
      const caller = await callerOf(c);
      const id = checkId(c.req.param("id"));
      const query = checkShape(c.req.query(), turnsQuery);
      if (!(await conversations.getConversation(caller.owner, id))) throw notFound("conversation");
      // A page whose earlier turns have been edited, rated or answered again gets them all anew.
      const isCurrent =
        query.known === undefined ||
        query.known === fingerprint(await conversations.listTurnVersions(id, query.from));
      const from = isCurrent ? query.from : 0;
      return replies.conversation(c, caller, id, {
        from,
        otherFields: query.known === undefined ? undefined : { from },
        listField: "turns",
        toItems: (turn) => [toWire(turn, 0, wireOptions)],
      });
    })
    .post("/conversations/:id/title", async (c) => {
      const caller = await callerOf(c);
      const { title } = await services.body(c, caller, titleRequest);
      const conversation = await engine.renameConversation(
        caller,
        checkId(c.req.param("id")),
        title,
      );
      return c.json({ conversation });
    })
    .post("/turns/:id/feedback", async (c) => {
      const caller = await callerOf(c);
      const { feedback } = await services.body(c, caller, feedbackRequest);
      const turn = await engine.setFeedback(
        caller,
        checkId(c.req.param("id")),
        feedback ?? undefined,
      );
      return replies.json(c, caller, { turn: toWire(turn, 0, wireOptions) });
    })
    .delete("/conversations/:id", async (c) => {
      await engine.deleteConversation(await callerOf(c), checkId(c.req.param("id")));
      return c.json({ deleted: true });
    });
}

function toPage({ page }: TurnRequest): PageInput | undefined {
  return page && { ...page, reviews: page.reviewsCalls ? "all" : "required" };
}

function toStart(request: TurnRequest, message: NonNullable<TurnRequest["message"]>): StartInput {
  return {
    ...message,
    fileIds: message.files?.map(({ id }) => id),
    // Longer ids are those that other protocols derive, which a page mustn't be able to take first.
    opens: message.opens && request.conversationId.length <= 64,
    conversationId: checkId(request.conversationId),
    turnId: request.turnId,
    page: toPage(request) ?? { context: {}, reviews: "required" },
    locale: request.page?.locale,
  };
}
