import type { TurnEvent } from "../../protocol/wire.js";
import type { Transport } from "../transport.js";

export interface EventRequest {
  path: "/turn" | "/watch";
  body: object;
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
  /** Whether the events so far are all that the server would send. If not, an end is a cut. */
  isWhole(): boolean;
}

/** Posts a request and reads its events until the server closes the stream. */
export function readEvents(transport: Transport, request: EventRequest): Promise<void> {
  const { path, body, signal, onEvent, isWhole } = request;
  return transport.request(path, { method: "POST", body, signal }, async (response, heard) => {
    let events = 0;
    let unfinished = "";
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      heard();
      // The server writes each event as one `data:` line, which spares the page a general parser.
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      for (const line of lines) {
        if (!line.startsWith("data:") || signal.aborted) continue;
        events++;
        onEvent(JSON.parse(line.slice("data:".length)));
      }
    }
    if (events === 0 || !isWhole()) throw new Error("The stream was cut.");
  });
}
