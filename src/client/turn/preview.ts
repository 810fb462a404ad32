// The reasoning and the calls of the step that the model is writing. They are only shown: a call
// runs from the server's stored step, and never from here.
import type { PreviewEvent } from "../../protocol/wire.js";
import type { MessagePart } from "../snapshot.js";
import type { Preview } from "./turn-record.js";

const NOTHING_YET: Preview = { reasoning: "", calls: [] };

/** The same preview if the event has no news. */
export function addToPreview(known: Preview | undefined, event: PreviewEvent): Preview | undefined {
  const preview = known ?? NOTHING_YET;
  if (event.type === "reasoning") {
    const reasoning = addText(preview.reasoning, event);
    return reasoning === preview.reasoning ? known : { ...preview, reasoning };
  }

  const { id, version, name, arguments: args } = event.call;
  const before = preview.calls.find(({ part }) => part.call.invocationId === id);
  if (before && before.version >= version) return known;
  const part = {
    type: "call",
    call: { invocationId: id, functionName: name, arguments: args, status: "streaming" },
  } satisfies MessagePart;
  const place = before ? preview.calls.indexOf(before) : preview.calls.length;
  return { ...preview, calls: preview.calls.toSpliced(place, 1, { version, part }) };
}

/** Adds what is new in a piece of a text. A piece that leaves a gap adds nothing. */
export function addText(known: string, { offset, text }: { offset: number; text: string }): string {
  return offset > known.length ? known : known + text.slice(known.length - offset);
}
