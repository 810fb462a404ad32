import type { ProviderData } from "../model.js";

/** What the agent calls a part. It is stored with the part, and goes back with it in every run. */
export type Origin = {
  runId: string;
  messageId: string;
  /** The opaque value that the agent attached to the message, such as signed reasoning. */
  messageValue?: string;
  subagentRunId?: string;
  /** For text: it starts with `SEPARATOR`, which is ours. */
  isSeparated?: boolean;
  call?: CallOrigin;
};

export type CallOrigin = {
  id: string;
  name: string;
  /** Its place among the run's calls. The agent's own are stored first, whatever their place. */
  index: number;
  /** The agent ran it, or was to. */
  isOwn?: boolean;
  /** The opaque value that the agent attached to the call. */
  value?: string;
  /** The id of the message that holds its result, and that message's opaque value. */
  resultId?: string;
  resultValue?: string;
};

/** Goes between two messages that the chat shows as one text. */
export const SEPARATOR = "\n\n";

export function toProviderData(origin: Origin): ProviderData {
  return { agUi: structuredClone(origin) };
}

/** Undefined for a part that a model wrote, as before the server was given an agent. */
export function originOf(part: { providerData?: ProviderData }): Origin | undefined {
  return part.providerData?.agUi as Origin | undefined;
}
