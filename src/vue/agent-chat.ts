import {
  defineComponent,
  type FunctionalComponent,
  h,
  onActivated,
  onDeactivated,
  onErrorCaptured,
  onMounted,
  onUnmounted,
  shallowRef,
  Teleport,
  type VNode,
  type VNodeChild,
  watch,
  watchEffect,
} from "vue";
import type { Card } from "../bindings/cards.js";
import type { ChatOptions } from "../bindings/chat-options.js";
import { loadElement } from "../bindings/load-element.js";
import type { AgentElement } from "../element/agent-element.js";
import { FunctionSources } from "../element/function-sources.js";
import { useScope } from "./use-scope.js";

/** A component of its own, so that it renders again when state that `render` reads changes. */
const CardContent: FunctionalComponent<{ card: Card }> = ({ card }) =>
  card.draw(card.call) as VNodeChild;
CardContent.props = ["card"];

/** A model's arguments reach a card unchecked, so one that throws must not disturb the app. */
const CardBoundary = defineComponent(
  (props: { card: Card }) => {
    onErrorCaptured((error) => {
      console.error(`Pagehand: the card of "${props.card.call.functionName}" threw.`, error);
      return false;
    });
    return () => h(CardContent, props);
  },
  { props: ["card"] },
);

/** `<rtc-agent>` with the app's client. Takes `v-model:open`, and children for the element's slots. */
export const AgentChat = defineComponent(
  (props: ChatOptions, { slots, emit }) => {
    const { client, cards } = useScope();
    const chat = shallowRef<AgentElement>();
    const isDefined = shallowRef(false);
    /** By `<KeepAlive>`, which keeps the component but takes it out of the page. */
    const isPutAside = shallowRef(false);
    const shown = shallowRef<Card[]>([]);
    const sources = new FunctionSources();
    let unwatch: (() => void) | undefined;

    onMounted(async () => {
      const element = chat.value as AgentElement;
      watchEffect(() => {
        const { open, lang, forms, pageControl, openapi, ...properties } = props;
        // Not left to the element, whose code may come only after a turn has resumed.
        sources.update(isPutAside.value ? undefined : client, props);
        Object.assign(element, { client, ...properties });
      });
      watch(
        () => props.open,
        (open) => open === undefined || Object.assign(element, { open }),
        { immediate: true },
      );
      unwatch = cards.watch(element, (list) => {
        shown.value = list;
      });
      await loadElement();
      isDefined.value = true;
    });
    onActivated(() => {
      isPutAside.value = false;
    });
    onDeactivated(() => {
      isPutAside.value = true;
    });
    onUnmounted(() => {
      unwatch?.();
      sources.update(undefined);
    });

    const onOpenchange = (): void => emit("update:open", Boolean(chat.value?.open));
    const teleport = (card: Card): VNode =>
      h(Teleport, { to: card.container, key: card.call.invocationId }, h(CardBoundary, { card }));

    // Until the element is defined, its slots' content would show in the page.
    return () =>
      h("rtc-agent", { ref: chat, lang: props.lang, onOpenchange }, [
        isDefined.value ? slots.default?.() : null,
        shown.value.map(teleport),
      ]);
  },
  {
    name: "AgentChat",
    emits: ["update:open"],
    props: {
      appLabel: null,
      theme: null,
      lang: null,
      scenariosUrl: null,
      inline: Boolean,
      noAttachments: Boolean,
      forms: Boolean,
      pageControl: Boolean,
      openapi: null,
      open: { type: Boolean, default: undefined },
      welcome: null,
      suggestions: null,
      strings: null,
    },
  },
);
