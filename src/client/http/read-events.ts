import { createParser } from "eventsource-parser";
import type { TurnEvent } from "../../protocol/wire.js";
import type { Transport } from "./transport.js";

export interface EventRequest {
  path: "/turn" | "/watch";
  body: object;
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
  /** Whether the events so far are all that the server would send. If not, the stream was cut. */
  isWhole(): boolean;
}

/** Posts a request and reads its events until the server closes the stream. */
export function readEvents(transport: Transport, request: EventRequest): Promise<void> {
  const { path, body, signal, onEvent, isWhole } = request;
  return transport.request(path, { method: "POST", body, signal }, async (response, heard) => {
    let hasEvents = false;
    const parser = createParser({
      onEvent({ data }) {
        hasEvents = true;
        if (!signal.aborted) onEvent(JSON.parse(data));
      },
    });
    // The pipe needs the signal too: Node's `fetch` never ends a body that is aborted at its last byte.
    const reader = response.body?.pipeThrough(new TextDecoderStream(), { signal }).getReader();
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      heard();
      parser.feed(chunk.value);
    }
    if (!hasEvents || !isWhole()) throw new Error("The stream was cut.");
  });
}
