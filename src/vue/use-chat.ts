import {
  type ComputedRef,
  computed,
  onMounted,
  onUnmounted,
  shallowRef,
  type VNodeChild,
} from "vue";
import { type ChatActions, chatActions } from "../bindings/chat-actions.js";
import { EMPTY_SNAPSHOT, type Snapshot } from "../client/snapshot.js";
import type { CallView } from "../functions/call-view.js";
import { useScope } from "./use-scope.js";

type SnapshotRefs = { [Field in keyof Snapshot]-?: ComputedRef<Snapshot[Field]> };

/** The optional fields need refs too. The type checker asks for any that is missing here. */
const EVERY_FIELD: Record<keyof Snapshot, unknown> = {
  ...EMPTY_SNAPSHOT,
  notice: undefined,
  elsewhere: undefined,
  background: undefined,
};

export interface Chat extends SnapshotRefs, ChatActions {
  /** What the function's `render` draws for a call, if it has one. */
  renderCall(call: CallView): VNodeChild;
}

/** All that a chat UI needs, with each field of the snapshot as a ref. */
export function useChat(): Chat {
  const { client, cards } = useScope();
  const snapshot = shallowRef(EMPTY_SNAPSHOT);
  let unsubscribe: (() => void) | undefined;
  function read(): void {
    snapshot.value = client.getSnapshot();
  }
  onMounted(() => {
    unsubscribe = client.subscribe(read);
    read();
  });
  onUnmounted(() => unsubscribe?.());

  const fields = Object.keys(EVERY_FIELD) as (keyof Snapshot)[];
  const refs = fields.map((field) => [field, computed(() => snapshot.value[field])]);
  return {
    ...(Object.fromEntries(refs) as SnapshotRefs),
    ...chatActions(client),
    renderCall: (call) => cards.drawOf(client.getRenderer(call.functionName))?.(call) as VNodeChild,
  };
}
