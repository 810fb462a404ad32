import { type ReactNode, useMemo, useSyncExternalStore } from "react";
import { type ChatActions, chatActions } from "../bindings/chat-actions.js";
import { EMPTY_SNAPSHOT, type Snapshot } from "../client/snapshot.js";
import type { CallView } from "../functions/call-view.js";
import { useScope } from "./use-scope.js";

export interface Chat extends Snapshot, ChatActions {
  /** What the function's `render` draws for a call, if it has one. */
  renderCall(call: CallView): ReactNode;
}

/** All that a chat UI needs. The actions keep their identity. */
export function useChat(): Chat {
  const { client, cards } = useScope();
  const snapshot = useSyncExternalStore(client.subscribe, client.getSnapshot, () => EMPTY_SNAPSHOT);
  const actions = useMemo(
    () => ({
      ...chatActions(client),
      renderCall: (call: CallView) =>
        cards.drawOf(client.getRenderer(call.functionName))?.(call) as ReactNode,
    }),
    [client, cards],
  );
  return useMemo(() => ({ ...snapshot, ...actions }), [snapshot, actions]);
}
