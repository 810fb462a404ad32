import { Hono } from "hono";
import { encodeJson } from "../encode-json.js";
import { followTurn } from "../follow-turn.js";
import type { HttpServices } from "../http-services.js";
import { lacksSecret, secretRequired } from "../identity.js";
import { dataFrame } from "../replies.js";
import { runInput } from "./run-input.js";
import { Thread } from "./thread.js";
import { toEvents } from "./to-events.js";
import { Transcript } from "./transcript.js";

/** AG-UI's one route, as `docs/other-clients.md` describes it. */
export function agUiRoutes(services: HttpServices): Hono {
  return new Hono().post("/", async (c) => {
    // A visitor's secret is in the body, but where sign-in is required no stranger's body is read.
    const user = await services.caller(c, undefined).catch(ignoreMissingSecret);
    const input = await services.body(c, user, runInput);
    const caller = user ?? (await services.caller(c, input.threadId).catch(ignoreMissingSecret));
    if (!caller) {
      throw secretRequired(
        "Without sign-in, the threadId is the key to a conversation. Use a random UUID.",
      );
    }

    const turn = await new Thread(services, caller, input.threadId).run(input);
    const transcript = new Transcript(turn, input.messages);
    return services.replies.events(c, turn, { until: "waiting" }, async function* (events) {
      const updates = followTurn(events, turn, transcript.from);
      const meter = services.engine.meter(caller);
      for await (const event of toEvents(input, turn, transcript, updates)) {
        // A snapshot repeats the client's messages, which may fill a body.
        yield "messages" in event
          ? await encodeJson(event, meter, { before: "data: ", after: "\n\n" })
          : dataFrame(event);
      }
    });
  });
}

function ignoreMissingSecret(error: unknown): undefined {
  if (lacksSecret(error)) return undefined;
  throw error;
}
