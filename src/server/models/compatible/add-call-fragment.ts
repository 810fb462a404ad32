import type { Json, JsonObject } from "../../../base/json.js";
import { ObjectEnd } from "./object-end.js";

export interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json } | null;
  extra_content?: JsonObject | null;
}

export interface StreamedCall {
  index: CallFragment["index"];
  id: CallFragment["id"];
  name: string;
  arguments: string;
  end: ObjectEnd;
  extra?: JsonObject;
  /** The server names this call in every fragment, so a name alone does not start another. */
  repeatsName?: boolean;
}

/** Adds a fragment to its call, or starts one, and returns it. Servers omit and repeat indexes and ids. */
export function addCallFragment(calls: StreamedCall[], fragment: CallFragment): StreamedCall {
  const { index, id } = fragment;
  const name = fragment.function?.name ?? "";
  const input = fragment.function?.arguments ?? "";
  const text = typeof input === "string" ? input : JSON.stringify(input);

  const atIndex = (call: StreamedCall): boolean => index == null || call.index === index;
  let call =
    (id ? calls.findLast((call) => call.id === id && atIndex(call)) : undefined) ??
    calls.findLast(atIndex) ??
    (name || id ? undefined : calls.at(-1));

  if (!call || startsAnother(call, id, name, text)) {
    call = { index, id, name, arguments: "", end: new ObjectEnd() };
    calls.push(call);
  } else if (name) {
    call.repeatsName = call.name !== "";
    call.name = name;
  }
  call.arguments += text;
  call.end.read(text);
  if (fragment.extra_content) call.extra = fragment.extra_content;
  return call;
}

function startsAnother(
  call: StreamedCall,
  id: CallFragment["id"],
  name: string,
  text: string,
): boolean {
  if (!name || !call.name) return false;
  if (name !== call.name || (id && id !== call.id)) return true;
  if (text.trim()) return isWholeObject(call);
  return !id && !call.repeatsName && (!call.arguments.trim() || isWholeObject(call));
}

function isWholeObject(call: StreamedCall): boolean {
  if (!call.end.isReached) return false;
  try {
    JSON.parse(call.arguments);
    return true;
  } catch {
    return false;
  }
}
